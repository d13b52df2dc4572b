/* The transmission: the rims of two wheels move together. Wheel i has anchor i and axis i, in body i. */
#include "joint/rows.h"

#include "math/trig.h"

typedef struct Transmission {
  nbLinkage linkage;
  int mode;
  dReal ratio, chainRadii[2], backlash;
  /* The tally, as of the start of the step. */
  bool counting;
  dReal bearings[2]; /* Of the contact within each wheel, from -pi to pi. */
  double phases[2];  /* The same, with whole turns counted. */
  dReal slip;        /* How far the first rim has run ahead of the second, in metres. */
} Transmission;

/* Where the wheels meet. */
typedef struct Meshing {
  nbVec3 centres[2], axes[2], points[2];
  nbVec3 direction; /* In which both rims move. */
} Meshing;

static void meshGears(Meshing *meshing, dReal ratio) {
  nbVec3 baseline = nbSub(meshing->centres[1], meshing->centres[0]);
  meshing->points[0] = meshing->points[1] = nbAddScaled(meshing->centres[0], baseline, ratio / (1 + ratio));
  meshing->direction = nbNormalizeOr(nbCross(baseline, meshing->axes[0]), nbTangent(meshing->axes[0]));
}

/* Bevel gears meet on the line that their planes share. */
static void meshBevels(Meshing *meshing) {
  meshing->direction = nbNormalizeOr(nbCross(meshing->axes[0], meshing->axes[1]), nbTangent(meshing->axes[0]));
  for (int i = 0; i < 2; i++) {
    nbVec3 spoke = nbCross(meshing->direction, meshing->axes[i]), other = meshing->axes[!i];
    dReal climb = nbDot(spoke, other), height = nbDot(nbSub(meshing->centres[!i], meshing->centres[i]), other);
    meshing->points[i] = nbAddScaled(meshing->centres[i], spoke, nbAbs(climb) > 1e-4F ? height / climb : 0);
  }
}

/* A chain leaves both wheels along an outer tangent. */
static void meshChain(Meshing *meshing, const dReal radii[2]) {
  nbVec3 axis = meshing->axes[0], baseline = nbSub(meshing->centres[0], meshing->centres[1]);
  nbVec3 along = nbNormalizeOr(baseline, nbTangent(axis));
  dReal cosine = nbClamp((radii[1] - radii[0]) / nbMax(nbLength(baseline), 1e-18F), -1, 1);
  nbVec3 spoke = nbAddScaled(nbScale(along, cosine), nbCross(axis, along), nbSqrt(1 - cosine * cosine));
  meshing->direction = nbCross(axis, spoke);
  for (int i = 0; i < 2; i++) {
    meshing->points[i] = nbAddScaled(meshing->centres[i], spoke, radii[i]);
  }
}

static Meshing meshingOf(const nbJointFrames *posed) {
  const Transmission *joint = (const Transmission *)posed->joint;
  Meshing meshing = {.centres = {nbAnchorAt(posed, 0), nbAnchorAt(posed, 1)},
                     .axes = {nbAxisAt(posed, 0, 0), nbAxisAt(posed, 1, 1)}};
  if (joint->mode == dTransmissionParallelAxes) {
    meshGears(&meshing, joint->ratio);
  } else if (joint->mode == dTransmissionIntersectingAxes) {
    meshBevels(&meshing);
  } else {
    meshChain(&meshing, joint->chainRadii);
  }
  return meshing;
}

static dReal bearingOf(const nbJointFrames *posed, const Meshing *meshing, int side) {
  nbVec3 spoke = nbUnrotate(posed->frames[side].rotation, nbSub(meshing->points[side], meshing->centres[side]));
  nbVec3 axis = posed->joint->axes[side][side], zero = nbTangent(axis);
  return nbAtan2(nbDot(spoke, nbCross(axis, zero)), nbDot(spoke, zero));
}

/* Also gives how far the contact has gone round each wheel since the tally. Measuring that, not the wheel's own turn,
 * keeps a planet gear right while it is carried round its sun. */
