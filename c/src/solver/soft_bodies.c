/* The bodies' side of the soft step: packing them, moving them, and writing them back. */
#include "base/team.h"
#include "solver/flight.h"
#include "solver/soft_state.h"

/* Under this turn in a step, in radians, a body that only has contacts is turned once, with no gyroscopic term. */
static const dReal slowTurn = 0.02F;

static int batchesOf(int count) { return (count + nbLanes - 1) / nbLanes; }

/* A batch of bodies from 1 on, or from a list. The last body fills the lanes that are left. */
NB_INLINE void pickBatch(const nbSoft *soft, const int *list, int batch, int *index, nbMotion **motions) {
  for (int lane = 0; lane < nbLanes; lane++) {
    int at = nbLanes * batch + lane;
    index[lane] = list ? list[nbMinInt(at, soft->turningCount - 1)] : nbMinInt(at + 1, soft->problem.bodyCount - 1);
    motions[lane] = soft->problem.bodies[index[lane]];
  }
}

NB_INLINE void spread(nbWide3 a, nbWide *each) {
  nbWide4 vectors = nbTranspose(a.x, a.y, a.z, nbSplat(0));
  memcpy(each, &vectors, sizeof vectors);
}

static void loadBatches(void *argument, int begin, int end) {
  nbSoft *soft = argument;
  nbWide gravity = nbWiden(soft->problem.settings.gravity), zero = nbSplat(0);
  for (int batch = begin; batch < end; batch++) {
    int index[nbLanes];
    nbMotion *motions[nbLanes];
    pickBatch(soft, NULL, batch, index, motions);
    nbWideMatrix axes = nbWideMatrixOf(
        nbWideQuatMul(nbGatherQuaternions(motions, quaternion), nbGatherQuaternions(motions, principal)));
    nbWide4 k = nbGatherMotions(motions, inverseMoments);
    nbWide3 scale = {nbWideSqrt(k.x), nbWideSqrt(k.y), nbWideSqrt(k.z)};
    nbWide3 spin = nbWideTransposeTimes(&axes, nbXyz(nbGatherMotions(motions, spin)));
    nbWide3 torque = nbWideTransposeTimes(&axes, nbXyz(nbGatherMotions(motions, torque)));
    nbWide x[nbLanes], y[nbLanes], z[nbLanes], spins[nbLanes], kicks[nbLanes];
    spread(nbWideScale(axes.x, scale.x), x);
    spread(nbWideScale(axes.y, scale.y), y);
    spread(nbWideScale(axes.z, scale.z), z);
    spread((nbWide3){spin.x / scale.x, spin.y / scale.y, spin.z / scale.z}, spins);
    spread(nbWideMul(torque, scale), kicks);
    for (int lane = 0; lane < nbLanes; lane++) {
      const nbMotion *motion = motions[lane];
      nbWide velocity = nbShuffle(nbLoad(motion->velocity), nbLoad(motion->inverseMoments), 0, 1, 2, 7);
      nbWide gain = nbLoad(motion->force) * motion->inverseMass + (motion->flags & nbMotionWeightless ? zero : gravity);
      soft->starts[index[lane]] = (nbVelocity){velocity, spins[lane]};
      soft->bodies[index[lane]] =
          (nbSolverBody){{velocity + gain * soft->h, spins[lane] + kicks[lane] * soft->h}, zero, zero};
      soft->bases[index[lane]] = (nbBasis){x[lane], y[lane], z[lane]};
      soft->rotations[index[lane]] = nbLoad(motion->quaternion);
    }
  }
}

/* Joints need their bodies' rotations at every sub-step, and so does a fast spin that wobbles. */
static bool listTurning(nbSoft *soft) {
  const nbProblem *problem = &soft->problem;
  bool *jointed = nbScratchArray(soft->scratch, bool, problem->bodyCount);
  int *tumbling = nbScratchArray(soft->scratch, int, problem->bodyCount), tumblingCount = 0;
  soft->turning = nbScratchArray(soft->scratch, int, problem->bodyCount);
  if (nbScratchFailed(soft->scratch)) {
    return false;
  }
  memset(jointed, 0, (size_t)problem->bodyCount * sizeof *jointed);
  for (int i = 0; i < problem->jointCount; i++) {
    jointed[problem->joints[i].ends.index[0]] = jointed[problem->joints[i].ends.index[1]] = true;
  }
  dReal slow = slowTurn / problem->dt;
  for (int i = 1; i < problem->bodyCount; i++) {
    const nbMotion *motion = problem->bodies[i];
    if (nbTumbles(motion) && (jointed[i] || nbLengthSquared(nbVecFrom(motion->spin)) > slow * slow)) {
      tumbling[tumblingCount++] = i;
    } else if (jointed[i]) {
      soft->turning[soft->turningCount++] = i;
    }
  }
  memcpy(soft->turning + soft->turningCount, tumbling, (size_t)tumblingCount * sizeof *tumbling);
  soft->turningCount += tumblingCount;
  return true;
}

