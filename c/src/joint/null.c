/* The null joint, which has no rows. It makes one island of two bodies, so they sleep and wake together. */
#include "joint/rows.h"

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  return nbFinishRows(&posed, rows, rows);
}

static const nbLinkageClass nothing = {.base = {dJointTypeNull, "null", sizeof(nbLinkage), buildRows, NULL, NULL}};

dJointID dJointCreateNull(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &nothing);
}