static dReal slipOf(const nbJointFrames *posed, const Meshing *meshing, dReal turns[2]) {
  const Transmission *joint = (const Transmission *)posed->joint;
  dReal slip = joint->slip;
  for (int side = 0; side < 2; side++) {
    nbVec3 spoke = nbSub(meshing->points[side], meshing->centres[side]);
    turns[side] = joint->counting ? nbWrapAngle(bearingOf(posed, meshing, side) - joint->bearings[side]) : 0;
    slip += (side ? turns[side] : -turns[side]) * nbDot(nbCross(meshing->axes[side], spoke), meshing->direction);
  }
  return slip;
}

static void tally(nbPersistentJoint *persistent, dReal dt, bool exact) {
  (void)dt, (void)exact;
  Transmission *joint = (Transmission *)persistent;
  nbJointFrames posed = nbPresentFrames(&joint->linkage);
  Meshing meshing = meshingOf(&posed);
  dReal turns[2];
  joint->slip = slipOf(&posed, &meshing, turns);
  joint->counting = true;
  for (int side = 0; side < 2; side++) {
    joint->phases[side] += turns[side];
    joint->bearings[side] = bearingOf(&posed, &meshing, side);
  }
}

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  Meshing meshing = meshingOf(&posed);
  dReal turns[2], slip = slipOf(&posed, &meshing, turns), play = ((const Transmission *)joint)->backlash;
  nbRow row = nbSlidingRow(nbSub(meshing.points[0], frame1->position), nbSub(meshing.points[1], frame2->position),
                           meshing.direction, slip);
  const nbJointState *state = &posed.joint->persistent.state;
  return (int)(nbAddStop(&(nbFreedom){.low = -play, .high = play, .stopErp = state->erp, .stopCfm = state->cfm}, row,
                         rows) -
               rows);
}

/* After a change of geometry the teeth mesh where they now are. */
static void restart(nbLinkage *linkage) {
  Transmission *joint = (Transmission *)linkage;
  if (joint) {
    joint->counting = false;
    joint->slip = 0;
    nbJointChanged(&linkage->persistent);
  }
}

/* Each wheel stays where it was in its own body, or in the world if it was given before there were bodies. */
static void refit(nbPersistentJoint *persistent, const nbFrame *before) {
  (void)before;
  nbLinkage *joint = (nbLinkage *)persistent;
  bool inWorld = joint->givenInWorld;
  for (int side = 0; inWorld && side < 2; side++) {
    nbPlaceAnchor(joint, 1U << side, persistent->state.anchors[side]);
    nbPlaceAxis(joint, side, joint->axes[side][side]);
  }
  restart(joint);
}

static const nbLinkageClass transmission = {
    .base = {dJointTypeTransmission, "transmission", sizeof(Transmission), buildRows, refit, tally},
    .secondOwns = 2,
    .axes = {{1, 0, 0}, {1, 0, 0}},
    .keepsSoftness = true};

dJointID dJointCreateTransmission(dWorldID world, dJointGroupID group) {
  Transmission *joint = nbCreateLinkage(__func__, world, group, &transmission);
  if (joint) {
    joint->ratio = 1;
  }
  return (dJointID)joint;
}

/* For getters: after an error, a record of zeros. */
static const Transmission *readRecord(const char *function, dJointID id) {
  static const Transmission none;
  const Transmission *joint = nbLinkageAs(function, id, &transmission);
  return joint ? joint : &none;
}

void dJointSetTransmissionMode(dJointID joint, int mode) {
  Transmission *record = nbLinkageAs(__func__, joint, &transmission);
  if (record && nbCheckRange(__func__, "mode", (float)mode, dTransmissionParallelAxes, dTransmissionChainDrive)) {
    record->mode = mode;
    restart(&record->linkage);
  }
}

void dJointSetTransmissionRatio(dJointID joint, dReal ratio) {
  Transmission *record = nbLinkageAs(__func__, joint, &transmission);
  if (record && nbCheckRange(__func__, "ratio", ratio, 1e-6F, 1e6F)) {
    record->ratio = ratio;
    nbJointChanged(&record->linkage.persistent);
  }
}

void dJointSetTransmissionBacklash(dJointID joint, dReal backlash) {
  Transmission *record = nbLinkageAs(__func__, joint, &transmission);
  if (record && nbCheckSize(__func__, "backlash", backlash)) {
    record->backlash = backlash;
    nbJointChanged(&record->linkage.persistent);
  }
}

