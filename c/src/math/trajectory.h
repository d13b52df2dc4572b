/* The way that a body goes in a short time. */
#pragma once

#include "math/wide_rotation.h"

/* The centre follows a parabola. The body turns about an axis in the world, and also about one of its own, which
 * together is how a spinning top moves. */
typedef struct nbTrajectory {
  nbVec3 position, velocity, acceleration;
  nbQuat rotation;
  nbVec3 spin, spinRate; /* In the world's axes. */
  nbVec3 ownSpin;        /* In the body's. */
} nbTrajectory;

static inline nbVec3 nbPositionAlong(const nbTrajectory *path, dReal time) {
  return nbAddScaled(path->position, nbAddScaled(path->velocity, path->acceleration, time / 2), time);
}

static inline nbQuat nbRotationAlong(const nbTrajectory *path, dReal time) {
  nbVec3 outer = nbScale(nbAddScaled(path->spin, path->spinRate, time / 2), time), own = nbScale(path->ownSpin, time);
  if (nbIsZero(outer) && nbIsZero(own)) {
    return path->rotation;
  }
  nbWideQuat turns = nbWideQuatOfTurn((nbWide3){{outer.x, own.x}, {outer.y, own.y}, {outer.z, own.z}});
  return nbQuatMul(nbQuatInLane(turns, 0), nbQuatMul(path->rotation, nbQuatInLane(turns, 1)));
}

static inline nbPose nbPoseAlong(const nbTrajectory *path, dReal time) {
  return nbPoseFromQuat(nbPositionAlong(path, time), nbRotationAlong(path, time));
}

/* The rest of the way, from `time` on. */
static inline nbTrajectory nbTrajectoryFrom(const nbTrajectory *path, dReal time) {
  nbTrajectory rest = *path;
  rest.position = nbPositionAlong(path, time);
  rest.rotation = nbRotationAlong(path, time);
  rest.velocity = nbAddScaled(path->velocity, path->acceleration, time);
  rest.spin = nbAddScaled(path->spin, path->spinRate, time);
  return rest;
}
