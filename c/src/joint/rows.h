/* The pieces from which joints build their rows. Each `nbLock` and `nbAdd` function writes at `rows` and returns the
 * place after what it wrote. Directions across an axis are fixed in body 1, so that a force which is carried over to
 * the next step still points the same way. */
#pragma once

#include "joint/linkage.h"

static inline nbJointFrames nbJointFramesOf(const void *joint, const nbFrame *frame1, const nbFrame *frame2) {
  return (nbJointFrames){joint, {*frame1, *frame2}};
}

/* The relative velocity along a direction, of the points at these arms from each body's centre. */
static inline nbRow nbSlidingRow(nbVec3 arm1, nbVec3 arm2, nbVec3 direction, dReal error) {
  return (nbRow){
      .linear = direction, .angular1 = nbCross(arm1, direction), .angular2 = nbCross(direction, arm2), .error = error};
}

/* The same, where both bodies pass through one point of the world. */
static inline nbRow nbSlidingRowAt(const nbJointFrames *posed, nbVec3 point, nbVec3 direction, dReal error) {
  return nbSlidingRow(nbSub(point, posed->frames[0].position), nbSub(point, posed->frames[1].position), direction,
                      error);
}

static inline nbRow nbTurningRow(nbVec3 axis, dReal error) {
  return (nbRow){.angular1 = axis, .angular2 = nbNegate(axis), .error = error};
}

/* Midway between the bodies, or the centre of the only one. A force there turns them least. */
nbVec3 nbMiddleOf(const nbJointFrames *posed);

/* ---- Measures of freedoms ---- */

/* How far body 1 has turned about an axis of its own, from the rest pose. */
nbRow nbMeasureTwist(const nbJointFrames *posed, int axis);

/* How far anchor 1 is from anchor 2 along an axis of body 1, with the force acting at `point`. */
nbRow nbMeasureSlide(const nbJointFrames *posed, int axis, nbVec3 point);

/* The two angles of a cross with the axis `first` in body 1 and `second` in body 2. */
nbRow nbMeasureCross(const nbJointFrames *posed, int first, int second, int side);

/* ---- Locks ---- */

/* Makes the row a lock with the joint's ERP and CFM. */
nbRow *nbLockRow(const nbJointFrames *posed, nbRow row, nbRow *rows);

/* The anchors coincide: three rows, along the world's axes or along `directions` if that is not NULL. */
nbRow *nbLockAnchors(const nbJointFrames *posed, const nbVec3 *directions, nbRow *rows);

/* Anchor 2 stays on the line through anchor 1 along an axis of body 1: two rows, whose forces act at `point`. */
nbRow *nbLockToLine(const nbJointFrames *posed, int axis, nbVec3 point, nbRow *rows);

/* An axis is the same in both bodies: two rows. */
nbRow *nbLockAxis(const nbJointFrames *posed, int axis, nbRow *rows);

/* The bodies keep the rest rotation: three rows. */
nbRow *nbLockRotation(const nbJointFrames *posed, nbRow *rows);

/* Axis 0 of body 1 and axis 1 of body 2 keep the angle that has this cosine: one row. */
nbRow *nbLockCross(const nbJointFrames *posed, dReal cosine, nbRow *rows);

/* ---- Motors and stops ---- */

/* The freedom without the stops that cannot act. ODE's angle wraps before it gets to a stop at pi or beyond. */
nbFreedom nbActiveStops(const nbLinkage *joint, int index);

/* An angle as ODE's stops see it: between two of them, an overshoot past pi is still beyond the same one. */
dReal nbAngleAtOdeStops(const nbFreedom *stops, dReal angle);

/* Keeps the row's position from `freedom->low` to `freedom->high`, of which at least one is finite. */
nbRow *nbAddStop(const nbFreedom *freedom, nbRow row, nbRow *rows);

/* The motors and stops of the first `count` freedoms. */
nbRow *nbAddFreedoms(const nbJointFrames *posed, int count, nbRow *rows);

/* Adds those of all the type's freedoms after the locks, and returns the count of rows from `start`. */
static inline int nbFinishRows(const nbJointFrames *posed, const nbRow *start, nbRow *rows) {
  return (int)(nbAddFreedoms(posed, nbClassOf(posed->joint)->freedoms, rows) - start);
}
