/* dWorldStep: from an island's rows to a complementarity problem, and from its solution to new poses. */
#include "solver/exact.h"

#include "base/sort.h"
#include "math/precise.h"
#include "math/trig.h"
#include "solver/impact.h"
#include "solver/lcp.h"

#include <nestbox/joint.h>

/* ---- Bodies ---- */

/* ODE's implicit gyroscopic step, in principal axes: (I - dt [L]x) w' = L, here divided through by I. */
static nbVec3 precess(nbVec3 spin, nbVec3 inverseMoments, dReal dt) {
  nbPrecise w = nbPreciseFrom(spin), k = nbPreciseScale(nbPreciseFrom(inverseMoments), dt);
  nbPrecise l = {w.x / inverseMoments.x, w.y / inverseMoments.y, w.z / inverseMoments.z};
  nbPrecise x = {1, -k.y * l.z, k.z * l.y}, y = {k.x * l.z, 1, -k.z * l.x}, z = {-k.x * l.y, k.y * l.x, 1};
  nbPrecise yz = nbPreciseCross(y, z);
  nbPrecise solution = {nbPreciseDot(w, yz), nbPreciseDot(w, nbPreciseCross(z, x)),
                        nbPreciseDot(w, nbPreciseCross(x, y))};
  return nbRounded(nbPreciseScale(solution, 1 / nbPreciseDot(x, yz)));
}

static void put(double *to, nbPrecise value) {
  to[0] = value.x;
  to[1] = value.y;
  to[2] = value.z;
}

/* The six velocities that the body would have after the step if nothing held it. */
static void findFreeVelocities(const nbMotion *motion, nbVec3 gravity, dReal dt, double *velocities) {
  nbQuat frame = nbPrincipalFrame(motion);
  nbVec3 spin = nbVecFrom(motion->spin), inverseMoments = nbVecFrom(motion->inverseMoments);
  nbVec3 change = nbScale(nbMulEach(nbUnrotate(frame, nbVecFrom(motion->torque)), inverseMoments), dt);
  if (nbTumbles(motion)) {
    nbVec3 local = nbUnrotate(frame, spin);
    change = nbAdd(change, nbSub(precess(local, inverseMoments, dt), local));
  }
  put(velocities, nbPreciseAdd(nbPreciseFrom(nbVecFrom(motion->velocity)),
                               nbPreciseScale(nbPreciseFrom(nbAcceleration(motion, gravity)), dt)));
  put(velocities + 3, nbPreciseAdd(nbPreciseFrom(spin), nbPreciseFrom(nbRotate(frame, change))));
}

/* Of the spin, the part that finite rotation mode turns exactly; the rest takes one Euler step. */
static nbQuat turned(const nbMotion *motion, nbVec3 spin, dReal dt) {
  nbQuat rotation = nbQuatFrom(motion->quaternion);
  if (motion->flags & nbMotionFiniteRotation) {
    nbVec3 axis = nbLengthSquared(motion->finiteAxis) > 0 ? motion->finiteAxis : nbNormalizeOr(spin, nbVec(1, 0, 0));
    dReal rate = nbDot(spin, axis);
    rotation = nbQuatMul(nbQuatAbout(axis, rate * dt), rotation);
    spin = nbAddScaled(spin, axis, -rate);
  }
  nbVec3 half = nbScale(spin, dt / 2);
  return nbQuatNormalize(nbQuatMul((nbQuat){1, half.x, half.y, half.z}, rotation));
}

static void move(nbMotion *motion, const double *velocities, dReal dt) {
  nbVec3 velocity = nbRounded((nbPrecise){velocities[0], velocities[1], velocities[2]});
  nbVec3 spin = nbRounded((nbPrecise){velocities[3], velocities[4], velocities[5]});
  dReal rate = nbLength(spin);
  spin = rate > motion->maxSpin ? nbScale(spin, motion->maxSpin / rate) : spin;
  nbVec3 before = nbPosition(&motion->pose), shift = nbAddScaled(nbVecFrom(motion->residual), velocity, dt);
  nbVec3 position = nbAdd(before, shift);
  if (!(motion->flags & nbMotionFailed) && nbVecIsFinite(position) && nbIsFinite(nbLengthSquared(nbScale(spin, dt)))) {
    nbQuat rotation = nbLengthSquared(spin) > 0 ? turned(motion, spin, dt) : nbQuatFrom(motion->quaternion);
    nbQuatTo(motion->quaternion, rotation);
    motion->pose = nbPoseFromQuat(position, rotation);
    nbVecTo(motion->residual, nbSub(shift, nbSub(position, before)));
  } else {
    velocity = spin = nbVec(0, 0, 0);
    motion->flags |= nbMotionFailed;
  }
  nbVecTo(motion->velocity, velocity);
  nbVecTo(motion->spin, spin);
}

