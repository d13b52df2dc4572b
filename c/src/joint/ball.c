/* The ball joint: two bodies share a point. */
#include "joint/rows.h"

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  return nbFinishRows(&posed, rows, nbLockAnchors(&posed, NULL, rows));
}

static const nbLinkageClass ball = {
    .base = {dJointTypeBall, "ball", sizeof(nbLinkage), buildRows, nbRefitLinkage, NULL}, .keepsSoftness = true};

bool nbIsPivot(const nbPersistentJoint *joint) {
  if (joint->joint.type != &ball.base) {
    return false;
  }
  nbRow lock;
  nbLockRow(&(nbJointFrames){.joint = (const nbLinkage *)joint}, (nbRow){0}, &lock);
  return !nbIsSprung(&lock);
}

dJointID dJointCreateBall(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &ball);
}

void dJointSetBallAnchor(dJointID joint, dReal x, dReal y, dReal z) {
  nbSetAnchor(__func__, joint, &ball, nbBothSides, nbVec(x, y, z));
}

void dJointSetBallAnchor2(dJointID joint, dReal x, dReal y, dReal z) {
  nbSetAnchor(__func__, joint, &ball, nbSecondSide, nbVec(x, y, z));
}

void dJointGetBallAnchor(dJointID joint, dVector3 result) { nbGetAnchor(__func__, joint, &ball, 0, result); }
void dJointGetBallAnchor2(dJointID joint, dVector3 result) { nbGetAnchor(__func__, joint, &ball, 1, result); }

void dJointSetBallParam(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &ball, parameter, value);
}

dReal dJointGetBallParam(dJointID joint, int parameter) { return nbGetParameter(__func__, joint, &ball, parameter); }
