/* Hard cases stay finite and bounded, under either stepper. */
#include "rig.h"

#define FOR_BOTH_STEPPERS(stepper) for (nbStepper stepper = nbStepperQuick; stepper <= nbStepperExact; stepper++)

static void beginWith(nbStepper stepper) {
  begin(builtIn);
  NOTE("%s", stepper == nbStepperQuick ? "quick" : "exact");
  nbWorldSetStepper(rig.world, stepper);
}

static double fastestBody(void) {
  int slots;
  double fastest = 0;
  nbWorldGetPoses(rig.world, &slots);
  for (int slot = 0; slot < slots; slot++) {
    double speed = speedOf(nbWorldGetBody(rig.world, slot));
    fastest = speed <= fastest ? fastest : speed;
  }
  CHECK(!nbWorldTakeStoppedBody(rig.world));
  return fastest;
}

/* Overlap is undone at 3 m/s for each pair, so even a queue of them all could reach only 3 km/s. */
static void aThousandBodiesAtOnePoint(void) {
  begin(builtIn);
  for (int i = 0; i < 1000; i++) {
    addBall(1, 0.5F, 0, 0, 0);
  }
  run(2);
  CHECK_RANGE(fastestBody(), 0, 3000);
}

static void aCrowdAtOnePointComesApart(void) {
  FOR_BOTH_STEPPERS(stepper) {
    beginWith(stepper);
    addFloor();
    for (int i = 0; i < 12; i++) {
      addCube(1, 0, 0.5, 0);
      addBall(1, 0.5F, 0, 0.5, 0);
    }
    for (int step = 0; step < 60; step++) {
      run(1);
      CHECK_RANGE(fastestBody(), 0, stepper == nbStepperQuick ? 30 : 300);
    }
  }
}

static void fromAMillimetreToAKilometre(void) {
  FOR_BOTH_STEPPERS(stepper) {
    for (int power = -3; power <= 3; power++) {
      dReal size = (dReal)pow(10, power);
      beginWith(stepper);
      NOTE("%g m, stepper %d", size, stepper);
      dWorldSetCFM(rig.world, stepper == nbStepperExact ? 1e-7F / (size * size * size) : 1e-5F);
      dCreatePlane(rig.space, 0, 1, 0, 0);
      dBodyID box = addBrick(1000 * size * size * size, (const dReal[]){size, size, size}, 0, 0.6 * size, 0);
      dBodyID ball = addBall(500 * size * size * size, size / 2, 2 * size, 0.6 * size, 0);
      run(480);
      CHECK_NEAR(heightOf(box), size / 2, 0.001 * size + 1e-4);
      CHECK_NEAR(heightOf(ball), size / 2, 0.001 * size + 1e-4);
    }
  }
}

/* The light one may be crushed aside, but nothing gains more energy than the heavy one can give. */
static void aMillionToOne(void) {
  FOR_BOTH_STEPPERS(stepper) {
    beginWith(stepper);
    dWorldSetCFM(rig.world, 1e-10F); // Under ODE's default, a thousand tonnes would sink for metres.
    dCreatePlane(rig.space, 0, 1, 0, 0);
    addCube(1, 0, 0.5, 0);
    dBodyID heavy = addCube(1e6F, 0.1, 1.5, 0), link = addBall(1, 0.1F, 10, 20, 0);
    addBallJoint(link, NULL, 9.5, 20, 0);
    addBallJoint(addBall(1e6F, 0.1F, 11, 20, 0), link, 10.5, 20, 0);
    nbWorldTotals before, after;
    nbWorldGetTotals(rig.world, &before);
    run(300);
    nbWorldGetTotals(rig.world, &after);
    CHECK_RANGE(heightOf(heavy), 0.49, 1.51);
    CHECK_RANGE(after.kineticEnergy + after.potentialEnergy, 0, 1.01 * before.potentialEnergy);
    CHECK_RANGE(fastestBody(), 0, 1e4);
  }
}

static void aBodyFallsForEver(void) {
  begin(builtIn);
  addFloor();
  dBodyID stays = addCube(1, 0, 0.5, 0), falls = addCube(1, 500, 0, 0);
  dBodySetPosition(falls, 500, -1e12F, 0);
  dBodySetLinearVel(falls, 0, -1e8F, 0);
  run(100);
  CHECK_NEAR(heightOf(falls), -1e12 - 1e8 * 100 / 60, 1e7);
  CHECK_NEAR(heightOf(stays), 0.5, 0.001);
}