void nbIntegrateExact(nbMotion *motion, nbVec3 gravity, dReal dt) {
  double velocities[6];
  findFreeVelocities(motion, gravity, dt, velocities);
  move(motion, velocities, dt);
}

/* ---- Rows ---- */

/* The rows of a joint, or of one point of a contact. */
typedef struct Block {
  const nbJointLink *joint;
  const nbContact *contact;
  int point, count;
  nbRow rows[nbMaxJointRows];
  int places[nbMaxJointRows]; /* Of each among the problem's rows, or -1 for a stop that is not reached. */
} Block;

typedef struct Island {
  const nbProblem *problem;
  nbArray(Block) blocks;
  nbLcp lcp;
} Island;

static const nbEnds *endsOf(const Block *block) { return block->joint ? &block->joint->ends : &block->contact->ends; }

static bool acts(const Block *block, const nbRow *row) {
  return block->contact || row->kind != nbRowStop || row->error <= 0;
}

/* Keeps the block only while the island is within the limit, but counts its rows anyway. */
static void addBlock(Island *island, nbScratch *scratch, const Block *block) {
  for (int i = 0; i < block->count; i++) {
    island->lcp.count += acts(block, &block->rows[i]);
  }
  if (island->lcp.count <= nbMaxExactRows && nbRoomForOne(scratch, island->blocks)) {
    island->blocks.items[island->blocks.count++] = *block;
  }
}

static dReal errorOf(const Block *block) {
  dReal worst = 0;
  for (const nbRow *row = block->rows; row < block->rows + block->count; row++) {
    dReal error = row->kind == nbRowLock ? nbAbs(row->error) : (row->kind == nbRowStop ? -row->error : 0);
    worst = nbMax(worst, nbIsZero(row->linear) ? error : error / block->joint->scale);
  }
  return worst;
}

static void gatherBlocks(Island *island, nbScratch *scratch) {
  const nbProblem *problem = island->problem;
  for (nbJointLink *joint = problem->joints; joint < problem->joints + problem->jointCount; joint++) {
    nbFrame first = nbFrameOf(joint->ends.motion[0]), second = nbFrameOf(joint->ends.motion[1]);
    Block block = {.joint = joint};
    block.count = joint->buildRows(joint->joint, &first, &second, block.rows);
    joint->strain.error = errorOf(&block);
    addBlock(island, scratch, &block);
  }
  for (int i = 0; i < problem->contactCount; i++) {
    for (int point = 0; point < problem->contacts[i].count; point++) {
      Block block = {.contact = &problem->contacts[i], .point = point};
      block.count = nbContactRows(&problem->settings, block.contact, point, block.rows);
      addBlock(island, scratch, &block);
    }
  }
}

/* Of one end, with the velocities that it has at the start of the step. */
static double presentSpeed(const double *jacobian, const nbMotion *motion) {
  double speed = 0;
  for (int i = 0; motion && i < 3; i++) {
    speed += jacobian[i] * motion->velocity[i] + jacobian[3 + i] * motion->spin[i];
  }
  return speed;
}

/* The acceleration with which outside forces close a row. */
static dReal pullOn(const nbProblem *problem, const nbEnds *ends, const nbRow *row) {
  nbVec3 gravity = problem->settings.gravity;
  return nbDot(row->linear, nbSub(nbAcceleration(ends->motion[1], gravity), nbAcceleration(ends->motion[0], gravity)));
}

/* Joints bounce by ODE's rule alone. The built-in pass has the quick stepper's threshold as well. */
static bool bounces(const nbProblem *problem, const Block *block, const nbRow *row, double closing) {
  if (!(row->bounce > 0 && row->bounceSpeed >= 0 && closing > row->bounceSpeed)) {
    return false;
  }
  const nbContact *contact = block->contact;
  return !contact || contact->isJoint ||
         closing > nbSlowestImpact(pullOn(problem, &contact->ends, row), contact->scale, problem->dt);
}

/* The speed at which a stop must part from across a `gap`, to have the energy that a bounce at the touch would leave.
 * Falling through the gap adds 2 pull gap to the square of the speed, and rising again takes that off. */
