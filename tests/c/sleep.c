/* Sleep saves work, and never holds a body that physics would move. */
#include "rig.h"

static dBodyID sleepOn(dGeomID *support) {
  begin(builtIn);
  allowSleep();
  *support = dCreateBox(rig.space, 2, 1, 2);
  dGeomSetPosition(*support, 0, -0.5F, 0);
  dBodyID box = addCube(1, 0, 0.5, 0);
  run(90);
  CHECK(!dBodyIsEnabled(box));
  return box;
}

static void aBodyFallsWhenItsSupportChanges(void) {
  for (int change = 0; change < 8; change++) {
    dGeomID support;
    dBodyID box = sleepOn(&support);
    NOTE("change %d", change);
    if (change == 0) {
      dGeomDestroy(support);
    } else if (change == 1) {
      dGeomSetPosition(support, 5, -0.5F, 0);
    } else if (change == 2) {
      dGeomDisable(support);
    } else if (change == 3) {
      dSpaceRemove(rig.space, support);
    } else if (change == 4) {
      dGeomSetCategoryBits(support, 0);
      dGeomSetCollideBits(support, 0);
    } else if (change == 5) {
      nbSpaceSetInterior(rig.space, 0);
    } else if (change == 6) {
      nbGeomSetSensor(support, 1);
    } else {
      dBodySetPosition(box, 5, 0.5F, 0);
    }
    run(30);
    CHECK_NEAR(heightOf(box), 0.5 - G / 8, 0.02);
  }
}

static void aBodyFallsWhenItsSupportShrinks(void) {
  dGeomID support;
  dBodyID box = sleepOn(&support);
  dGeomBoxSetLengths(support, 2, 0.2F, 2);
  run(60);
  CHECK_NEAR(heightOf(box), 0.1, 0.005);
}

static void aChangeOfGravityWakesIt(void) {
  dGeomID support;
  dBodyID box = sleepOn(&support);
  dWorldSetGravity(rig.world, 0, (dReal)G, 0);
  run(30);
  CHECK_NEAR(heightOf(box), 0.5 + G / 8, 0.02);
}

static void aGeomPutInItsWayWakesIt(void) {
  dGeomID support;
  dBodyID box = sleepOn(&support);
  dGeomSetPosition(dCreateBox(rig.space, 1, 4, 4), 0.9F, 0, 0);
  run(60);
  CHECK_NEAR(dBodyGetPosition(box)[0], -0.1, 0.01);
}

static void aSupportThatSinksTakesItAlong(void) {
  begin(builtIn);
  allowSleep();
  dBodyID lift = addCube(1, 0, -0.5, 0), box = addCube(1, 0, 0.5, 0);
  dBodySetKinematic(lift);
  run(90);
  CHECK(!dBodyIsEnabled(box));
  dBodySetLinearVel(lift, 0, -0.001F, 0); // Slower than the threshold of sleep.
  run(600);
  CHECK_NEAR(heightOf(box), 0.49, 0.001);
}

static void aStackSleepsAndWakesAsOne(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    allowSleep();
    addFloor();
    dBodyID boxes[6], apart = addCube(1, 5, 0.5, 0);
    for (int i = 0; i < COUNT(boxes); i++) {
      boxes[i] = addCube(1, 0, i + 0.5, 0);
    }
    run(180);
    double top = heightOf(boxes[5]);
    CHECK(!dBodyIsEnabled(boxes[0]) && !dBodyIsEnabled(boxes[5]) && !dBodyIsEnabled(apart));
    dBodyEnable(boxes[2]);
    run(1);
    CHECK(dBodyIsEnabled(boxes[0]) && dBodyIsEnabled(boxes[5]) && !dBodyIsEnabled(apart));
    CHECK_NEAR(heightOf(boxes[5]), top, 1e-4); // Its impulses were kept, or it would sink by g dt^2 / 2 = 1.4 mm.
  }
}

static void sleepingBodiesCostNoTests(void) {
  begin(builtIn);
  allowSleep();
  addFloor();
  for (int i = 0; i < 50; i++) {
    addCube(1, 1.01 * i, 0.5, 0);
  }
  run(90);
  nbWorldStats stats;
  nbWorldGetStats(rig.world, &stats);
  CHECK_EQUAL(stats.awakeBodies + stats.boundsTests + stats.narrowTests + stats.recycledPairs, 0);
  nbContactInfo contacts[1000];
  double weight = 0;
  for (int i = nbWorldGetContacts(rig.world, contacts, COUNT(contacts)) - 1; i >= 0; i--) {
    CHECK(contacts[i].flags & nbContactAsleep);
    weight += contacts[i].normalImpulse / DT;
  }
  CHECK_NEAR(weight, 50 * G, 0.5);
}

