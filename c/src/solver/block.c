#include "solver/block.h"

static nbFrame frameAt(const nbSoft *soft, const nbEnds *ends, int side, dReal elapsed) {
  const nbMotion *motion = ends->motion[side];
  nbFrame frame = nbFrameOf(motion);
  int index = ends->index[side];
  nbWide q = soft->rotations[index];
  if (index) {
    return (nbFrame){nbAdd(frame.position, nbNarrow(soft->bodies[index].shift)), {q[0], q[1], q[2], q[3]}};
  }
  if (motion) {
    nbWide angle = nbLoad(motion->spin) * elapsed;
    nbWideQuat turn = nbWideQuatOfTurn((nbWide3){nbSplat(angle[0]), nbSplat(angle[1]), nbSplat(angle[2])});
    frame.position = nbAddScaled(frame.position, nbVecFrom(motion->velocity), elapsed);
    frame.rotation = nbQuatMul((nbQuat){turn.w[0], turn.x[0], turn.y[0], turn.z[0]}, frame.rotation);
  }
  return frame;
}

int nbBuildBlockRows(const nbSoft *soft, const nbBlock *block, dReal elapsed, nbRow *rows) {
  if (block->contact) {
    return nbContactRows(&soft->problem.settings, block->contact, block->point, rows);
  }
  nbFrame one = frameAt(soft, block->ends, 0, elapsed), two = frameAt(soft, block->ends, 1, elapsed);
  return block->joint->buildRows(block->joint->joint, &one, &two, rows);
}

void nbSetJacobian(const nbSoft *soft, const nbEnds *ends, const nbRow *from, nbBlockRow *row) {
  row->linear = nbWiden(from->linear);
  row->angular1 = nbScaleAngular(&soft->bases[ends->index[0]], nbWiden(from->angular1));
  row->angular2 = nbScaleAngular(&soft->bases[ends->index[1]], nbWiden(from->angular2));
  row->error = from->error;
  row->drift = 0;
  for (int side = 0; side < 2; side++) {
    const nbMotion *motion = ends->motion[side];
    if (motion && !ends->index[side]) {
      row->drift += (side ? -1 : 1) * nbDot(from->linear, nbVecFrom(motion->velocity)) +
                    nbDot(side ? from->angular2 : from->angular1, nbVecFrom(motion->spin));
    }
  }
  row->target = from->velocity - row->drift;
}

/* In double, since a small body on a long arm makes the locks' matrix nearly singular. */
static double couple(const nbBlockRow *a, const nbBlockRow *b, double inverseMass) {
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    sum += inverseMass * a->linear[i] * b->linear[i] + (double)a->angular1[i] * b->angular1[i] +
           (double)a->angular2[i] * b->angular2[i];
  }
  return sum;
}

/* A lock that repeats others gets no mass, and so no impulse. */
static void factorise(nbLocks *locks, const nbBlockRow *rows, double inverseMass) {
  for (int i = 0; i < locks->count; i++) {
    const nbBlockRow *row = &rows[locks->rows[i]];
    double scaled[nbMaxLocks], whole = couple(row, row, inverseMass), left = whole;
    for (int j = 0; j < i; j++) {
      scaled[j] = couple(row, &rows[locks->rows[j]], inverseMass);
      for (int k = 0; k < j; k++) {
        scaled[j] -= scaled[k] * locks->factor[j][k];
      }
      locks->factor[i][j] = scaled[j] * locks->factor[j][j];
      left -= scaled[j] * locks->factor[i][j];
    }
    locks->factor[i][i] = left > 1e-10 * whole ? 1 / left : 0;
  }
}

static void solveFactored(const nbLocks *locks, int count, double *x) {
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < i; k++) {
      x[i] -= locks->factor[i][k] * x[k];
    }
  }
  for (int i = count - 1; i >= 0; i--) {
    x[i] *= locks->factor[i][i];
    for (int k = i + 1; k < count; k++) {
      x[i] -= locks->factor[k][i] * x[k];
    }
  }
}

static const nbSoftness *builtInFor(const nbSoft *soft, const nbBlock *block) {
  return block->joint ? &soft->joint : (block->ends->index[1] ? &soft->dynamicContact : &soft->staticContact);
}

/* ERP and CFM describe a spring and a damper at the user's timestep. This is the same pair at the sub-step. */
static void setSoftness(const nbSoft *soft, const nbSoftness *builtIn, const nbRow *from, nbBlockRow *row) {
  if (!row->sprung) {
    row->rate = builtIn->rate;
    row->keep = row->kind == nbRowDrive ? 1 : builtIn->keep;
    return;
  }
  dReal erp = row->kind == nbRowDrive ? 0 : nbMin(from->erp, 1), part = erp / soft->problem.substeps;
  row->rate = part / (part + 1 - erp) * soft->inverseH;
  row->keep = 1 / (1 + from->cfm * soft->inverseH / (part + 1 - erp) * row->mass);
}

