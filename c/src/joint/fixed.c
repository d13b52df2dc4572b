/* The fixed joint: two bodies keep their relative pose. */
#include "joint/rows.h"

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  return nbFinishRows(&posed, rows, nbLockRotation(&posed, nbLockAnchors(&posed, NULL, rows)));
}

static const nbLinkageClass fixed = {.base = {dJointTypeFixed, "fixed", sizeof(nbLinkage), buildRows, NULL, NULL},
                                     .keepsSoftness = true};

dJointID dJointCreateFixed(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &fixed);
}

void dJointSetFixed(dJointID joint) {
  nbLinkage *linkage = nbLinkageAs(__func__, joint, &fixed);
  if (linkage) {
    nbPlaceAnchor(linkage, nbBothSides, nbJointFrame(&linkage->persistent, joint->bodies[1] != NULL).position);
    nbZeroAngles(linkage);
  }
}

void dJointSetFixedParam(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &fixed, parameter, value);
}

dReal dJointGetFixedParam(dJointID joint, int parameter) { return nbGetParameter(__func__, joint, &fixed, parameter); }
