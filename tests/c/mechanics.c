/* The quick stepper against textbook mechanics, with default settings. */
#include "rig.h"

static void freeFlightIsAnExactParabola(void) {
  begin(builtIn);
  dBodyID ball = addBall(3, 0.5F, 0, 0, 0);
  dBodySetLinearVel(ball, 2, 5, 0);
  run(120);
  CHECK_VECTOR(dBodyGetPosition(ball), 4, 10 - G * 2, 0, 1e-4);
}

static void frictionIsTheSameInEveryDirection(void) {
  const double headings[] = {0, 30, 45};
  FOR_BOTH_PATHS(path) {
    for (int i = 0; i < 2 * COUNT(headings); i++) {
      double heading = headings[i / 2] * PI / 180;
      begin(path);
      setSurface(0.3F, 0);
      addFloor();
      dBodyID tile = addBrick(1, (const dReal[]){1, 0.2F, i % 2 ? 0.4F : 1}, 0, 0.1, 0);
      dBodySetLinearVel(tile, (dReal)(5 * cos(heading)), 0, (dReal)(5 * sin(heading)));
      run(180);
      const dReal *at = dBodyGetPosition(tile);
      CHECK_NEAR(hypot((double)at[0], (double)at[2]), 25 / (2 * 0.3 * G), 0.09);
      CHECK_NEAR(atan2((double)at[2], (double)at[0]), heading, 0.5 * PI / 180);
    }
  }
}

static dBodyID blockOnSlope(Path path, double degrees) {
  double angle = degrees * PI / 180;
  begin(path);
  dCreatePlane(rig.space, (dReal)sin(angle), (dReal)cos(angle), 0, 0);
  dBodyID block = addCube(1, 0.5 * sin(angle), 0.5 * cos(angle), 0);
  dBodySetQuaternion(block, (dQuaternion){(dReal)cos(angle / 2), 0, 0, (dReal)-sin(angle / 2)});
  run(60);
  return block;
}

static void aBlockSticksOrSlidesByCoulombsLaw(void) {
  FOR_BOTH_PATHS(path) {
    dBodyID block = blockOnSlope(path, 28); // tan 28 = 0.53, under mu = 0.6
    dVector3 start;
    dBodyCopyPosition(block, start);
    run(600);
    CHECK_VECTOR(dBodyGetPosition(block), start[0], start[1], start[2], 1e-4);

    block = blockOnSlope(path, 40);
    double before = speedOf(block), expected = G * (sin(40 * PI / 180) - 0.6 * cos(40 * PI / 180));
    run(60);
    CHECK_NEAR(speedOf(block) - before, expected, 0.005 * expected);
  }
}

/* The height of the next peak above `rest`, from the energy at the first step on the way down. */
static double nextPeak(dBodyID ball, double rest) {
  for (int i = 0; i < 2000 && dBodyGetLinearVel(ball)[1] <= 0; i++) {
    run(1);
  }
  for (int i = 0; i < 2000 && dBodyGetLinearVel(ball)[1] > 0; i++) {
    run(1);
  }
  return heightOf(ball) - rest + speedOf(ball) * speedOf(ball) / (2 * G);
}

static void aPerfectBounceKeepsItsHeight(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    setSurface(0, 1);
    addFloor();
    dBodyID ball = addBall(1, 0.25F, 0, 2.25, 0);
    for (int peak = 0; peak < 20; peak++) {
      CHECK_NEAR(nextPeak(ball, 0.25), 2, 0.04);
    }
  }
}

/* The smallest ball is fast enough to be swept. */
static void aBounceRisesToESquaredTimesTheDrop(void) {
  const dReal radii[] = {0.025F, 0.1F, 0.5F}, bounces[] = {0.3F, 0.5F, 0.8F, 0.95F};
  for (int i = 0; i < COUNT(radii) * COUNT(bounces) * 4; i++) {
    dReal radius = radii[i % 3], e = bounces[i / 3 % 4];
    double drop = randomBetween(1, 5);
    begin(builtIn);
    NOTE("radius %g, bounce %g, drop %g", radius, e, drop);
    setSurface(0.2F, e);
    addFloor();
    CHECK_NEAR(nextPeak(addBall(1, radius, 0, radius + drop, 0), radius) / (e * e * drop), 1, 0.01);
  }
}

static void anImpactRunsAlongARowOfBalls(void) {
  for (int speed = 2; speed <= 8; speed += 3) {
    for (int moving = 1; moving <= 2; moving++) {
      begin(builtIn);
      dWorldSetGravity(rig.world, 0, 0, 0);
      setSurface(0, 1);
      dBodyID balls[5];
      for (int i = 0; i < COUNT(balls); i++) {
        balls[i] = addBall(1, 0.5F, i < moving ? i - 0.77 : i, 0, 0);
        dBodySetLinearVel(balls[i], i < moving ? (dReal)speed : 0, 0, 0);
      }
      run(60);
      for (int i = 0; i < COUNT(balls); i++) {
        CHECK_VECTOR(dBodyGetLinearVel(balls[i]), i >= COUNT(balls) - moving ? speed : 0, 0, 0, 0.01 * speed);
      }
    }
  }
}

