/* Moving bodies on which no constraint acts, four at a time. The soft step uses the same pieces between impulses. */
#pragma once

#include "math/wide_rotation.h"
#include "solver/motion.h"

/* Moves bodies through `dt` along the exact parabola, keeping angular momentum. They may be kinematic. */
void nbFly(nbMotion **bodies, int count, nbVec3 gravity, dReal dt);

/* One four-wide field of four motions, a lane for each. */
#define nbGatherMotions(motions, field)                                                                                \
  nbTranspose(nbLoad((motions)[0]->field), nbLoad((motions)[1]->field), nbLoad((motions)[2]->field),                   \
              nbLoad((motions)[3]->field))

#define nbGatherQuaternions(motions, field)                                                                            \
  nbWideQuatFrom(nbLoad((motions)[0]->field), nbLoad((motions)[1]->field), nbLoad((motions)[2]->field),                \
                 nbLoad((motions)[3]->field))

static inline bool nbTumbles(const nbMotion *motion) {
  return (motion->flags & nbMotionAnisotropic) && (motion->flags & nbMotionGyroscopic);
}

/* Turns bodies for `dt` with no torque. The spin of one that tumbles changes so that its angular momentum does not. */
void nbTurnFreely(nbMotion *const *motions, nbWideQuat *rotation, nbWide3 *spin, dReal dt);

/* Writes the end of a step. `shifts` and `velocities` hold a vector for each body. A body whose numbers are not all
 * finite keeps its pose, loses its velocity and is marked as failed. A motion may be given more than once. */
void nbLandMotions(nbMotion *const *motions, const nbWide *shifts, const nbWide *velocities, nbWideQuat rotation,
                   nbWide3 spin);