bool nbLoadBodies(nbSoft *soft) {
  int count = soft->problem.bodyCount;
  soft->bodies = nbScratchArray(soft->scratch, nbSolverBody, count + nbMaxInt(soft->balls.count, soft->contacts.count));
  soft->starts = nbScratchArray(soft->scratch, nbVelocity, count + soft->balls.count);
  soft->bases = nbScratchArray(soft->scratch, nbBasis, count);
  soft->rotations = nbScratchArray(soft->scratch, nbWide, count);
  if (nbScratchFailed(soft->scratch)) {
    return false;
  }
  memset(soft->bodies, 0, sizeof *soft->bodies);
  memset(soft->starts, 0, sizeof *soft->starts);
  memset(soft->bases, 0, sizeof *soft->bases);
  soft->rotations[0] = (nbWide){1, 0, 0, 0};
  nbParallelFor(loadBatches, soft, batchesOf(count - 1), 32);
  return listTurning(soft);
}

/* What a sub-step did to a velocity is its forces plus all the accumulated impulses. That is just what the next one
 * must start with, so no constraint needs visiting to warm start it. */
static void carry(void *argument, int begin, int end) {
  nbSoft *soft = argument;
  for (int i = begin + 1; i <= end; i++) {
    nbSolverBody *body = &soft->bodies[i];
    nbVelocity before = soft->starts[i];
    soft->starts[i] = body->now;
    body->now.velocity += body->now.velocity - before.velocity;
    body->now.spin += body->now.spin - before.spin;
  }
}

void nbCarryImpulses(nbSoft *soft) { nbParallelFor(carry, soft, soft->problem.bodyCount - 1, 512); }

static void shift(void *argument, int begin, int end) {
  nbSoft *soft = argument;
  nbWide h = nbSplat(soft->h);
  for (nbSolverBody *body = soft->bodies + begin + 1; body <= soft->bodies + end; body++) {
    body->shift += body->now.velocity * h;
    body->turn += body->now.spin * h;
  }
}

NB_INLINE nbWideQuat gatherRotations(const nbSoft *soft, const int *index) {
  const nbWide *q = soft->rotations;
  return nbWideQuatFrom(q[index[0]], q[index[1]], q[index[2]], q[index[3]]);
}

static void turnBatches(void *argument, int begin, int end) {
  nbSoft *soft = argument;
  for (int batch = begin; batch < end; batch++) {
    int index[nbLanes];
    nbMotion *motions[nbLanes];
    pickBatch(soft, soft->turning, batch, index, motions);
    nbWideMatrix basis = nbGatherBases(soft->bases, index);
    nbWide3 before = nbWideTimes(&basis, nbXyz(nbGather(soft->bodies, index, now.spin))), spin = before;
    nbWideQuat q = gatherRotations(soft, index);
    nbTurnFreely(motions, &q, &spin, soft->h);
    q = nbWideRenormalize(q);
    nbWide4 rotations = nbTranspose(q.w, q.x, q.y, q.z);
    soft->rotations[index[0]] = rotations.x;
    soft->rotations[index[1]] = rotations.y;
    soft->rotations[index[2]] = rotations.z;
    soft->rotations[index[3]] = rotations.w;
    if (!nbTumbles(motions[nbLanes - 1])) { // Those that do are last in the list.
      continue;
    }
    // The wobble is no impulse, so it also goes into the start of the sub-step, and is not carried over.
    nbWide4 k = nbGatherMotions(motions, inverseMoments);
    nbWide3 change = nbWideTransposeTimes(&basis, nbWideSub(spin, before));
    nbWide changes[nbLanes];
    spread((nbWide3){change.x / k.x, change.y / k.y, change.z / k.z}, changes);
    for (int lane = 0; lane < nbMinInt(nbLanes, soft->turningCount - nbLanes * batch); lane++) {
      soft->bodies[index[lane]].now.spin += changes[lane];
      soft->starts[index[lane]].spin += changes[lane];
    }
  }
}

void nbMoveBodies(nbSoft *soft) {
  nbParallelFor(shift, soft, soft->problem.bodyCount - 1, 512);
  nbParallelFor(turnBatches, soft, batchesOf(soft->turningCount), 16);
}

static void storeBatches(void *argument, int begin, int end) {
  nbSoft *soft = argument;
  for (int batch = begin; batch < end; batch++) {
    int index[nbLanes];
    nbMotion *motions[nbLanes];
    nbWide shifts[nbLanes], velocities[nbLanes];
    pickBatch(soft, NULL, batch, index, motions);
    for (int lane = 0; lane < nbLanes; lane++) {
      shifts[lane] = soft->bodies[index[lane]].shift;
      velocities[lane] = soft->bodies[index[lane]].now.velocity;
    }
    nbWideMatrix basis = nbGatherBases(soft->bases, index);
    nbWideQuat turn = nbWideQuatOfTurn(nbWideTimes(&basis, nbXyz(nbGather(soft->bodies, index, turn))));
    nbLandMotions(motions, shifts, velocities, nbWideQuatMul(turn, gatherRotations(soft, index)),
                  nbWideTimes(&basis, nbXyz(nbGather(soft->bodies, index, now.spin))));
  }
}

void nbStoreBodies(nbSoft *soft) {
  for (int i = 0; i < soft->turningCount; i++) {
    soft->bodies[soft->turning[i]].turn = nbSplat(0); // Its rotation already includes it.
  }
  nbParallelFor(storeBatches, soft, batchesOf(soft->problem.bodyCount - 1), 32);
}