/* The crate cannot give way, so it acts as the floor does. */
static void aBallBouncesOffALightCrateOnTheFloor(void) {
  begin(builtIn);
  addFloor();
  addCube(1, 0, 0.5, 0);
  dBodyID ball = addBall(1, 0.25F, 0, 3.25, 0);
  nbGeomSetSurface(dBodyGetFirstGeom(ball), &(dSurfaceParameters){.mode = dContactBounce, .bounce = 0.8F}, NULL);
  CHECK_NEAR(nextPeak(ball, 1.25), 0.64 * 2, 0.04);
}

static void aBoxThatLandsFlatBouncesWithoutSpin(void) {
  begin(builtIn);
  setSurface(0.5F, 0.8F);
  addFloor();
  dBodyID box = addCube(1, 0, 2.5, 0);
  CHECK_NEAR(nextPeak(box, 0.5), 0.64 * 2, 0.02);
  CHECK_VECTOR(dBodyGetAngularVel(box), 0, 0, 0, 0.01);
}

static void aTumblingBodyKeepsItsMomentumAndEnergy(void) {
  const dReal spins[] = {2, 8, 100};
  for (int i = 0; i < COUNT(spins); i++) {
    begin(builtIn);
    NOTE("%g rad/s", spins[i]);
    dWorldSetGravity(rig.world, 0, 0, 0);
    dBodySetAngularVel(addBrick(1, (const dReal[]){0.2F, 1, 2}, 0, 0, 0), 0.3F * spins[i], spins[i], 0.2F * spins[i]);
    nbWorldTotals before, after;
    nbWorldGetTotals(rig.world, &before);
    run(600);
    nbWorldGetTotals(rig.world, &after);
    for (int axis = 0; axis < 3; axis++) {
      CHECK_NEAR(after.angularMomentum[axis], before.angularMomentum[axis], 1e-3 * before.angularMomentum[1]);
    }
    CHECK_NEAR(after.kineticEnergy / before.kineticEnergy, 1, 0.01);
  }
}

static void aThinWallStopsAFastBall(void) {
  const dReal speeds[] = {5, 50, 200, 500, 5000};
  for (int i = 0; i < 2 * COUNT(speeds); i++) {
    begin(builtIn);
    NOTE("%g m/s", speeds[i / 2]);
    dWorldSetGravity(rig.world, 0, 0, 0);
    setSurface(0, i % 2 ? 0.5F : 0);
    dCreateBox(rig.space, 0.02F, 4, 4);
    dBodyID ball = addBall(0.1F, 0.025F, -3.3, 0, 0);
    dBodySetLinearVel(ball, speeds[i / 2], 0, 0);
    run(60);
    CHECK_RANGE(dBodyGetPosition(ball)[0], -1e9, -0.034);
    CHECK_NEAR(dBodyGetLinearVel(ball)[0], i % 2 ? -speeds[i / 2] / 2 : 0, 0.005 * speeds[i / 2]);
  }
  begin(builtIn);
  nbWorldSetSweeping(rig.world, 0);
  dCreateBox(rig.space, 0.02F, 4, 4);
  dBodyID ball = addBall(0.1F, 0.025F, -3, 0, 0);
  dBodySetLinearVel(ball, 200, 0, 0);
  run(3);
  CHECK_NEAR(dBodyGetPosition(ball)[0], 7, 1e-4);
}

static void aNearMissIsAMiss(void) {
  for (int i = 0; i < 40; i++) {
    begin(builtIn);
    dWorldSetGravity(rig.world, 0, 0, 0);
    setSurface(0.5F, 1);
    dCreateBox(rig.space, 1, 1, 1);
    dReal speed = (dReal)randomBetween(1, 60);
    dBodyID ball = addBall(1, 0.5F, randomBetween(-4, -3), 1.05, 0);
    dBodySetLinearVel(ball, speed, 0, 0);
    run(300);
    CHECK_VECTOR(dBodyGetLinearVel(ball), speed, 0, 0, 0);
  }
}

static void aWideSwingKeepsItsEnergy(void) {
  begin(builtIn);
  dBodyID bob = addBall(1, 0.1F, 1, 0, 0);
  addBallJoint(bob, NULL, 0, 0, 0);
  run(600);
  nbWorldTotals totals;
  nbWorldGetTotals(rig.world, &totals);
  CHECK_NEAR((totals.kineticEnergy + totals.potentialEnergy) / G, 0, 0.05);
}

