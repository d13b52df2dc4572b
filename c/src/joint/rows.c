#include "joint/rows.h"

#include "math/trig.h"

static const nbVec3 worldAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

nbVec3 nbMiddleOf(const nbStance *stance) {
  nbBody *const *bodies = stance->joint->lasting.joint.bodies;
  if (!bodies[0] || !bodies[1]) {
    return stance->frames[!bodies[0]].position;
  }
  return nbScale(nbAdd(stance->frames[0].position, stance->frames[1].position), 0.5F);
}

static nbVec3 armOf(const nbStance *stance, int side) {
  return nbRotate(stance->frames[side].rotation, stance->joint->lasting.state.anchors[side]);
}

/* From anchor 2 to anchor 1. The centres are subtracted first, which is exact for neighbours far from the origin. */
static nbVec3 anchorOffset(const nbStance *stance, nbVec3 arm1, nbVec3 arm2) {
  return nbAdd(nbSub(stance->frames[0].position, stance->frames[1].position), nbSub(arm1, arm2));
}

/* The turn of body 1 away from the rest pose, in its own frame, by the shorter way. */
static nbQuat strayRotation(const nbStance *stance) {
  nbQuat turn = nbQuatMul(stance->joint->rest, nbConjugate(nbRelativeRotation(stance)));
  return turn.w < 0 ? (nbQuat){-turn.w, -turn.x, -turn.y, -turn.z} : turn;
}

nbRow nbMeasureTwist(const nbStance *stance, int axis) {
  nbQuat turn = strayRotation(stance);
  return nbTurningRow(nbAxisAt(stance, axis, 0),
                      2 * nbAtan2(nbDot(nbVec(turn.x, turn.y, turn.z), stance->joint->axes[axis][0]), turn.w));
}

nbRow nbMeasureSlide(const nbStance *stance, int axis, nbVec3 point) {
  nbVec3 direction = nbAxisAt(stance, axis, 0);
  return nbSlidingRowAt(stance, point, direction,
                        nbDot(direction, anchorOffset(stance, armOf(stance, 0), armOf(stance, 1))));
}

static dReal angleAbout(nbVec3 axis, nbVec3 from, nbVec3 to) {
  return nbAtan2(nbDot(axis, nbCross(from, to)), nbDot(from, to) - nbDot(axis, from) * nbDot(axis, to));
}

/* Each body remembers where the other's axis was at rest, and the angle is how far that has moved. */
nbRow nbMeasureCross(const nbStance *stance, int first, int second, int side) {
  nbVec3 a = nbAxisAt(stance, first, 0), b = nbAxisAt(stance, second, 1);
  return side == 0 ? nbTurningRow(a, angleAbout(a, b, nbAxisAt(stance, second, 0)))
                   : nbTurningRow(b, angleAbout(b, nbAxisAt(stance, first, 1), a));
}

nbRow *nbLockRow(const nbStance *stance, nbRow row, nbRow *rows) {
  const nbLinkage *joint = stance->joint;
  const nbSolverSettings *world = &joint->lasting.joint.world->solver;
  row.kind = nbRowLock;
  row.erp = joint->ownsErp ? joint->lasting.state.erp : world->erp;
  row.cfm = joint->ownsCfm ? joint->lasting.state.cfm : world->cfm;
  *rows = row;
  return rows + 1;
}

nbRow *nbLockAnchors(const nbStance *stance, const nbVec3 *directions, nbRow *rows) {
  nbVec3 arm1 = armOf(stance, 0), arm2 = armOf(stance, 1), offset = anchorOffset(stance, arm1, arm2);
  directions = directions ? directions : worldAxes;
  for (int i = 0; i < 3; i++) {
    rows = nbLockRow(stance, nbSlidingRow(arm1, arm2, directions[i], nbDot(offset, directions[i])), rows);
  }
  return rows;
}

static void findAcross(const nbStance *stance, int axis, nbVec3 along, nbVec3 across[2]) {
  across[0] = nbRotate(stance->frames[0].rotation, nbTangent(stance->joint->axes[axis][0]));
  across[1] = nbCross(along, across[0]);
}

nbRow *nbLockToLine(const nbStance *stance, int axis, nbVec3 point, nbRow *rows) {
  nbVec3 across[2], offset = anchorOffset(stance, armOf(stance, 0), armOf(stance, 1));
  findAcross(stance, axis, nbAxisAt(stance, axis, 0), across);
  for (int i = 0; i < 2; i++) {
    rows = nbLockRow(stance, nbSlidingRowAt(stance, point, across[i], nbDot(offset, across[i])), rows);
  }
  return rows;
}

