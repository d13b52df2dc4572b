/* Moving a body's origin within it, and the load that a joint keeps. */
#include "rig.h"

static dJointID addHinge(dBodyID first, dBodyID second) {
  dJointID hinge = dJointCreateHinge(rig.world, 0);
  dJointAttach(hinge, first, second);
  dJointSetHingeAnchor(hinge, 0, 3, 0);
  dJointSetHingeAxis(hinge, 0, 0, 1);
  return hinge;
}

static void aShiftMovesOnlyTheOrigin(void) {
  for (int side = 0; side < 2; side++) {
    begin(builtIn);
    dBodyID body = addCube(2, 1, 3, 0);
    dJointID hinge = addHinge(side ? NULL : body, side ? body : NULL);
    run(20);
    dVector3 corner, velocity, target, now;
    dGeomID geom = dBodyGetFirstGeom(body);
    dGeomGetRelPointPos(geom, 0.5F, 0.5F, 0.5F, corner);
    dBodyGetPointVel(body, corner[0], corner[1], corner[2], velocity);
    dBodyGetRelPointPos(body, 0.3F, -2, 0.7F, target);
    dReal angle = dJointGetHingeAngle(hinge);

    nbBodyShiftOrigin(body, 0.3F, -2, 0.7F);
    CHECK_VECTOR(dBodyGetPosition(body), target[0], target[1], target[2], 1e-5);
    dGeomGetRelPointPos(geom, 0.5F, 0.5F, 0.5F, now);
    CHECK_VECTOR(now, corner[0], corner[1], corner[2], 1e-5);
    dBodyGetPointVel(body, corner[0], corner[1], corner[2], now);
    CHECK_VECTOR(now, velocity[0], velocity[1], velocity[2], 1e-5);
    CHECK_EQUAL(dJointGetHingeAngle(hinge), angle);
    dReal gap, twist;
    nbJointGetError(hinge, &gap, &twist);
    CHECK_RANGE(gap + twist, 0, 2e-3);
  }
}

static void theErrorOfAJointIsHowFarItIsPulledApart(void) {
  begin(builtIn);
  dBodyID body = addCube(2, 0, 3, 0);
  dJointID hinge = addHinge(body, NULL);
  nbJointSetLimits(hinge, 0, 1, 1); // No lock of the joint's own.
  nbJointSetAnchor2(hinge, 0.3F, 3.4F, 0);
  dQuaternion tilt;
  dQFromAxisAndAngle(tilt, 1, 0, 0, 0.1F);
  dBodySetQuaternion(body, tilt);
  dReal gap, twist;
  nbJointGetError(hinge, &gap, &twist);
  CHECK_NEAR(gap, 0.5, 1e-5);
  CHECK_NEAR(twist, 0.1, 1e-3);
}

static void aJointKeepsItsLoadWhileItActs(void) {
  begin(builtIn);
  dJointID hinge = addHinge(addCube(2, 0, 1, 0), NULL);
  nbJointKeepFeedback(hinge);
  run(30);
  CHECK_VECTOR(dJointGetFeedback(hinge)->f1, 0, 2 * G, 0, 0.05);
  dJointDisable(hinge);
  CHECK_VECTOR(dJointGetFeedback(hinge)->f1, 0, 0, 0, 0);
}

static void shiftInCallback(void *data, dGeomID a, dGeomID b) {
  (void)a, (void)b;
  CHECK_ERROR(nbBodyShiftOrigin(data, 1, 0, 0), "being collided");
}

static void badInputIsRefusedWithNothingChanged(void) {
  begin(builtIn);
  addFloor();
  dBodyID body = addCube(2, 0, 0.4, 0);
  CHECK_ERROR(nbBodyShiftOrigin(body, NAN, 0, 0), "the shift");
  CHECK_ERROR(nbBodyShiftOrigin(NULL, 1, 0, 0), "null");
  dSpaceCollide(rig.space, body, shiftInCallback);
  CHECK_VECTOR(dBodyGetPosition(body), 0, 0.4, 0, 1e-7);
  CHECK(!dGeomIsOffset(dBodyGetFirstGeom(body)));
  dContact contact = {.geom.normal = {0, 1, 0}};
  CHECK_ERROR(nbJointKeepFeedback(dJointCreateContact(rig.world, 0, &contact)), "contact joint");
  CHECK_ERROR(nbJointSetPlane2DOffset(addHinge(body, NULL), 1), "not a plane2D");
}

RUN_TESTS(TEST(aShiftMovesOnlyTheOrigin), TEST(theErrorOfAJointIsHowFarItIsPulledApart),
          TEST(aJointKeepsItsLoadWhileItActs), TEST(badInputIsRefusedWithNothingChanged))