static dReal reboundSpeed(dReal bounce, dReal closing, dReal gap, dReal pull) {
  dReal fall = 2 * pull * gap, squared = bounce * bounce * nbMax(closing * closing + fall, 0) - fall;
  return nbMin(nbSqrt(nbMax(squared, 0)), nbMax(bounce, 1) * closing);
}

/* A contact across a gap may close it, or bounces from where it is if it would. The integrator's velocities are those
 * of half a step before and after, so half a step's pull converts them to the present moment and back. */
static double speedAcrossGap(const nbProblem *problem, const Block *block, const nbRow *row, dReal closing) {
  dReal dt = problem->dt, pull = pullOn(problem, endsOf(block), row);
  bool arrives = (closing + pull * dt) * dt > row->error;
  dReal rebound = arrives && bounces(problem, block, row, closing)
                      ? reboundSpeed(row->bounce, closing + pull * dt / 2, row->error, pull)
                      : 0;
  return row->velocity + (rebound > 0 ? rebound - pull * dt / 2 : -row->error / dt);
}

/* Two hinges on one door disagree by a rounding error. With no CFM, they would fight over that with any force. */
static dReal errorBeyondRounding(const Block *block, const nbRow *row) {
  dReal rounding = block->joint && row->kind == nbRowLock && row->cfm == 0
                       ? 4e-7F * (nbIsZero(row->linear) ? 1 : block->joint->scale)
                       : 0;
  return row->error - nbClamp(row->error, -rounding, rounding);
}

static double targetOf(const nbProblem *problem, const Block *block, const nbRow *row, double speed) {
  if (row->kind == nbRowDrive) {
    return row->velocity;
  }
  double target = row->velocity - (double)row->erp * errorBeyondRounding(block, row) / problem->dt,
         closing = row->velocity - speed;
  if (row->kind == nbRowLock) {
    return target;
  }
  if (row->error > 0) {
    return speedAcrossGap(problem, block, row, (dReal)closing);
  }
  if (block->contact && target > problem->settings.maxCorrectingSpeed) {
    target = problem->settings.maxCorrectingSpeed;
  }
  double rebound = row->velocity + row->bounce * closing;
  return bounces(problem, block, row, closing) && rebound > target ? rebound : target;
}

/* In double, so that the matrix is symmetric to the last bit that a redundant row depends on. */
static void findResponse(const nbMotion *motion, const double *jacobian, double *response) {
  nbPose frame = nbPoseFromQuat(nbVec(0, 0, 0), nbPrincipalFrame(motion));
  nbPrecise turn = {0, 0, 0}, torque = {jacobian[3], jacobian[4], jacobian[5]};
  for (int i = 0; i < 3; i++) {
    nbPrecise axis = nbPreciseFrom(nbAxis(&frame, i));
    turn = nbPreciseAdd(turn, nbPreciseScale(axis, nbPreciseDot(axis, torque) * motion->inverseMoments[i]));
    response[i] = jacobian[i] * motion->inverseMass;
  }
  put(response + 3, turn);
}

static nbLcpRow convertRow(const nbProblem *problem, const Block *block, const nbRow *row) {
  const nbEnds *ends = endsOf(block);
  nbLcpRow result = {.bodies = {ends->index[0], ends->index[1]}};
  double speed = 0, fixedSpeed = 0, mobility = 0;
  for (int side = 0; side < 2; side++) {
    put(result.jacobian[side], nbPreciseFrom(side ? nbNegate(row->linear) : row->linear));
    put(result.jacobian[side] + 3, nbPreciseFrom(side ? row->angular2 : row->angular1));
    double own = presentSpeed(result.jacobian[side], ends->motion[side]);
    speed += own;
    if (ends->index[side] == 0) {
      fixedSpeed += own;
      continue;
    }
    findResponse(problem->bodies[ends->index[side]], result.jacobian[side], result.response[side]);
    for (int i = 0; i < 6; i++) {
      mobility += result.jacobian[side][i] * result.response[side][i];
    }
  }
  result.target = targetOf(problem, block, row, speed) - fixedSpeed;
  result.softness =
      (double)row->cfm / problem->dt + 1e-11 * mobility; // Even with no CFM, redundant rows share the load.
  if (mobility > 0) {
    result.high = row->kind == nbRowDrive ? (double)row->limit * problem->dt : NB_INFINITY;
    result.low = row->kind == nbRowStop ? 0 : -result.high;
  }
  return result;
}