static void setMasses(const nbSoft *soft, nbBlock *block, const nbRow *from) {
  nbLocks *locks = block->locks;
  int lockCount = locks ? locks->count : 0;
  double inverseMass = nbInverseMassOf(block->ends);
  if (locks) {
    factorise(locks, block->rows, inverseMass);
  }
  for (int i = 0; i < block->count; i++) {
    nbBlockRow *row = &block->rows[i];
    if (!locks || !(locks->mask >> i & 1)) {
      double whole = couple(row, row, inverseMass), left = whole, shared[nbMaxLocks], x[nbMaxLocks];
      for (int k = 0; k < lockCount; k++) {
        x[k] = shared[k] = couple(row, &block->rows[locks->rows[k]], inverseMass);
      }
      solveFactored(locks, lockCount, x);
      for (int k = 0; k < lockCount; k++) {
        locks->coupling[i][k] = (dReal)-x[k];
        left -= shared[k] * x[k];
      }
      row->mass = left > 1e-9 * whole && left > 1e-30 ? (dReal)(1 / left) : 0;
    }
    if (i > 0 && row[-1].round) { // One mass for both makes a slide's friction oppose the slide.
      row->mass = row[-1].mass = nbMin(row->mass, row[-1].mass);
      setSoftness(soft, builtInFor(soft, block), &from[i - 1], row - 1);
    }
    setSoftness(soft, builtInFor(soft, block), &from[i], row);
  }
}

bool nbStartBlock(const nbSoft *soft, nbBlock *block, const nbRow *rows, bool springs, nbScratch *scratch) {
  block->rows = nbScratchArray(scratch, nbBlockRow, block->count);
  nbLocks *locks = block->locks = block->joint ? nbScratchArray(scratch, nbLocks, 1) : NULL;
  if (nbScratchFailed(scratch)) {
    return false;
  }
  if (locks) {
    locks->count = 0;
    locks->mask = 0;
  }
  dReal inverseMass = nbInverseMassOf(block->ends);
  for (int i = 0; i < block->count; i++) {
    const nbRow *from = &rows[i];
    nbBlockRow *row = &block->rows[i];
    *row = (nbBlockRow){.kind = from->kind,
                        .round = from->round && i + 1 < block->count,
                        .limit = nbMin(from->limit * soft->h, 1e30F),
                        .share = from->share};
    nbSetJacobian(soft, block->ends, from, row);
    // A contact must make the choice that the wide kernel made, from the bodies' masses alone.
    dReal yielding = block->joint ? (dReal)couple(row, row, inverseMass) : inverseMass;
    row->sprung = springs && (from->kind == nbRowDrive
                                  ? from->cfm > nbRigidCfm
                                  : nbIsSprung(soft, builtInFor(soft, block), from->erp, from->cfm, yielding));
    if (locks && from->kind == nbRowLock && !row->sprung && locks->count < nbMaxLocks) {
      locks->rows[locks->count++] = i;
      locks->mask |= 1U << i;
    }
    block->bounces |= from->kind == nbRowStop && from->bounce > 0;
  }
  setMasses(soft, block, rows);
  return true;
}

NB_INLINE dReal setImpulse(nbBlock *block, int at, dReal impulse, nbVelocity *one, nbVelocity *two) {
  nbBlockRow *row = &block->rows[at];
  dReal change = impulse - row->impulse;
  if (change == 0) {
    return 0;
  }
  row->impulse = impulse;
  nbApplyRow(row, change, one, two);
  for (int k = 0; block->locks && k < block->locks->count; k++) {
    nbBlockRow *lock = &block->rows[block->locks->rows[k]];
    lock->impulse += change * block->locks->coupling[at][k];
    nbApplyRow(lock, change * block->locks->coupling[at][k], one, two);
  }
  return row->mass > 0 ? nbAbs(change) / row->mass : 0;
}

NB_INLINE dReal solveLocks(const nbSoftness *softness, nbBlock *block, nbVelocity *one, nbVelocity *two) {
  const nbLocks *locks = block->locks;
  int count = locks ? locks->count : 0;
  double x[nbMaxLocks];
  dReal largest = 0;
  for (int k = 0; k < count; k++) {
    const nbBlockRow *row = &block->rows[locks->rows[k]];
    x[k] = nbRowSpeed(row, one, two) + row->bias + (softness ? softness->rate * row->error : 0);
    largest = nbMax(largest, nbAbs((dReal)x[k]));
  }
  solveFactored(locks, count, x);
  for (int k = 0; k < count; k++) {
    nbBlockRow *row = &block->rows[locks->rows[k]];
    dReal change = softness ? softness->keep * (row->impulse - (dReal)x[k]) - row->impulse : (dReal)-x[k];
    row->impulse += change;
    nbApplyRow(row, change, one, two);
  }
  return largest;
}

