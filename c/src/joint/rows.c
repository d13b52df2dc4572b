#include "joint/rows.h"

#include "joint/turns.h"
#include "math/precise.h"
#include "math/trig.h"

#include <nestbox/joint.h>

static const nbVec3 worldAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

nbVec3 nbMiddleOf(const nbJointFrames *posed) {
  nbBody *const *bodies = posed->joint->persistent.joint.bodies;
  if (!bodies[0] || !bodies[1]) {
    return posed->frames[!bodies[0]].position;
  }
  return nbScale(nbAdd(posed->frames[0].position, posed->frames[1].position), 0.5F);
}

/* From anchor 2 to anchor 1. In double, since far from the origin it is the small sum of large parts. */
static nbVec3 anchorOffset(const nbJointFrames *posed, nbVec3 arm1, nbVec3 arm2) {
  return nbRounded(
      nbPreciseAdd(nbDifference(posed->frames[0].position, posed->frames[1].position), nbDifference(arm1, arm2)));
}

/* The turn of body 1 away from the rest pose, in its own frame, by the shorter way. */
static nbQuat strayRotation(const nbJointFrames *posed) {
  nbQuat turn = nbQuatMul(posed->joint->rest, nbConjugate(nbRelativeRotation(posed)));
  return turn.w < 0 ? (nbQuat){-turn.w, -turn.x, -turn.y, -turn.z} : turn;
}

nbRow nbMeasureTwist(const nbJointFrames *posed, int axis) {
  nbQuat turn = strayRotation(posed);
  return nbTurningRow(nbAxisAt(posed, axis, 0),
                      2 * nbAtan2(nbDot(nbVec(turn.x, turn.y, turn.z), posed->joint->axes[axis][0]), turn.w));
}

nbRow nbMeasureSlide(const nbJointFrames *posed, int axis, nbVec3 point) {
  nbVec3 direction = nbAxisAt(posed, axis, 0);
  return nbSlidingRowAt(posed, point, direction,
                        nbDot(direction, anchorOffset(posed, nbArmAt(posed, 0), nbArmAt(posed, 1))));
}

static dReal angleAbout(nbVec3 axis, nbVec3 from, nbVec3 to) {
  return nbAtan2(nbDot(axis, nbCross(from, to)), nbDot(from, to) - nbDot(axis, from) * nbDot(axis, to));
}

/* Each body remembers where the other's axis was at rest, and the angle is how far that has moved. */
nbRow nbMeasureCross(const nbJointFrames *posed, int first, int second, int side) {
  nbVec3 a = nbAxisAt(posed, first, 0), b = nbAxisAt(posed, second, 1);
  return side == 0 ? nbTurningRow(a, angleAbout(a, b, nbAxisAt(posed, second, 0)))
                   : nbTurningRow(b, angleAbout(b, nbAxisAt(posed, first, 1), a));
}

nbRow *nbLockRow(const nbJointFrames *posed, nbRow row, nbRow *rows) {
  const nbLinkage *joint = posed->joint;
  const nbSolverSettings *world = &joint->persistent.joint.world->solver;
  row.kind = nbRowLock;
  row.erp = joint->ownsErp ? joint->persistent.state.erp : world->erp;
  row.cfm = joint->ownsCfm ? joint->persistent.state.cfm : world->cfm;
  *rows = row;
  return rows + 1;
}

nbRow *nbLockAnchors(const nbJointFrames *posed, const nbVec3 *directions, nbRow *rows) {
  nbVec3 arm1 = nbArmAt(posed, 0), arm2 = nbArmAt(posed, 1), offset = anchorOffset(posed, arm1, arm2);
  directions = directions ? directions : worldAxes;
  for (int i = 0; i < 3; i++) {
    rows = nbLockRow(posed, nbSlidingRow(arm1, arm2, directions[i], nbDot(offset, directions[i])), rows);
  }
  return rows;
}

static void findAcross(const nbJointFrames *posed, int axis, nbVec3 along, nbVec3 across[2]) {
  across[0] = nbRotate(posed->frames[0].rotation, nbTangent(posed->joint->axes[axis][0]));
  across[1] = nbCross(along, across[0]);
}

nbRow *nbLockToLine(const nbJointFrames *posed, int axis, nbVec3 point, nbRow *rows) {
  nbVec3 across[2], offset = anchorOffset(posed, nbArmAt(posed, 0), nbArmAt(posed, 1));
  findAcross(posed, axis, nbAxisAt(posed, axis, 0), across);
  for (int i = 0; i < 2; i++) {
    rows = nbLockRow(posed, nbSlidingRowAt(posed, point, across[i], nbDot(offset, across[i])), rows);
  }
  return rows;
}