/* Blocks go in the order of their later body, which keeps the factor of a chain or a stack to a narrow band. */
static void convertRows(Island *island, nbSortItem *order) {
  int count = island->blocks.count, place = 0;
  for (int i = 0; i < count; i++) {
    const nbEnds *ends = endsOf(&island->blocks.items[i]);
    order[i] = (nbSortItem){(uint64_t)nbMaxInt(ends->index[0], ends->index[1]), (uint64_t)i};
  }
  nbSort(order, order + count, count);
  for (int i = 0; i < count; i++) {
    Block *block = &island->blocks.items[order[i].value];
    for (int k = 0; k < block->count; k++) {
      block->places[k] = acts(block, &block->rows[k]) ? place++ : -1;
      if (block->places[k] >= 0) {
        island->lcp.rows[block->places[k]] = convertRow(island->problem, block, &block->rows[k]);
      }
    }
  }
}

/* As in ODE, a friction limit is a share of the normal force that the contact has without friction. */
static bool openFrictionLimits(Island *island) {
  bool opened = false;
  for (int i = 0; i < island->blocks.count; i++) {
    const Block *block = &island->blocks.items[i];
    for (int k = 1; block->contact && k < block->count; k++) {
      nbLcpRow *row = &island->lcp.rows[block->places[k]];
      double extra = block->rows[k].share * island->lcp.rows[block->places[0]].impulse;
      if (extra > 0 && row->softness > 0) {
        row->high += extra;
        row->low -= extra;
        opened = true;
      }
    }
  }
  return opened;
}

static void reportBlock(const Island *island, const Block *block) {
  dReal impulses[nbMaxJointRows] = {0}, dt = island->problem->dt;
  for (int i = 0; i < block->count; i++) {
    dReal impulse = block->places[i] < 0 ? 0 : (dReal)island->lcp.rows[block->places[i]].impulse;
    impulses[i] = nbIsFinite(impulse / dt) ? impulse : 0;
  }
  if (block->contact) {
    for (int i = 0; i < block->count; i++) {
      nbAddContactImpulse(block->contact, block->point, &block->rows[i], impulses[i]);
    }
    nbContactPoint *point = &block->contact->manifold->points[block->point];
    point->normalForce = point->normalImpulse / dt;
    point->frictionForce = nbScale(point->frictionImpulse, 1 / dt);
    return;
  }
  for (int i = 0; i < block->count; i++) {
    block->joint->state->forces[i] = impulses[i] / dt;
    if (block->joint->report) {
      nbAddJointForce(block->joint->report, &block->rows[i], impulses[i] / dt);
    }
  }
}

static nbExactResult solveIsland(Island *island, nbScratch *scratch) {
  const nbProblem *problem = island->problem;
  nbLcp *lcp = &island->lcp;
  gatherBlocks(island, scratch);
  if (lcp->count > nbMaxExactRows) {
    return nbExactTooLarge;
  }
  nbSortItem *order = nbScratchArray(scratch, nbSortItem, 2 * island->blocks.count);
  lcp->rows = nbScratchArray(scratch, nbLcpRow, lcp->count);
  lcp->velocities = nbScratchTake(scratch, (size_t)problem->bodyCount, sizeof lcp->velocities[0]);
  nbPrepareLcp(lcp, scratch);
  if (nbScratchFailed(scratch)) {
    return nbExactNoMemory;
  }
  memset(lcp->velocities[0], 0, sizeof lcp->velocities[0]);
  for (int i = 1; i < problem->bodyCount; i++) {
    findFreeVelocities(problem->bodies[i], problem->settings.gravity, problem->dt, lcp->velocities[i]);
  }
  convertRows(island, order);
  nbSolveLcp(lcp);
  if (openFrictionLimits(island)) {
    nbSolveLcp(lcp);
  }
  for (int i = 0; i < island->blocks.count; i++) {
    reportBlock(island, &island->blocks.items[i]);
  }
  for (int i = 1; i < problem->bodyCount; i++) {
    move(problem->bodies[i], lcp->velocities[i], problem->dt);
  }
  return nbExactSolved;
}

nbExactResult nbSolveExact(const nbProblem *problem, int *rows) {
  Island island = {.problem = problem};
  nbScratch *scratch = nbBorrowScratch(problem->context);
  nbExactResult result = scratch ? solveIsland(&island, scratch) : nbExactNoMemory;
  if (scratch) {
    nbReturnScratch(scratch);
  }
  *rows = island.lcp.count;
  return result;
}