NB_INLINE bool isRigidLock(const nbBlock *block, int at) { return block->locks && (block->locks->mask >> at & 1); }

NB_INLINE dReal wanted(const nbBlockRow *row, dReal bias, dReal keep, const nbVelocity *one, const nbVelocity *two) {
  return keep * (row->impulse - row->mass * (nbRowSpeed(row, one, two) + bias));
}

/* A spring is not made rigid: relaxing is one more round of the same equation. */
NB_INLINE dReal relaxed(const nbBlockRow *row, const nbVelocity *one, const nbVelocity *two) {
  return wanted(row, row->bias, row->sprung ? row->keep : 1, one, two);
}

NB_INLINE dReal limited(const nbBlockRow *row, dReal impulse, dReal limit) {
  return row->kind == nbRowStop ? nbMax(impulse, 0)
                                : (row->kind == nbRowDrive ? nbClamp(impulse, -limit, limit) : impulse);
}

dReal nbRelaxBlock(nbBlock *block, nbVelocity *one, nbVelocity *two) {
  dReal largest = solveLocks(NULL, block, one, two);
  for (int i = 0; i < block->count; i++) {
    const nbBlockRow *row = &block->rows[i];
    if (isRigidLock(block, i)) {
      continue;
    }
    dReal load = block->rows[0].impulse, impulse = relaxed(row, one, two);
    dReal limit = block->joint ? row->limit : (load > 0 ? row->limit + row->share * load : 0);
    if (row->round) {
      dReal second = relaxed(row + 1, one, two), length = nbSqrt(impulse * impulse + second * second);
      dReal scale = length > limit ? limit / length : 1;
      largest = nbMax(largest, setImpulse(block, i++, impulse * scale, one, two));
      impulse = second * scale;
    }
    largest = nbMax(largest, setImpulse(block, i, limited(row, impulse, limit), one, two));
  }
  return largest;
}

static void push(const nbSoft *soft, nbBlock *block, nbVelocity *one, nbVelocity *two) {
  for (int i = 0; i < block->count; i++) {
    block->rows[i].bias = -block->rows[i].target;
  }
  solveLocks(&soft->joint, block, one, two);
  for (int i = 0; i < (block->joint ? block->count : 1); i++) { // Friction waits for the relaxing pass.
    nbBlockRow *row = &block->rows[i];
    if (isRigidLock(block, i)) {
      continue;
    }
    dReal error = block->joint ? row->error : row->error + nbRowTravel(soft, block->ends, row);
    dReal extra = 0, keep = row->keep;
    if (row->kind == nbRowStop && error > 0) {
      row->bias += error * soft->inverseH;
      keep = row->sprung ? keep : 1;
    } else if (row->kind != nbRowDrive) {
      dReal fastest = row->sprung ? soft->problem.settings.maxCorrectingSpeed : soft->pushSpeed;
      *(row->sprung ? &row->bias : &extra) += block->joint ? row->rate * error : nbMax(row->rate * error, -fastest);
    }
    setImpulse(block, i, limited(row, wanted(row, row->bias + extra, keep, one, two), row->limit), one, two);
  }
}

static void relax(const nbSoft *soft, nbBlock *block, nbVelocity *one, nbVelocity *two) {
  nbRow rows[nbMaxJointRows];
  if (block->joint) {
    // The next sub-step must carry the impulses along the new rows, so the difference is written into this one's start.
    nbVelocity *start1 = &soft->starts[block->ends->index[0]], *start2 = &soft->starts[block->ends->index[1]];
    nbBuildBlockRows(soft, block, (soft->substep + 1) * soft->h, rows);
    for (int i = 0; i < block->count; i++) {
      nbBlockRow *row = &block->rows[i], before = *row;
      nbSetJacobian(soft, block->ends, &rows[i], row);
      row->bias += before.target - row->target;
      before.linear -= row->linear;
      before.angular1 -= row->angular1;
      before.angular2 -= row->angular2;
      nbApplyRow(&before, row->impulse, start1, start2);
    }
    setMasses(soft, block, rows);
  }
  nbRelaxBlock(block, one, two);
  for (int i = 0; i < block->count; i++) {
    block->rows[i].total += block->rows[i].impulse;
    if (block->joint && block->joint->report) {
      nbAddJointForce(block->joint->report, &rows[i], block->rows[i].impulse / soft->problem.dt);
    }
  }
}

