/* A world with some of everything, built so that any call in it may be refused. */
#pragma once

#include <nestbox/nestbox.h>
#include <stdbool.h>

typedef struct Zoo {
  dWorldID world;
  dSpaceID root, spaces[4];
  dJointGroupID contacts;
  dTriMeshDataID mesh;
  dHeightfieldDataID heights;
  float vertices[25 * 3], samples[25];
  dTriIndex indices[16 * 6];
} Zoo;

static inline void addZooGround(Zoo *zoo) {
  for (int i = 0; i < 25; i++) {
    int column = i % 5, row = i / 5;
    zoo->samples[i] = zoo->vertices[3 * i + 1] = 0.1F * (float)(i * 7 % 5);
    zoo->vertices[3 * i] = (float)column - 4;
    zoo->vertices[3 * i + 2] = (float)row - 2;
  }
  for (int i = 0; i < 16 * 6; i++) {
    static const dTriIndex corners[] = {0, 5, 1, 1, 5, 6};
    zoo->indices[i] = (dTriIndex)(i / 24 * 5 + i / 6 % 4) + corners[i % 6];
  }
  dCreatePlane(zoo->root, 0, 1, 0, -0.2F);
  zoo->mesh = dGeomTriMeshDataCreate();
  dGeomTriMeshDataBuildSingle(zoo->mesh, zoo->vertices, 3 * sizeof(float), 25, zoo->indices, 16 * 6,
                              3 * sizeof(dTriIndex));
  dCreateTriMesh(zoo->root, zoo->mesh, NULL, NULL, NULL);
  zoo->heights = dGeomHeightfieldDataCreate();
  dGeomHeightfieldDataBuildSingle(zoo->heights, zoo->samples, 1, 4, 4, 5, 5, 1, 0, 1, 0);
  dGeomSetPosition(dCreateHeightfield(zoo->root, zoo->heights, 1), 2, 0, 0);
  dGeomRaySet(dCreateRay(zoo->root, 6), 0, 5, 0, 0, -1, 0);
}

static inline dGeomID createZooShape(dSpaceID space, int kind) {
  static const dReal points[] = {0.4F, 0, 0, -0.3F, 0.3F, 0, 0, -0.4F, 0.1F, 0, 0.1F, 0.4F, 0.1F, 0, -0.4F};
  switch (kind % 5) {
  case 0:
    return dCreateBox(space, 0.8F, 0.5F, 0.6F);
  case 1:
    return dCreateSphere(space, 0.35F);
  case 2:
    return dCreateCapsule(space, 0.2F, 0.5F);
  case 3:
    return dCreateCylinder(space, 0.3F, 0.5F);
  default:
    return nbCreateHull(space, points, 5);
  }
}

static inline dBodyID addZooBody(Zoo *zoo, int i) {
  dBodyID body = dBodyCreate(zoo->world);
  dGeomID geom = createZooShape(zoo->spaces[i % 4], i);
  dMass mass;
  dMassSetBoxTotal(&mass, i % 11 == 10 ? 30 : 1, 0.8F, 0.5F, 0.6F);
  dBodySetMass(body, &mass);
  int column = i % 5, row = i / 5 % 3, layer = i / 15;
  dBodySetPosition(body, 1.1F * (dReal)column - 2.2F, 0.8F + (dReal)layer, 1.1F * (dReal)row - 1.1F);
  dQuaternion turn;
  dQFromAxisAndAngle(turn, 1, (dReal)(i % 3), 0.5F, (dReal)i);
  dBodySetQuaternion(body, turn);
  dBodySetLinearVel(body, 0, i % 7 == 1 ? -40 : -2, 0);
  dGeomSetBody(geom, body);
  if (i % 6 == 0) {
    dGeomSetOffsetPosition(geom, 0.05F, 0, 0);
  }
  if (i % 4 == 1) {
    dSurfaceParameters surface = {.mode = dContactApprox1 | dContactBounce, .mu = 0.3F, .bounce = 0.6F};
    surface.mode |= i % 8 == 1 ? dContactRolling : 0;
    surface.rho = 0.02F;
    nbGeomSetSurface(geom, &surface, NULL);
  }
  return body;
}

static inline void addZooJoint(Zoo *zoo, dBodyID first, dBodyID second, bool isHinge) {
  const dReal *at = dBodyGetPosition(first);
  dJointID joint = (isHinge ? dJointCreateHinge : dJointCreateBall)(zoo->world, 0);
  dJointAttach(joint, first, second);
  (isHinge ? dJointSetHingeAnchor : dJointSetBallAnchor)(joint, at[0] - 0.55F, at[1], at[2]);
  if (isHinge) {
    dJointSetHingeAxis(joint, 0, 0, 1);
    dJointSetHingeParam(joint, dParamLoStop, -0.5F);
    dJointSetHingeParam(joint, dParamHiStop, 0.5F);
  }
}

static inline void buildZoo(Zoo *zoo, int bodies) {
  zoo->world = dWorldCreate();
  zoo->root = nbTreeSpaceCreate(NULL);
  zoo->contacts = dJointGroupCreate(0);
  zoo->spaces[0] = dSimpleSpaceCreate(zoo->root);
  zoo->spaces[1] = dHashSpaceCreate(zoo->root);
  zoo->spaces[2] = dQuadTreeSpaceCreate(zoo->root, (dVector3){0, 0, 0}, (dVector3){4, 1, 4}, 3);
  zoo->spaces[3] = dSweepAndPruneSpaceCreate(zoo->spaces[0], dSAP_AXES_XZY);
  dHashSpaceSetLevels(zoo->spaces[1], -2, 3);
  dWorldSetGravity(zoo->world, 0, -9.81F, 0);
  dWorldSetAutoDisableFlag(zoo->world, 1);
  addZooGround(zoo);
  dBodyID last = NULL;
  for (int i = 0; i < bodies; i++) {
    dBodyID body = addZooBody(zoo, i);
    if (i % 5 == 3) {
      addZooJoint(zoo, body, last, i % 2);
    }
    last = body;
  }
}

static inline void zooNear(void *data, dGeomID a, dGeomID b) {
  const Zoo *zoo = data;
  dContact contacts[6];
  if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
    dSpaceCollide2(a, b, data, zooNear);
    return;
  }
  bool pushes = !nbGeomIsSensor(a) && !nbGeomIsSensor(b) && (dGeomGetBody(a) || dGeomGetBody(b));
  for (int i = pushes ? dCollide(a, b, 6, &contacts[0].geom, sizeof contacts[0]) : 0; i-- > 0;) {
    contacts[i].surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = 0.6F};
    dJointAttach(dJointCreateContact(zoo->world, zoo->contacts, &contacts[i]), dGeomGetBody(a), dGeomGetBody(b));
  }
}

/* The four ways to step: bit 0 chooses the near callback, and bit 1 the exact stepper. */
static inline int stepZoo(Zoo *zoo, int way) {
  const dReal dt = 1.0F / 60;
  if (!(way & 1)) {
    nbWorldSetStepper(zoo->world, way & 2 ? nbStepperExact : nbStepperQuick);
    return nbWorldAdvance(zoo->world, zoo->root, dt);
  }
  for (int i = 0; i <= 4; i++) {
    dSpaceCollide(i < 4 ? zoo->spaces[i] : zoo->root, zoo, zooNear);
  }
  int stepped = (way & 2 ? dWorldStep : dWorldQuickStep)(zoo->world, dt);
  dJointGroupEmpty(zoo->contacts);
  return stepped;
}
