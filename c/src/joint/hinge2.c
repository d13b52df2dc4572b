/* Hinge2: a wheel that spins on axis 2, and is steered about axis 1 and sprung along it. */
#include "joint/rows.h"
#include "joint/turns.h"

static nbRow measure(const nbJointFrames *posed, int freedom) { return nbMeasureCross(posed, 0, 1, freedom); }

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  const nbLinkage *linkage = joint;
  nbVec3 steering = nbAxisAt(&posed, 0, 0), across = nbRotate(frame1->rotation, nbTangent(linkage->axes[0][0]));
  nbRow *next = nbLockAnchors(&posed, (const nbVec3[]){steering, across, nbCross(steering, across)}, rows);
  rows[0].erp = linkage->suspensionErp;
  rows[0].cfm = linkage->suspensionCfm;
  return nbFinishRows(&posed, rows, nbLockCross(&posed, nbDot(linkage->axes[0][0], linkage->axes[1][0]), next));
}

static const nbLinkageClass hinge2 = {
    .base = {dJointTypeHinge2, "hinge2", sizeof(nbLinkage), buildRows, nbRefitLinkage, nbCountTurns},
    .measure = measure,
    .freedoms = 2,
    .turning = 3,
    .stopless = 2,
    .secondOwns = 2,
    .axes = {{1, 0, 0}, {0, 1, 0}}};

dJointID dJointCreateHinge2(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &hinge2);
}

void dJointSetHinge2Anchor(dJointID joint, dReal x, dReal y, dReal z) {
  nbSetAnchor(__func__, joint, &hinge2, nbBothSides, nbVec(x, y, z));
}

void dJointSetHinge2Axis1(dJointID joint, dReal x, dReal y, dReal z) {
  nbSetAxis(__func__, joint, &hinge2, 0, nbVec(x, y, z));
}

void dJointSetHinge2Axis2(dJointID joint, dReal x, dReal y, dReal z) {
  nbSetAxis(__func__, joint, &hinge2, 1, nbVec(x, y, z));
}

void dJointSetHinge2Axes(dJointID joint, const dReal *axis1, const dReal *axis2) {
  nbLinkage *linkage = nbLinkageAs(__func__, joint, &hinge2);
  if (!linkage) {
    return;
  }
  nbJointFrames posed = nbPresentFrames(linkage);
  nbVec3 first = axis1 ? nbVecFrom(axis1) : nbAxisAt(&posed, 0, 0),
         second = axis2 ? nbVecFrom(axis2) : nbAxisAt(&posed, 1, 1);
  if (nbCheckAxis(__func__, first, &first) && nbCheckAxis(__func__, second, &second)) {
    nbPlaceAxis(linkage, 0, first);
    nbPlaceAxis(linkage, 1, second);
    nbZeroAngles(linkage);
  }
}

void dJointGetHinge2Anchor(dJointID joint, dVector3 result) { nbGetAnchor(__func__, joint, &hinge2, 0, result); }
void dJointGetHinge2Anchor2(dJointID joint, dVector3 result) { nbGetAnchor(__func__, joint, &hinge2, 1, result); }
void dJointGetHinge2Axis1(dJointID joint, dVector3 result) { nbGetAxis(__func__, joint, &hinge2, 0, result); }
void dJointGetHinge2Axis2(dJointID joint, dVector3 result) { nbGetAxis(__func__, joint, &hinge2, 1, result); }
dReal dJointGetHinge2Angle1(dJointID joint) { return nbGetPosition(__func__, joint, &hinge2, 0); }
dReal dJointGetHinge2Angle1Rate(dJointID joint) { return nbGetRate(__func__, joint, &hinge2, 0); }
/* In ODE this one angle is that of body 2 relative to body 1, against the sign of its rate. Programs rely on that. */
dReal dJointGetHinge2Angle2(dJointID joint) { return -nbGetPosition(__func__, joint, &hinge2, 1); }
dReal dJointGetHinge2Angle2Rate(dJointID joint) { return nbGetRate(__func__, joint, &hinge2, 1); }

void dJointSetHinge2Param(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &hinge2, parameter, value);
}

dReal dJointGetHinge2Param(dJointID joint, int parameter) {
  return nbGetParameter(__func__, joint, &hinge2, parameter);
}

void dJointAddHinge2Torques(dJointID joint, dReal torque1, dReal torque2) {
  nbPushFreedoms(__func__, joint, &hinge2, 0, (const dReal[]){torque1, torque2}, 2);
}
