/* Poses as the user gives them, shared by bodies, geoms and offsets. */
#pragma once

#include "body/body.h"
#include "geom/geom.h"

/* A change to the position, the rotation or neither of a pose. */
typedef struct nbMove {
  bool valid, turns;
  nbVec3 position;
  nbQuat rotation; /* A unit quaternion. */
} nbMove;

/* Each validates its input, and reports a fault as `function`. */
nbMove nbMoveTo(const char *function, dReal x, dReal y, dReal z);
nbMove nbTurnToMatrix(const char *function, const dReal *matrix);
nbMove nbTurnToQuaternion(const char *function, const dReal *quaternion);

static inline void nbApplyMove(nbPose *pose, nbMove move) {
  if (move.turns) {
    nbMatrixFromQuat(pose->rotation, move.rotation);
  } else {
    nbVecTo(pose->position, move.position);
  }
}

/* Moves a body whose geoms are all unlocked. */
void nbMoveBody(nbBody *body, nbMove move);
