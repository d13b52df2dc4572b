/* Bad input gets an error that names the cause, and changes nothing. */
#include "rig.h"

static void badNumbersAreRefused(void) {
  begin(builtIn);
  dBodyID body = addBall(2, 0.5F, 1, 2, 3);
  dGeomID geom = dBodyGetFirstGeom(body);
  uint32_t before = nbWorldGetHash(rig.world);
  CHECK_ERROR(dBodySetPosition(body, 0, NAN, 0), "dBodySetPosition: the position is NaN");
  CHECK_ERROR(dGeomSetPosition(geom, INFINITY, 0, 0), "is infinite");
  CHECK_ERROR(dBodySetQuaternion(body, (dQuaternion){0, 0, 0, 0}), "length of the quaternion is 0");
  CHECK_ERROR(dBodySetRotation(body, (dMatrix3){NAN}), "rotation is NaN");
  CHECK_ERROR(dBodySetLinearVel(body, NAN, 0, 0), "velocity is NaN");
  CHECK_ERROR(dBodyAddForceAtPos(body, 1, 0, 0, NAN, 0, 0), "point is NaN");
  CHECK_ERROR(dBodySetLinearDamping(body, 2), "must be from 0 to 1");
  CHECK_ERROR(dWorldSetGravity(rig.world, NAN, 0, 0), "gravity is NaN");
  CHECK_ERROR(dWorldQuickStep(rig.world, -1), "timestep is -1");
  CHECK_ERROR(nbWorldAdvance(rig.world, rig.space, NAN), "timestep is NaN");
  CHECK_ERROR(dBodySetPosition(NULL, 0, 0, 0), "body is null");
  CHECK_ERROR(dQuadTreeSpaceCreate(NULL, (dVector3){0}, (dVector3){1, 1, 1}, 11), "depth is 11");
  CHECK_ERROR(dHashSpaceSetLevels(dHashSpaceCreate(NULL), 3, 2), "highest level is 2");
  CHECK_ERROR(dHashSpaceSetLevels(rig.space, 0, 2), "not a hash space");
  CHECK_ERROR(dSpaceGetGeom(rig.space, 1), "index is 1");
  CHECK_ERROR(dJointCreateContact(rig.world, rig.contacts, &(dContact){0}), "length of the normal is 0");
  CHECK_ERROR(dJointCreateContact(rig.world, 0, &(dContact){.surface.mu = NAN, .geom.normal = {1}}), "mu is NaN");
  dContactGeom contact;
  CHECK_ERROR(dCollide(geom, (dGeomID)rig.space, 1, &contact, 4), "skip is 4");

  dMass mass;
  dMassSetSphereTotal(&mass, 1, 1);
  dMassTranslate(&mass, 1, 0, 0);
  CHECK_ERROR(dBodySetMass(body, &mass), "dMassTranslate");
  CHECK_ERROR(dBodySetMass(body, &(dMass){.mass = 1}), "positive definite");
  CHECK_ERROR(dBodySetMass(body, &(dMass){.mass = 0}), "mass is 0");
  dBodyGetMass(body, &mass);
  CHECK_EQUAL(mass.mass, 2);
  CHECK_EQUAL(nbWorldGetHash(rig.world), before);
}

static void badLinksAreRefused(void) {
  begin(builtIn);
  dSpaceID inner = dSimpleSpaceCreate(rig.space), deepest = inner;
  dBodyID body = addBall(1, 1, 0, 0, 0);
  dGeomID plane = dCreatePlane(inner, 0, 1, 0, 0);
  CHECK_ERROR(dSpaceAdd(inner, (dGeomID)rig.space), "inside itself");
  CHECK_ERROR(dSpaceAdd(inner, (dGeomID)inner), "inside itself");
  CHECK_ERROR(dSpaceAdd(rig.space, plane), "already in a space");
  CHECK_ERROR(dSpaceRemove(rig.space, plane), "not a direct member");
  CHECK_ERROR(dSpaceAdd((dSpaceID)plane, (dGeomID)inner), "not a space");
  CHECK_ERROR(dGeomSetBody(plane, body), "cannot be on a body");
  CHECK_ERROR(dGeomSetOffsetPosition(dCreateSphere(NULL, 1), 0, 0, 0), "no body");
  CHECK_ERROR(dJointAttach(dJointCreateBall(rig.world, 0), body, body), "to itself");
  CHECK_ERROR(dJointAttach(dJointCreateBall(dWorldCreate(), 0), body, NULL), "one world");
  for (int depth = 2; depth < nbMaxSpaceDepth; depth++) {
    deepest = dSimpleSpaceCreate(deepest);
  }
  CHECK_ERROR(dSimpleSpaceCreate(deepest), "nest 65 deep");

  nbContext *mine = nbContextMakeCurrent(nbContextCreate());
  CHECK_ERROR(dSpaceAdd(rig.space, dCreateSphere(NULL, 1)), "different contexts");
  nbContextDestroy(nbContextMakeCurrent(mine));
}

static void meddle(void *calls, dGeomID a, dGeomID b) {
  dGeomID ball = dGeomGetBody(a) ? a : b;
  ++*(int *)calls;
  CHECK_ERROR(dGeomDestroy(a), "being collided");
  CHECK_ERROR(dSpaceDestroy(rig.space), "being collided");
  CHECK_ERROR(dCreateSphere(rig.space, 1), "being collided");
  CHECK_ERROR(dGeomSphereSetRadius(ball, 3), "being collided");
  CHECK_ERROR(dBodySetPosition(dGeomGetBody(ball), 9, 9, 9), "being collided");
  CHECK_ERROR(nbWorldAdvance(rig.world, rig.space, DT), "being collided");
  CHECK_ERROR(nbSnapshotCreate(nbContextGetCurrent()), "being collided");
  CHECK_VECTOR(dGeomGetPosition(ball), 0, 0, 0, 0);
  dBodyAddForce(dGeomGetBody(ball), 6, 0, 0);
}

static void aCallbackMayReadAndPushButNotRearrange(void) {
  begin(callback);
  dWorldSetGravity(rig.world, 0, 0, 0);
  dCreateBox(rig.space, 1, 1, 1);
  dBodyID ball = addBall(2, 0.5F, 0, 0, 0);
  int calls = 0;
  dSpaceCollide(rig.space, &calls, meddle);
  dWorldQuickStep(rig.world, DT);
  CHECK_EQUAL(calls, 1);
  CHECK_VECTOR(dBodyGetLinearVel(ball), 6.0 / 2 / 60, 0, 0, 1e-5);
  dSpaceDestroy(rig.space);
}

RUN_TESTS(TEST(badNumbersAreRefused), TEST(badLinksAreRefused), TEST(aCallbackMayReadAndPushButNotRearrange))