static void warmStart(const nbSoft *soft, nbBlock *block, nbVelocity *one, nbVelocity *two) {
  nbVec3 shares[nbMaxManifoldPoints];
  dReal loads[nbMaxManifoldPoints];
  if (block->contact) {
    const nbManifold *manifold = block->contact->manifold;
    for (int i = 0; i < nbMaxManifoldPoints; i++) {
      loads[i] = manifold->points[i].force;
    }
    nbShareFriction(manifold, loads, manifold->friction, manifold->twist, shares);
  }
  for (int i = 0; i < block->count; i++) {
    nbBlockRow *row = &block->rows[i];
    dReal force = !block->contact ? block->joint->state->forces[i]
                                  : (i == 0 ? loads[block->point] : nbDot(shares[block->point], nbNarrow(row->linear)));
    row->impulse = limited(row, force * soft->h, block->contact ? NB_INFINITY : row->limit);
    nbApplyRow(row, row->impulse, one, two);
  }
}

static void store(const nbSoft *soft, const nbBlock *block) {
  dReal forces[nbMaxJointRows] = {0}, totals[nbMaxJointRows];
  for (int i = 0; i < block->count; i++) {
    dReal size = nbAbs(block->rows[i].impulse);
    forces[i] = size > 1e-16F && size < 1e30F ? block->rows[i].impulse * soft->inverseH : 0;
    totals[i] = block->rows[i].total;
  }
  if (!block->contact) {
    memcpy(block->joint->state->forces, forces, sizeof forces);
    return;
  }
  nbRow rows[nbMaxJointRows];
  nbManifold *manifold = block->contact->manifold;
  nbBuildBlockRows(soft, block, 0, rows);
  nbAddContactImpulses(block->contact, block->point, rows, totals, block->count);

  // Adding up the last forces in the same way gives the warm start.
  nbManifold last = *manifold;
  last.frictionImpulse = block->point ? manifold->friction : nbVec(0, 0, 0);
  last.twistImpulse = block->point ? manifold->twist : 0;
  nbAddContactImpulses(&(nbContact){.manifold = &last}, block->point, rows, forces, block->count);
  manifold->points[block->point].force = forces[0];
  manifold->friction = last.frictionImpulse;
  manifold->twist = last.twistImpulse;
}

static bool addBlock(nbSoft *soft, nbBlock block) {
  nbRow rows[nbMaxJointRows];
  block.count = nbBuildBlockRows(soft, &block, 0, rows);
  soft->blocks[soft->blockCount] = block;
  return nbStartBlock(soft, &soft->blocks[soft->blockCount++], rows, true, soft->scratch);
}

bool nbAllocateBlocks(nbSoft *soft, const int *joints, int jointCount, const int *contacts, int contactCount) {
  soft->blocks = nbScratchArray(soft->scratch, nbBlock, jointCount + nbMaxManifoldPoints * contactCount);
  bool added = soft->blocks != NULL;
  for (int i = 0; i < jointCount && added; i++) {
    const nbJointLink *link = &soft->problem.joints[joints[i]];
    added = addBlock(soft, (nbBlock){.ends = &link->ends, .joint = link});
  }
  for (int i = 0; i < contactCount; i++) {
    const nbContact *contact = &soft->problem.contacts[contacts[i]];
    for (int point = 0; point < contact->count && added; point++) {
      added = addBlock(soft, (nbBlock){.ends = &contact->ends, .contact = contact, .point = point});
    }
  }
  return added;
}

void nbPassBlocks(nbSoft *soft, nbPass pass) {
  for (nbBlock *block = soft->blocks; block < soft->blocks + soft->blockCount; block++) {
    const int *index = block->ends->index;
    nbVelocity one = *nbVelocityOf(soft, index[0]), two = *nbVelocityOf(soft, index[1]);
    if (pass == nbPassPush) {
      push(soft, block, &one, &two);
    } else if (pass == nbPassRelax) {
      relax(soft, block, &one, &two);
    } else if (pass == nbPassStore) {
      store(soft, block);
    } else if (soft->problem.settings.warmStarting) {
      warmStart(soft, block, &one, &two);
    }
    // Body 0 is left out, and the inverse mass kept, so that a NaN stays with the bodies that have it.
    for (int side = 0; side < 2; side++) {
      if (index[side]) {
        nbVelocity *body = nbVelocityOf(soft, index[side]), *solved = side ? &two : &one;
        *body = (nbVelocity){nbShuffle(solved->velocity, body->velocity, 0, 1, 2, 7), solved->spin};
      }
    }
  }
  memset(soft->starts, 0, sizeof *soft->starts);
}