static void aSlowRollDoesNotStop(void) {
  begin(builtIn);
  allowSleep();
  addFloor();
  dBodyID ball = addBall(1, 0.5F, 0, 0.5, 0);
  dBodySetLinearVel(ball, 0.005F, 0, 0);
  dBodySetAngularVel(ball, 0, 0, -0.01F);
  run(600);
  CHECK_NEAR(dBodyGetPosition(ball)[0], 0.05, 0.001);
}

static void aSmallSwingGoesOn(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    allowSleep();
    double swing = 2 * PI / 180, widest = 0;
    dBodyID bob = addBall(1, 0.1F, sin(swing), -cos(swing), 0);
    dJointID hinge = dJointCreateHinge(rig.world, 0);
    dJointAttach(hinge, bob, NULL);
    dJointSetHingeAnchor(hinge, 0, 0, 0);
    dJointSetHingeAxis(hinge, 0, 0, 1);
    run(1200);
    for (int step = 0; step < 130; step++) {
      run(1);
      widest = fmax(widest, dBodyGetPosition(bob)[0]);
    }
    CHECK_NEAR(widest / sin(swing), 1, 0.02);
  }
}

static void aHangingBodyFallsWhenItsJointGoes(void) {
  for (int change = 0; change < 4; change++) {
    begin(builtIn);
    NOTE("change %d", change);
    allowSleep();
    dBodyID hook = addBall(1, 0.1F, 0, 2, 0), box = addCube(1, 0, 0, 0);
    dBodySetKinematic(hook);
    dJointID joint = addBallJoint(box, hook, 0, 1, 0);
    run(90);
    CHECK(!dBodyIsEnabled(box));
    if (change == 0) {
      dJointDestroy(joint);
    } else if (change == 1) {
      dJointDisable(joint);
    } else if (change == 2) {
      dBodyDestroy(hook);
    } else {
      dBodySetPosition(hook, 0, (dReal)(2 - G / 8), 0);
    }
    run(30);
    CHECK_NEAR(heightOf(box), -G / 8, 0.02);
  }
}

static void bodiesDisabledByHandWakeLayerByLayerInOneStep(void) {
  begin(builtIn);
  addFloor();
  dBodyID boxes[4];
  for (int i = 0; i < COUNT(boxes); i++) {
    boxes[i] = addCube(1, 0, i + 0.5, 0);
    dBodyDisable(boxes[i]);
  }
  run(5);
  CHECK(!dBodyIsEnabled(boxes[0]));
  dBodyEnable(boxes[3]);
  run(1);
  CHECK(dBodyIsEnabled(boxes[0]));
}

/* With ODE's default rule, ten slow steps are enough to sleep, and undoing an overlap takes longer. */
static void bodiesInsideEachOtherPartBeforeTheySleep(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    dWorldSetAutoDisableFlag(rig.world, 1);
    addFloor();
    dBodyID left = addCube(1, 0, 0.5, 0), right = addCube(1, 0.5, 0.5, 0);
    run(120);
    CHECK_RANGE(dBodyGetPosition(right)[0] - dBodyGetPosition(left)[0], 0.99, 1.05);
    CHECK(!dBodyIsEnabled(left) && !dBodyIsEnabled(right));
  }
}

RUN_TESTS(TEST(bodiesInsideEachOtherPartBeforeTheySleep), TEST(aBodyFallsWhenItsSupportChanges),
          TEST(aBodyFallsWhenItsSupportShrinks), TEST(aChangeOfGravityWakesIt), TEST(aGeomPutInItsWayWakesIt),
          TEST(aSupportThatSinksTakesItAlong), TEST(aStackSleepsAndWakesAsOne), TEST(sleepingBodiesCostNoTests),
          TEST(aSlowRollDoesNotStop), TEST(aSmallSwingGoesOn), TEST(aHangingBodyFallsWhenItsJointGoes),
          TEST(bodiesDisabledByHandWakeLayerByLayerInOneStep))