int dJointGetTransmissionMode(dJointID joint) { return readRecord(__func__, joint)->mode; }
dReal dJointGetTransmissionRatio(dJointID joint) { return readRecord(__func__, joint)->ratio; }
dReal dJointGetTransmissionBacklash(dJointID joint) { return readRecord(__func__, joint)->backlash; }
dReal dJointGetTransmissionAngle1(dJointID joint) { return (dReal)readRecord(__func__, joint)->phases[0]; }
dReal dJointGetTransmissionAngle2(dJointID joint) { return (dReal)readRecord(__func__, joint)->phases[1]; }

void dJointSetTransmissionAnchor1(dJointID joint, dReal x, dReal y, dReal z) {
  restart(nbSetAnchor(__func__, joint, &transmission, nbFirstSide, nbVec(x, y, z)));
}

void dJointSetTransmissionAnchor2(dJointID joint, dReal x, dReal y, dReal z) {
  restart(nbSetAnchor(__func__, joint, &transmission, nbSecondSide, nbVec(x, y, z)));
}

void dJointSetTransmissionAxis1(dJointID joint, dReal x, dReal y, dReal z) {
  restart(nbSetAxis(__func__, joint, &transmission, 0, nbVec(x, y, z)));
}

void dJointSetTransmissionAxis2(dJointID joint, dReal x, dReal y, dReal z) {
  restart(nbSetAxis(__func__, joint, &transmission, 1, nbVec(x, y, z)));
}

void dJointSetTransmissionAxis(dJointID joint, dReal x, dReal y, dReal z) {
  if (nbSetAxis(__func__, joint, &transmission, 0, nbVec(x, y, z))) {
    restart(nbSetAxis(__func__, joint, &transmission, 1, nbVec(x, y, z)));
  }
}

void dJointGetTransmissionAnchor1(dJointID joint, dVector3 result) {
  nbGetAnchor(__func__, joint, &transmission, 0, result);
}
void dJointGetTransmissionAnchor2(dJointID joint, dVector3 result) {
  nbGetAnchor(__func__, joint, &transmission, 1, result);
}
void dJointGetTransmissionAxis(dJointID joint, dVector3 result) {
  nbGetAxis(__func__, joint, &transmission, 0, result);
}
void dJointGetTransmissionAxis1(dJointID joint, dVector3 result) {
  nbGetAxis(__func__, joint, &transmission, 0, result);
}
void dJointGetTransmissionAxis2(dJointID joint, dVector3 result) {
  nbGetAxis(__func__, joint, &transmission, 1, result);
}

static void setRadius(const char *function, dJointID id, int side, dReal radius) {
  Transmission *joint = nbLinkageAs(function, id, &transmission);
  if (joint && nbCheckSize(function, "radius", radius)) {
    joint->chainRadii[side] = radius;
    restart(&joint->linkage);
  }
}

/* Writes the wheel's point of contact, and returns its radius there. */
static dReal readWheel(const char *function, dJointID id, int side, dReal *point) {
  const Transmission *joint = nbLinkageAs(function, id, &transmission);
  if (!joint || !nbCheckGiven(function, "result", point)) {
    return 0;
  }
  nbJointFrames posed = nbPresentFrames(&joint->linkage);
  Meshing meshing = meshingOf(&posed);
  nbVecTo(point, meshing.points[side]);
  return joint->mode == dTransmissionChainDrive ? joint->chainRadii[side]
                                                : nbLength(nbSub(meshing.points[side], meshing.centres[side]));
}

void dJointSetTransmissionRadius1(dJointID joint, dReal radius) { setRadius(__func__, joint, 0, radius); }
void dJointSetTransmissionRadius2(dJointID joint, dReal radius) { setRadius(__func__, joint, 1, radius); }
dReal dJointGetTransmissionRadius1(dJointID joint) { return readWheel(__func__, joint, 0, (dVector3){0}); }
dReal dJointGetTransmissionRadius2(dJointID joint) { return readWheel(__func__, joint, 1, (dVector3){0}); }
void dJointGetTransmissionContactPoint1(dJointID joint, dVector3 result) { readWheel(__func__, joint, 0, result); }
void dJointGetTransmissionContactPoint2(dJointID joint, dVector3 result) { readWheel(__func__, joint, 1, result); }

void dJointSetTransmissionParam(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &transmission, parameter, value);
}

dReal dJointGetTransmissionParam(dJointID joint, int parameter) {
  return nbGetParameter(__func__, joint, &transmission, parameter);
}