nbRow *nbLockAxis(const nbStance *stance, int axis, nbRow *rows) {
  nbVec3 across[2], along = nbAxisAt(stance, axis, 0), tilt = nbCross(nbAxisAt(stance, axis, 1), along);
  findAcross(stance, axis, along, across);
  for (int i = 0; i < 2; i++) {
    rows = nbLockRow(stance, nbTurningRow(across[i], nbDot(tilt, across[i])), rows);
  }
  return rows;
}

nbRow *nbLockRotation(const nbStance *stance, nbRow *rows) {
  nbQuat turn = strayRotation(stance);
  nbVec3 error = nbRotate(stance->frames[0].rotation, nbVec(2 * turn.x, 2 * turn.y, 2 * turn.z));
  for (int i = 0; i < 3; i++) {
    rows = nbLockRow(stance, nbTurningRow(worldAxes[i], nbDot(error, worldAxes[i])), rows);
  }
  return rows;
}

nbRow *nbLockCross(const nbStance *stance, dReal cosine, nbRow *rows) {
  nbVec3 a = nbAxisAt(stance, 0, 0), b = nbAxisAt(stance, 1, 1), across = nbCross(a, b);
  dReal error =
      nbSqrt(nbMax(1 - cosine * cosine, 0)) * nbDot(a, b) - cosine * nbLength(across); // The sine of the excess.
  return nbLockRow(stance, nbTurningRow(nbNormalizeOr(across, nbTangent(a)), error), rows);
}

nbRow *nbAddStop(const nbFreedom *freedom, nbRow row, nbRow *rows) {
  dReal aboveLow = row.error - freedom->low, belowHigh = freedom->high - row.error;
  row.kind = freedom->low == freedom->high ? nbRowLock : nbRowStop;
  row.error = aboveLow;
  if (row.kind == nbRowStop && belowHigh < aboveLow) {
    row = (nbRow){.kind = nbRowStop,
                  .linear = nbNegate(row.linear),
                  .angular1 = nbNegate(row.angular1),
                  .angular2 = nbNegate(row.angular2),
                  .error = belowHigh};
  }
  row.erp = freedom->stopErp;
  row.cfm = freedom->stopCfm;
  row.bounce = row.kind == nbRowStop ? freedom->bounce : 0;
  *rows = row;
  return rows + 1;
}

/* The freedom without the stops that cannot act. An angle wraps before it gets to a stop at pi or beyond. */
static nbFreedom activeStops(const nbLinkage *joint, int index) {
  const nbLinkageClass *type = nbClassOf(joint);
  nbFreedom freedom = joint->freedoms[index];
  dReal farthest = type->turning >> index & 1 ? NB_PI - 1e-5F : NB_INFINITY;
  bool acts = freedom.low <= freedom.high && !(type->stopless >> index & 1);
  freedom.low = acts && nbAbs(freedom.low) < farthest ? freedom.low : -NB_INFINITY;
  freedom.high = acts && nbAbs(freedom.high) < farthest ? freedom.high : NB_INFINITY;
  return freedom;
}

nbRow *nbAddFreedoms(const nbStance *stance, int count, nbRow *rows) {
  const nbLinkageClass *type = nbClassOf(stance->joint);
  nbRow later[6], *next = later;
  for (int i = 0; i < count; i++) {
    nbFreedom freedom = activeStops(stance->joint, i);
    bool hasLow = nbIsFinite(freedom.low), hasHigh = nbIsFinite(freedom.high);
    if (!hasLow && !hasHigh && freedom.maxForce == 0) {
      continue;
    }
    nbRow row = type->measure(stance, i);
    if (hasLow && hasHigh && (type->turning >> i & 1)) { // An overshoot past pi is still beyond the same stop.
      dReal middle = (freedom.low + freedom.high) / 2;
      row.error = nbAbs(row.error - middle) > NB_PI ? middle + nbWrapAngle(row.error - middle) : row.error;
    }
    if (freedom.low == freedom.high) {
      rows = nbAddStop(&freedom, row, rows);
      continue;
    }
    if (freedom.maxForce > 0) {
      // An endless speed is ODE's idiom for a constant force.
      *next++ = (nbRow){.kind = nbRowDrive,
                        .linear = row.linear,
                        .angular1 = row.angular1,
                        .angular2 = row.angular2,
                        .velocity = nbClamp(freedom.velocity, -1e6F, 1e6F),
                        .cfm = freedom.cfm,
                        .limit = freedom.maxForce};
    }
    if (hasLow || hasHigh) {
      next = nbAddStop(&freedom, row, next); // After the motor, so that an iterative solver lets the stop win.
    }
  }
  for (const nbRow *row = later; row < next; row++) {
    *rows++ = *row;
  }
  return rows;
}
