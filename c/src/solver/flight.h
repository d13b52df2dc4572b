/* Moving bodies on which no constraint acts, four at a time. The solvers use the same pieces between impulses. */
#pragma once

#include "math/trajectory.h"
#include "solver/motion.h"

/* Moves bodies through `dt` along the exact parabola, keeping angular momentum. They may be kinematic. */
void nbFly(nbMotion **bodies, int count, nbVec3 gravity, dReal dt);

/* Moves bodies through `time` with no force at all. */
void nbCoast(nbMotion **bodies, int count, dReal time);

/* Shifts and turns a body at once. Its spin turns with it, which keeps its energy. */
void nbDisplaceBy(nbMotion *motion, nbVec3 shift, nbQuat turn);

/* A body whose new velocities are not finite is stopped, and marked as failed. */
void nbSetVelocities(nbMotion *motion, nbVec3 velocity, nbVec3 spin);

/* How a body would turn, from its present rotation, if it had this spin and no torque. Its position is left at zero. */
nbTrajectory nbTurningTrajectory(const nbMotion *motion, nbVec3 spin);

/* One four-wide field of four motions, a lane for each. */
#define nbGatherMotions(motions, field)                                                                                \
  nbTranspose(nbLoad((motions)[0]->field), nbLoad((motions)[1]->field), nbLoad((motions)[2]->field),                   \
              nbLoad((motions)[3]->field))

#define nbGatherQuaternions(motions, field)                                                                            \
  nbWideQuatFrom(nbLoad((motions)[0]->field), nbLoad((motions)[1]->field), nbLoad((motions)[2]->field),                \
                 nbLoad((motions)[3]->field))

/* Cuts each spin to its body's limit. */
NB_INLINE nbWide3 nbLimitSpins(nbMotion *const *motions, nbWide3 spin) {
  if (!((motions[0]->flags | motions[1]->flags | motions[2]->flags | motions[3]->flags) & nbMotionSpinLimited)) {
    return spin;
  }
  nbWide most = {motions[0]->maxSpin, motions[1]->maxSpin, motions[2]->maxSpin, motions[3]->maxSpin};
  nbWide rate = nbWideSqrt(nbWideDot(spin, spin));
  return nbWideScale(spin, nbSelect(rate > most, most / rate, nbSplat(1)));
}

/* Turns bodies for `dt` with no torque. The spin of one that tumbles changes so that its angular momentum does not. */
void nbTurnFreely(nbMotion *const *motions, nbWideQuat *rotation, nbWide3 *spin, dReal dt);

/* Writes the end of a step. `shifts` and `velocities` hold a vector for each body. A body whose numbers are not all
 * finite keeps its pose, loses its velocity and is marked as failed. A motion may be given more than once. */
void nbLandMotions(nbMotion *const *motions, const nbWide *shifts, const nbWide *velocities, nbWideQuat rotation,
                   nbWide3 spin);