static void aChainHoldsAHeavyEnd(void) {
  dJointID joints[30];
  dBodyID last = NULL;
  begin(builtIn);
  for (int i = 0; i < COUNT(joints); i++) {
    dBodyID link = addBall(i < 29 ? 1 : 100, 0.2F, (i + 0.5) / 2, 0, 0);
    joints[i] = addBallJoint(link, last, i / 2.0, 0, 0);
    last = link;
  }
  for (int step = 0; step < 300; step++) {
    run(1);
    double gaps = 0;
    for (int i = 0; i < COUNT(joints); i++) {
      dVector3 one, two;
      dJointGetBallAnchor(joints[i], one);
      dJointGetBallAnchor2(joints[i], two);
      gaps += distanceTo(one, two[0], two[1], two[2]);
    }
    CHECK_RANGE(gaps / 15, 0, 0.1);
  }
}

/* A fast top precesses at m g l / (I w), and does not fall. */
static void aTopPrecesses(void) {
  begin(builtIn);
  dMass mass;
  dMassSetCylinderTotal(&mass, 1, 1, 0.5F, 0.05F);
  dBodyID top = addBody(&mass, NULL, 0.3, 0, 0);
  addBallJoint(top, NULL, 0, 0, 0);
  dBodySetAngularVel(top, 60, 0, 0);
  run(180);
  const dReal *at = dBodyGetPosition(top);
  CHECK_NEAR(atan2((double)-at[2], (double)at[0]), 3 * G * 0.3 / (0.125 * 60), 0.06);
  CHECK_NEAR(at[1], 0, 0.03);
}

static void aBeltCarriesWhatLiesOnIt(void) {
  begin(builtIn);
  dSurfaceParameters belt = {.mode = dContactApprox1 | dContactFDir1 | dContactMotion1, .mu = 0.6F, .motion1 = 2};
  nbGeomSetSurface(addFloor(), &belt, (const dReal[]){0, 0, 1});
  dBodyID box = addCube(1, 0, 0.5, 0);
  run(120);
  CHECK_VECTOR(dBodyGetLinearVel(box), 0, 0, 2, 0.01);
}

static void twoSurfacesMeetAtTheirGeometricMean(void) {
  begin(builtIn);
  nbGeomSetSurface(addFloor(), &(dSurfaceParameters){.mode = dContactApprox1, .mu = 0.9F}, NULL);
  setSurface(0.1F, 0);
  dBodyID box = addCube(1, 0, 0.5, 0);
  dBodySetLinearVel(box, 5, 0, 0);
  run(60);
  CHECK_NEAR(speedOf(box), 5 - 0.3 * G, 0.02);
}

/* dv/dt = -k v gives v = v0 e^(-k t), and a travel of v0 (1 - e^(-k t)) / k. */
static void decayDoesNotDependOnTheTimestep(void) {
  for (int rate = 30; rate <= 3000; rate *= 10) {
    begin(builtIn);
    NOTE("%d Hz", rate);
    dWorldSetGravity(rig.world, 0, 0, 0);
    dBodyID ball = addBall(2, 0.5F, 0, 0, 0);
    nbBodySetLinearDecay(ball, 0.8F);
    nbBodySetAngularDecay(ball, 1.5F);
    dBodySetLinearVel(ball, 20, 0, 0);
    dBodySetAngularVel(ball, 0, 10, 0);
    for (int step = 0; step < 2 * rate; step++) {
      nbWorldAdvance(rig.world, rig.space, 1.0F / (dReal)rate);
    }
    CHECK_NEAR(dBodyGetLinearVel(ball)[0], 20 * exp(-1.6), 0.004);
    CHECK_NEAR(dBodyGetAngularVel(ball)[1], 10 * exp(-3), 0.001);
    CHECK_NEAR(dBodyGetPosition(ball)[0], 20 * (1 - exp(-1.6)) / 0.8, 0.02);
  }
}

RUN_TESTS(TEST(decayDoesNotDependOnTheTimestep), TEST(freeFlightIsAnExactParabola),
          TEST(frictionIsTheSameInEveryDirection), TEST(aBlockSticksOrSlidesByCoulombsLaw),
          TEST(aPerfectBounceKeepsItsHeight), TEST(aBounceRisesToESquaredTimesTheDrop),
          TEST(anImpactRunsAlongARowOfBalls), TEST(aBallBouncesOffALightCrateOnTheFloor),
          TEST(aBoxThatLandsFlatBouncesWithoutSpin), TEST(aTumblingBodyKeepsItsMomentumAndEnergy),
          TEST(aThinWallStopsAFastBall), TEST(aNearMissIsAMiss), TEST(aWideSwingKeepsItsEnergy),
          TEST(aChainHoldsAHeavyEnd), TEST(aTopPrecesses), TEST(aBeltCarriesWhatLiesOnIt),
          TEST(twoSurfacesMeetAtTheirGeometricMean))