static void timestepsOfNothingAndOfASecond(void) {
  FOR_BOTH_STEPPERS(stepper) {
    beginWith(stepper);
    dCreatePlane(rig.space, 0, 1, 0, 0);
    addPile(9);
    uint32_t before = nbWorldGetHash(rig.world);
    CHECK(nbWorldAdvance(rig.world, rig.space, 0));
    CHECK_EQUAL(nbWorldGetHash(rig.world), before);
    for (int step = 0; step < 20; step++) {
      CHECK(nbWorldAdvance(rig.world, rig.space, 1));
      CHECK_RANGE(fastestBody(), 0, 50);
    }
    for (int slot = 0; slot < 9; slot++) {
      CHECK_RANGE(heightOf(nbWorldGetBody(rig.world, slot)), -10, 50);
    }
  }
}

static void contradictoryJoints(void) {
  FOR_BOTH_STEPPERS(stepper) {
    beginWith(stepper);
    dBodyID body = addCube(1, 0, 0, 0);
    for (int side = -1; side <= 1; side += 2) {
      dBodySetPosition(body, (dReal)side, 0, 0);
      addBallJoint(body, NULL, side, 0, 0);
      dJointID weld = dJointCreateFixed(rig.world, 0);
      dJointAttach(weld, body, NULL);
      dJointSetFixed(weld);
    }
    for (int step = 0; step < 300; step++) {
      run(1);
      CHECK_VECTOR(dBodyGetPosition(body), 0, 0, 0, 1.5);
    }
    CHECK_RANGE(fastestBody(), 0, 100);
  }
}

static void countMessage(int number, const char *format, va_list arguments) {
  (void)number;
  (void)vsnprintf(harness.error, sizeof harness.error, format, arguments);
}

static void aRunawayTakesNoNeighbourWithIt(void) {
  dSetMessageHandler(countMessage);
  FOR_BOTH_STEPPERS(stepper) {
    for (int cause = 0; cause < 4; cause++) {
      beginWith(stepper);
      addFloor();
      dBodyID under = addCube(1, 0, 0.5, 0), doomed = addCube(1, 0, 1.5, 0), over = addCube(1, 0, 2.5, 0);
      dBodyID tied = addCube(1, 1.2, 0.5, 0);
      addBallJoint(tied, doomed, 0.6, 1, 0);
      run(10);
      (cause == 0   ? dBodyAddForce
       : cause == 1 ? dBodyAddTorque
       : cause == 2 ? dBodySetLinearVel
                    : dBodySetAngularVel)(doomed, 3e38F, -3e38F, 0);
      run(30);
      CHECK(nbWorldTakeStoppedBody(rig.world) == doomed && !nbWorldTakeStoppedBody(rig.world));
      CHECK_VECTOR(dBodyGetPosition(under), 0, 0.5, 0, 0.02);
      CHECK_VECTOR(dBodyGetPosition(over), 0, 2.5, 0, 0.02);
      CHECK_VECTOR(dBodyGetPosition(tied), 1.2, 0.5, 0, 0.02);
    }
  }
  dSetMessageHandler(NULL);
}

static void aBodyThatOverflowsIsStoppedAndTheRestGoOn(void) {
  dSetMessageHandler(countMessage);
  FOR_BOTH_STEPPERS(stepper) {
    for (int held = 0; held < 3; held++) {
      beginWith(stepper);
      addFloor();
      dBodyID resting = addCube(1, 0, 0.5, 0), falling = addCube(1, 3, 10, 0), hanging = addCube(1, 6, 5, 0);
      dBodyID doomed = addCube(1e-10F, -3, held == 1 ? 0.5 : 5, 0);
      addBallJoint(hanging, NULL, 6, 6, 0);
      if (held == 2) {
        addBallJoint(doomed, NULL, -3, 6, 0);
      }
      dBodyAddForce(doomed, 3e38F, 0, 0);
      harness.error[0] = 0;
      run(30);
      CHECK(strstr(harness.error, "finite") != NULL);
      CHECK(nbWorldTakeStoppedBody(rig.world) == doomed && !nbWorldTakeStoppedBody(rig.world));
      CHECK_VECTOR(dBodyGetPosition(doomed), -3, held == 1 ? 0.5 : 5, 0, 0);
      CHECK_NEAR(heightOf(resting), 0.5, 0.001);
      CHECK_NEAR(heightOf(hanging), 5, 0.001);
      CHECK_NEAR(heightOf(falling), 10 - G / 8, 0.05);
    }
  }
  dSetMessageHandler(NULL);
}

RUN_TESTS(TEST(aThousandBodiesAtOnePoint), TEST(aCrowdAtOnePointComesApart), TEST(fromAMillimetreToAKilometre),
          TEST(aMillionToOne), TEST(aBodyFallsForEver), TEST(timestepsOfNothingAndOfASecond), TEST(contradictoryJoints),
          TEST(aRunawayTakesNoNeighbourWithIt), TEST(aBodyThatOverflowsIsStoppedAndTheRestGoOn))