nbRow *nbLockAxis(const nbJointFrames *posed, int axis, nbRow *rows) {
  nbVec3 across[2], along = nbAxisAt(posed, axis, 0), tilt = nbCross(nbAxisAt(posed, axis, 1), along);
  findAcross(posed, axis, along, across);
  for (int i = 0; i < 2; i++) {
    rows = nbLockRow(posed, nbTurningRow(across[i], nbDot(tilt, across[i])), rows);
  }
  return rows;
}

nbRow *nbLockRotation(const nbJointFrames *posed, nbRow *rows) {
  nbQuat turn = strayRotation(posed);
  nbVec3 error = nbRotate(posed->frames[0].rotation, nbVec(2 * turn.x, 2 * turn.y, 2 * turn.z));
  for (int i = 0; i < 3; i++) {
    rows = nbLockRow(posed, nbTurningRow(worldAxes[i], nbDot(error, worldAxes[i])), rows);
  }
  return rows;
}

nbRow *nbLockCross(const nbJointFrames *posed, dReal cosine, nbRow *rows) {
  nbVec3 a = nbAxisAt(posed, 0, 0), b = nbAxisAt(posed, 1, 1), across = nbCross(a, b);
  dReal error =
      nbSqrt(nbMax(1 - cosine * cosine, 0)) * nbDot(a, b) - cosine * nbLength(across); // The sine of the excess.
  return nbLockRow(posed, nbTurningRow(nbNormalizeOr(across, nbTangent(a)), error), rows);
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

nbFreedom nbActiveStops(const nbLinkage *joint, int index) {
  const nbLinkageClass *type = nbClassOf(joint);
  nbFreedom freedom = joint->freedoms[index];
  bool wraps = (type->turning >> index & 1) && !freedom.countsTurns;
  dReal farthest = wraps ? NB_PI - 1e-5F : NB_INFINITY;
  bool acts = freedom.low <= freedom.high && !(type->stopless >> index & 1);
  freedom.low = acts && nbAbs(freedom.low) < farthest ? freedom.low : -NB_INFINITY;
  freedom.high = acts && nbAbs(freedom.high) < farthest ? freedom.high : NB_INFINITY;
  return freedom;
}

dReal nbAngleAtOdeStops(const nbFreedom *stops, dReal angle) {
  if (!nbIsFinite(stops->low) || !nbIsFinite(stops->high)) {
    return angle;
  }
  dReal middle = (stops->low + stops->high) / 2;
  return nbAbs(angle - middle) > NB_PI ? middle + nbWrapAngle(angle - middle) : angle;
}

nbRow *nbAddFreedoms(const nbJointFrames *posed, int count, nbRow *rows) {
  const nbLinkageClass *type = nbClassOf(posed->joint);
  nbRow later[6], *next = later;
  for (int i = 0; i < count; i++) {
    nbFreedom freedom = nbActiveStops(posed->joint, i);
    bool hasLow = nbIsFinite(freedom.low), hasHigh = nbIsFinite(freedom.high);
    if (!hasLow && !hasHigh && freedom.maxForce == 0) {
      continue;
    }
    nbRow row = type->measure(posed, i);
    if (type->turning >> i & 1) {
      row.error =
          freedom.countsTurns ? nbAngleAtLimits(posed->joint, i, row.error) : nbAngleAtOdeStops(&freedom, row.error);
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

void nbJointGetError(dJointID joint, dReal *distance, dReal *angle) {
  const nbLinkage *linkage = nbAnyLinkage(__func__, joint);
  if (!linkage || !nbCheckGiven(__func__, "distance", distance) || !nbCheckGiven(__func__, "angle", angle)) {
    return;
  }
  *distance = *angle = 0;
  if (!joint->bodies[0] && !joint->bodies[1]) {
    return;
  }
  // The joint's own locks are the rows before those of its freedoms.
  const nbJointFrames posed = nbPresentFrames(linkage);
  nbRow rows[nbMaxJointRows];
  int ofFreedoms = nbFinishRows(&posed, rows, rows);
  int locks = joint->type->buildRows(linkage, &posed.frames[0], &posed.frames[1], rows) - ofFreedoms;
  for (int i = 0; i < locks; i++) {
    dReal *sum = nbLengthSquared(rows[i].linear) > 0 ? distance : angle;
    *sum += rows[i].kind == nbRowLock ? rows[i].error * rows[i].error : 0;
  }
  *distance = nbSqrt(*distance);
  *angle = nbSqrt(*angle);
}
