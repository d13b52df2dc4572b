/* Plane2D: a body stays in the plane z = 0, and turns only about Z. */
#include "joint/rows.h"

static const nbVec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};

/* The user may turn the body any way at any time, so the joint holds whatever tilt each step starts with. */
static void noteTilt(nbPersistentJoint *persistent) {
  nbLinkage *joint = (nbLinkage *)persistent;
  for (int side = 0; side < 2; side++) {
    joint->axes[0][side] = nbUnrotate(nbJointFrame(persistent, side).rotation, z);
  }
}

static nbRow measure(const nbJointFrames *posed, int freedom) {
  return freedom == 2 ? nbTurningRow(z, 0) : nbSlidingRowAt(posed, nbMiddleOf(posed), freedom == 0 ? x : y, 0);
}

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  nbVec3 tilt = nbCross(nbAxisAt(&posed, 0, 1), nbAxisAt(&posed, 0, 0));
  nbRow *next = nbLockRow(&posed, (nbRow){.linear = z, .error = frame1->position.z - frame2->position.z}, rows);
  next = nbLockRow(&posed, nbTurningRow(x, tilt.x), next);
  return nbFinishRows(&posed, rows, nbLockRow(&posed, nbTurningRow(y, tilt.y), next));
}

static const nbLinkageClass plane = {
    .base = {dJointTypePlane2D, "plane2D", sizeof(nbLinkage), buildRows, NULL, noteTilt},
    .measure = measure,
    .freedoms = 3,
    .turning = 4,
    .stopless = 7};

dJointID dJointCreatePlane2D(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &plane);
}

static void setParameter(const char *function, dJointID joint, int freedom, int parameter, dReal value) {
  if (nbCheckRange(function, "parameter", (float)parameter, 0, dParamsInGroup - 1)) {
    nbSetParameter(function, joint, &plane, freedom * dParamGroup + parameter, value);
  }
}

void dJointSetPlane2DXParam(dJointID joint, int parameter, dReal value) {
  setParameter(__func__, joint, 0, parameter, value);
}

void dJointSetPlane2DYParam(dJointID joint, int parameter, dReal value) {
  setParameter(__func__, joint, 1, parameter, value);
}

void dJointSetPlane2DAngleParam(dJointID joint, int parameter, dReal value) {
  setParameter(__func__, joint, 2, parameter, value);
}
