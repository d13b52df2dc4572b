/* The iterative solver's kernel for joints of any type, four at a time.
 *
 * A joint's rigid locks are made orthogonal to each other, by the method of Gram and Schmidt with mass as the measure,
 * and each of its other rows to all of those. An impulse along one row then changes the speed of no lock but its own,
 * so one pass over the rows solves the whole joint exactly. */
#include "base/team.h"
#include "solver/joint_batch.h"

/* ---- Rows ---- */

NB_INLINE void addScaled(Jacobian *sum, const Jacobian *a, nbWide scale) {
  sum->linear = nbWideAddScaled(sum->linear, a->linear, scale);
  sum->angular1 = nbWideAddScaled(sum->angular1, a->angular1, scale);
  sum->angular2 = nbWideAddScaled(sum->angular2, a->angular2, scale);
}

/* The speed that a unit impulse along `b` gives to `a`. */
NB_INLINE nbWide couplingOf(const Jacobian *a, const Jacobian *b, nbWide inverseMass) {
  return inverseMass * nbWideDot(a->linear, b->linear) + nbWideDot(a->angular1, b->angular1) +
         nbWideDot(a->angular2, b->angular2);
}

/* The kernels are compiled twice: for any batch, and with these as constants for one of pivots alone. */
typedef struct Shape {
  int lockCount, rowCount;
  bool hasOthers;
} Shape;

static const Shape allPivots = {3, 3, false};

NB_INLINE int locksBefore(Shape shape, int row) { return nbMinInt(row, shape.lockCount); }
NB_INLINE nbWide *projectionsOf(const Batch *batch, Shape shape, int row) {
  return batch->projections + row * shape.lockCount;
}

NB_INLINE void orthogonalise(Batch *batch, Shape shape, int at, Row row, nbWide inverseMass) {
  nbWide whole = couplingOf(&row.jacobian, &row.jacobian, inverseMass), *projections = projectionsOf(batch, shape, at);
  for (int k = 0; k < locksBefore(shape, at); k++) {
    const Row *lock = &batch->rows[k];
    nbWide projection = projections[k] = couplingOf(&row.jacobian, &lock->jacobian, inverseMass) * lock->mass;
    addScaled(&row.jacobian, &lock->jacobian, -projection);
    row.target -= projection * lock->target;
    if (at < shape.lockCount) { // The error of a stop says whether it is reached, and so stays its own.
      row.error -= projection * lock->error;
    }
  }
  nbWide left = at == 0 ? whole : couplingOf(&row.jacobian, &row.jacobian, inverseMass);
  row.mass = nbKeep(left > 1e-10F * whole, nbWideInverse(left)); // A row that repeats others gets no impulse.
  batch->rows[at] = row;
}

/* The impulses along the rows as the joints gave them, which stay meaningful when the rows are built again. */
NB_INLINE void findGivenImpulses(const Batch *batch, Shape shape, nbWide *impulses) {
  for (int at = 0; at < shape.rowCount; at++) {
    impulses[at] = batch->rows[at].impulse;
  }
  for (int at = shape.rowCount - 1; at > 0; at--) {
    for (int k = 0; k < locksBefore(shape, at); k++) {
      impulses[k] -= projectionsOf(batch, shape, at)[k] * impulses[at];
    }
  }
}

NB_INLINE void setGivenImpulses(Batch *batch, Shape shape, const nbWide *impulses) {
  for (int at = 0; at < shape.rowCount; at++) {
    batch->rows[at].impulse = impulses[at];
    for (int k = 0; k < locksBefore(shape, at); k++) {
      batch->rows[k].impulse += projectionsOf(batch, shape, at)[k] * impulses[at];
    }
  }
}

NB_INLINE void addImpulses(const Batch *batch, Shape shape, Jacobian *sum, dReal sign) {
  for (const Row *row = batch->rows; row < batch->rows + shape.rowCount; row++) {
    addScaled(sum, &row->jacobian, row->impulse * sign);
  }
}

static void setLaw(const nbIterative *solver, Law *law, int lane, const nbEnds *ends, const nbRow *row) {
  bool isSprung = isSofter(solver, ends, row);
  nbSpring spring = isSprung ? nbSpringOf(row, solver->problem.dt, solver->h) : (nbSpring){0, 0};
  law->isStop[lane] = -(int)(row->kind == nbRowStop);
  law->isDrive[lane] = -(int)(row->kind == nbRowDrive);
  law->isSprung[lane] = -(int)isSprung;
  law->limit[lane] = row->kind == nbRowDrive ? nbMin(row->limit, 1e30F) : 1e30F;
  law->rate[lane] = spring.rate;
  law->compliance[lane] = spring.compliance;
}

/* A row as its joints give it, before it is scaled. */
typedef struct GivenRow {
  Jacobian jacobian;
  nbWide error, target;
} GivenRow;

/* Asks each joint that is not a pivot for its rows. */
static void askJoints(const nbIterative *solver, Batch *batch, bool isFirst, GivenRow *rows) {
  static const nbRow empty = {0};
  nbRow built[nbLanes][nbMaxJointRows];
  bool isDriven = false;
  for (int lane = 0; lane < nbLanes && batch->links[lane]; lane++) {
    if (!batch->isPivot[lane]) {
      buildRows(solver, batch->links[lane], true, built[lane]);
      isDriven |= nbIsDriven(&batch->links[lane]->ends, 0) || nbIsDriven(&batch->links[lane]->ends, 1);
    }
  }
  for (int at = 0; at < batch->rowCount; at++) {
    const nbRow *given[nbLanes];
    for (int lane = 0; lane < nbLanes; lane++) {
      given[lane] =
          batch->sources[at][lane] == noRow || batch->isPivot[lane] ? &empty : &built[lane][batch->sources[at][lane]];
    }
    rows[at] = (GivenRow){{nbXyz(nbGatherFrom(given, linear)), nbXyz(nbGatherFrom(given, angular1)),
                           nbXyz(nbGatherFrom(given, angular2))},
                          {given[0]->error, given[1]->error, given[2]->error, given[3]->error},
                          {given[0]->velocity, given[1]->velocity, given[2]->velocity, given[3]->velocity}};
    for (int lane = 0; lane < nbLanes && isDriven && batch->links[lane]; lane++) {
      rows[at].target[lane] -= nbDriftOf(&batch->links[lane]->ends, given[lane]);
    }
    if (isFirst && at >= batch->lockCount) {
      Law *law = memset(&batch->laws[at - batch->lockCount], 0, sizeof *law);
      for (int lane = 0; lane < nbLanes; lane++) {
        if (given[lane] != &empty) {
          setLaw(solver, law, lane, &batch->links[lane]->ends, given[lane]);
        }
      }
    }
  }
}

NB_INLINE nbWide3 armOf(const nbIterative *solver, const Batch *batch, int side) {
  const nbWide *q = solver->rotations;
  const int *index = batch->index[side];
  return nbWideRotate(nbWideQuatFrom(q[index[0]], q[index[1]], q[index[2]], q[index[3]]), batch->anchors[side]);
}

/* The three rows of the pivots, for all lanes at once: along each axis e, the angular parts are r1 x e and e x r2. */
NB_INLINE void buildPivots(const nbIterative *solver, const Batch *batch, GivenRow rows[3]) {
  nbWide3 a = armOf(solver, batch, 0), b = armOf(solver, batch, 1);
  nbWide3 moved = nbWideSub(nbXyz(nbGather(solver->bodies, batch->index[0], shift)),
                            nbXyz(nbGather(solver->bodies, batch->index[1], shift)));
  nbWide3 gap = nbWideAdd(nbWideAdd(batch->offset, nbWideSub(a, b)), moved);
  nbWide zero = nbSplat(0), one = nbKeep(batch->isPivot, nbSplat(1));
  rows[0] = (GivenRow){{{one, zero, zero}, {zero, a.z, -a.y}, {zero, -b.z, b.y}}, one * gap.x, zero};
  rows[1] = (GivenRow){{{zero, one, zero}, {-a.z, zero, a.x}, {b.z, zero, -b.x}}, one * gap.y, zero};
  rows[2] = (GivenRow){{{zero, zero, one}, {a.y, -a.x, zero}, {-b.y, b.x, zero}}, one * gap.z, zero};
}

/* Builds the rows for the present poses. The impulses are left for the caller to set. */
NB_INLINE void rebuild(const nbIterative *solver, Batch *batch, Shape shape, bool isFirst) {
  GivenRow given[mostLocks + nbMaxJointRows], pivots[3];
  if (shape.hasOthers) {
    askJoints(solver, batch, isFirst, given);
    if (nbAny(batch->isPivot)) {
      buildPivots(solver, batch, pivots);
      for (int at = 0; at < 3; at++) { // Each is zero in the other's lanes.
        addScaled(&given[at].jacobian, &pivots[at].jacobian, nbSplat(1));
        given[at].error += pivots[at].error;
      }
    }
  } else {
    buildPivots(solver, batch, given);
  }
  nbWideMatrix basis1 = nbGatherBases(solver->bases, batch->index[0]),
               basis2 = nbGatherBases(solver->bases, batch->index[1]);
  nbWide inverseMass = batch->inverseMasses[0] + batch->inverseMasses[1], worst = nbSplat(0);
  for (int at = 0; at < shape.rowCount; at++) {
    const Jacobian *jacobian = &given[at].jacobian;
    Row row = {.jacobian = {jacobian->linear, nbWideTimes(&basis1, jacobian->angular1),
                            nbWideTimes(&basis2, jacobian->angular2)},
               .error = given[at].error,
               .target = given[at].target};
    const Law *law = at < shape.lockCount ? NULL : &batch->laws[at - shape.lockCount];
    nbWide error = law ? nbKeep(law->isStop & ~law->isSprung, -row.error) : nbWideAbs(row.error);
    worst = nbWideMax(worst,
                      nbSelect(nbWideDot(jacobian->linear, jacobian->linear) > 0, error * batch->inverseScales, error));
    if (batch->report) {
      batch->report->given[at] = *jacobian;
    }
    orthogonalise(batch, shape, at, row, inverseMass);
  }
  batch->worstError = worst;
}

/* ---- Solving ---- */

typedef struct Ends {
  nbWideBody a, b;
} Ends;

NB_INLINE Ends gatherEnds(const nbIterative *solver, const Batch *batch) {
  return (Ends){nbGatherBodies(solver->bodies, batch->index[0]), nbGatherBodies(solver->bodies, batch->index[1])};
}

NB_INLINE void scatterEnds(const nbIterative *solver, const Batch *batch, const Ends *ends) {
  nbScatterBodies(solver->bodies, batch->target[0], &ends->a);
  nbScatterBodies(solver->bodies, batch->target[1], &ends->b);
}

NB_INLINE nbWide speedOf(const Jacobian *row, const Ends *ends) {
  return nbWideDot(row->linear, nbWideSub(ends->a.velocity, ends->b.velocity)) +
         nbWideDot(row->angular1, ends->a.spin) + nbWideDot(row->angular2, ends->b.spin);
}

NB_INLINE void apply(const Jacobian *row, nbWide impulse, Ends *ends) {
  ends->a.velocity = nbWideAddScaled(ends->a.velocity, row->linear, impulse * ends->a.inverseMass);
  ends->a.spin = nbWideAddScaled(ends->a.spin, row->angular1, impulse);
  ends->b.velocity = nbWideSubScaled(ends->b.velocity, row->linear, impulse * ends->b.inverseMass);
  ends->b.spin = nbWideAddScaled(ends->b.spin, row->angular2, impulse);
}

NB_INLINE void solveOther(const nbIterative *solver, Batch *batch, int at, nbWide before, bool pushes, Ends *ends) {
  Row *row = &batch->rows[at];
  Law *law = &batch->laws[at - batch->lockCount];
  nbWide speed = speedOf(&row->jacobian, ends), correcting = nbSplat(0),
         kept = nbKeptShare(solver, law->compliance, row->mass);
  if (pushes) {
    nbMask isOpen = law->isStop & (row->error > 0), isRigid = ~(isOpen | law->isDrive | law->isSprung);
    law->bias = row->error * nbSelect(isOpen, nbSplat(solver->inverseH), law->rate);
    correcting = nbKeep(isRigid, row->error * solver->joint.rate);
    kept = nbSelect(isRigid, nbKeptShare(solver, nbSplat(solver->joint.compliance), nbSplat(1)), kept);
  }
  nbWide wanted = kept * (before - row->mass * (speed - row->target + law->bias + correcting)),
         most = law->limit * solver->kick;
  row->impulse = nbWideClamp(wanted, nbKeep(~law->isStop, -most), most);
  apply(&row->jacobian, row->impulse - before, ends);
  if (!pushes) { // A spring can give back energy that it has stored.
    nbWide after = speed + (row->impulse - before) * nbWideInverse(row->mass), work = row->impulse * row->target;
    batch->work +=
        nbSelect(law->isSprung, nbWideMax(work, nbWideMax(row->impulse * speed, row->impulse * after)), work);
    batch->dissipates |= row->impulse != 0;
    law->creep +=
        nbKeep(law->isDrive & ~law->isSprung & (nbWideAbs(before) < 0.9F * most) & (nbWideAbs(wanted) < 0.9F * most),
               speed - row->target) *
        solver->kick;
  }
}

NB_INLINE void solve(const nbIterative *solver, Batch *batch, Shape shape, dReal growth, bool pushes) {
  Ends ends = gatherEnds(solver, batch);
  nbWide kept = pushes ? nbKeptShare(solver, nbSplat(solver->joint.compliance), nbSplat(1)) : nbSplat(1);
  nbWide rate = nbSplat(pushes ? solver->joint.rate : 0);
  for (Row *row = batch->rows; row < batch->rows + shape.lockCount; row++) {
    nbWide before = row->impulse * growth, excess = speedOf(&row->jacobian, &ends) - row->target;
    row->impulse = kept * (before - row->mass * (excess + rate * row->error));
    apply(&row->jacobian, row->impulse - before, &ends);
    if (!pushes && shape.hasOthers) {
      batch->work += row->impulse * row->target;
    }
  }
  for (int at = shape.lockCount; at < shape.rowCount; at++) {
    solveOther(solver, batch, at, batch->rows[at].impulse * growth, pushes, &ends);
  }
  scatterEnds(solver, batch, &ends);
}

static Shape shapeOf(const Batch *batch) { return (Shape){batch->lockCount, batch->rowCount, true}; }

/* Adds impulses along the rows, as the joints gave them, to the report. */
NB_INLINE void report(Batch *batch, Shape shape, const nbWide *impulses) {
  Jacobian sum = batch->report->sum;
  for (int at = 0; at < shape.rowCount; at++) {
    addScaled(&sum, &batch->report->given[at], impulses[at]);
  }
  batch->report->sum = sum;
}

static void loadPivot(const nbJointLink *link, nbWide anchors[2], nbWide *offset) {
  nbVec3 origin = nbOriginOf(&link->ends), places[2];
  for (int side = 0; side < 2; side++) {
    nbFrame frame = nbFrameFrom(link->ends.motion[side], origin);
    nbVec3 anchor = link->state->anchors[side];
    anchors[side] = link->ends.index[side] ? nbWiden(anchor) : nbSplat(0);
    places[side] = link->ends.index[side] ? frame.position : nbAdd(frame.position, nbRotate(frame.rotation, anchor));
  }
  *offset = nbWiden(nbSub(places[0], places[1]));
}

static void loadLanes(const nbIterative *solver, Batch *batch, int at) {
  nbWide anchors[nbLanes][2] = {0}, offsets[nbLanes] = {0};
  for (int lane = 0; lane < nbLanes; lane++) {
    const nbJointLink *link = batch->links[lane];
    for (int side = 0; side < 2; side++) {
      batch->index[side][lane] = link ? link->ends.index[side] : 0;
      batch->target[side][lane] = nbTargetOf(solver, at, batch->index[side][lane]);
    }
    if (link && isStillPivot(link)) {
      batch->isPivot[lane] = -1;
      loadPivot(link, anchors[lane], &offsets[lane]);
    }
    batch->hasOthers |= link && !batch->isPivot[lane];
    batch->inverseScales[lane] = link ? 1 / link->scale : 0;
  }
  for (int side = 0; side < 2; side++) {
    batch->anchors[side] = nbXyz(nbTranspose(anchors[0][side], anchors[1][side], anchors[2][side], anchors[3][side]));
    batch->inverseMasses[side] = nbGather(solver->bodies, batch->index[side], now.velocity).w;
  }
  batch->offset = nbXyz(nbTranspose(offsets[0], offsets[1], offsets[2], offsets[3]));
  if (batch->report) {
    batch->report->sum = (Jacobian){0};
  }
}

static __attribute__((noinline)) void rebuildAny(const nbIterative *solver, Batch *batch, bool isFirst) {
  rebuild(solver, batch, shapeOf(batch), isFirst);
}
static __attribute__((noinline)) void rebuildPivots(const nbIterative *solver, Batch *batch) {
  rebuild(solver, batch, allPivots, false);
}

NB_INLINE void rebuildAs(const nbIterative *solver, Batch *batch, Shape shape, bool isFirst) {
  if (shape.hasOthers) {
    rebuildAny(solver, batch, isFirst);
  } else {
    rebuildPivots(solver, batch);
  }
}

static void prepare(const nbIterative *solver, int at) {
  Batch *batch = solver->jointBatches[at];
  loadLanes(solver, batch, at);
  const Shape shape = {batch->lockCount, batch->rowCount, batch->hasOthers};
  rebuildAs(solver, batch, shape, true);
  nbWide impulses[mostLocks + nbMaxJointRows];
  dReal warm = solver->problem.settings.warmStarting || solver->problem.time > 0 ? solver->kick : 0;
  for (int row = 0; row < batch->rowCount; row++) {
    for (int lane = 0; lane < nbLanes; lane++) {
      int source = batch->sources[row][lane];
      impulses[row][lane] = source == noRow ? 0 : batch->links[lane]->state->forces[source] * warm;
    }
  }
  setGivenImpulses(batch, shape, impulses);
  Ends ends = gatherEnds(solver, batch);
  for (const Row *row = batch->rows; row < batch->rows + batch->rowCount; row++) {
    apply(&row->jacobian, row->impulse, &ends);
  }
  scatterEnds(solver, batch, &ends);
}

NB_INLINE void addToStarts(const nbIterative *solver, const int *index, nbWide3 velocity, nbWide3 spin) {
  nbWide4 linear = nbTranspose(velocity.x, velocity.y, velocity.z, nbSplat(0)),
          angular = nbTranspose(spin.x, spin.y, spin.z, nbSplat(0));
  const nbVelocity changes[] = {
      {linear.x, angular.x}, {linear.y, angular.y}, {linear.z, angular.z}, {linear.w, angular.w}};
  for (int lane = 0; lane < nbLanes; lane++) {
    solver->starts[index[lane]].velocity += changes[lane].velocity;
    solver->starts[index[lane]].spin += changes[lane].spin;
  }
}

/* The next kick must carry the impulses along the new rows, so the difference is written into this one's start. */
NB_INLINE void followBodies(const nbIterative *solver, Batch *batch, Shape shape, const nbWide *impulses) {
  Jacobian difference = {0};
  addImpulses(batch, shape, &difference, 1);
  rebuildAs(solver, batch, shape, false);
  setGivenImpulses(batch, shape, impulses);
  addImpulses(batch, shape, &difference, -1);
  addToStarts(solver, batch->target[0], nbWideScale(difference.linear, batch->inverseMasses[0]), difference.angular1);
  addToStarts(solver, batch->target[1], nbWideScale(difference.linear, -batch->inverseMasses[1]), difference.angular2);
}

NB_INLINE void solveStage(const nbIterative *solver, Batch *batch, Shape shape, nbSolverStage stage) {
  nbWide before[mostLocks + nbMaxJointRows], after[mostLocks + nbMaxJointRows];
  if (stage == nbStageRelax) {
    findGivenImpulses(batch, shape, before);
    if (batch->report) { // So far the impulses have acted along the old rows. Only what changes acts along the new.
      report(batch, shape, before);
    }
    followBodies(solver, batch, shape, before);
  }
  solve(solver, batch, shape, stage == nbStageRelax ? 1 : solver->kickGrowth, stage == nbStagePush);
  if (stage != nbStagePush && batch->report) {
    findGivenImpulses(batch, shape, after);
    for (int at = 0; stage == nbStageRelax && at < shape.rowCount; at++) {
      after[at] -= before[at];
    }
    report(batch, shape, after);
  }
}

static nbVec3 inLane(nbWide3 a, int lane) { return nbVec(a.x[lane], a.y[lane], a.z[lane]); }

static void store(const nbIterative *solver, int at) {
  const Batch *batch = solver->jointBatches[at];
  nbWide impulses[mostLocks + nbMaxJointRows];
  findGivenImpulses(batch, shapeOf(batch), impulses);
  nbWide stored = nbSplat(0);
  for (const Row *row = batch->rows; row < batch->rows + batch->rowCount; row++) {
    stored += nbWideMax(-row->impulse * row->error, nbSplat(0)) / solver->kick;
  }
  // Nothing pulls a motor back, so what it creeps in a second counts as its sag.
  nbWide sag = batch->worstError;
  for (int row = batch->lockCount; row < batch->rowCount; row++) {
    sag = nbWideMax(sag, nbWideAbs(batch->laws[row - batch->lockCount].creep) / solver->options.duration);
  }
  dReal finer = solver->problem.usualSubstep * solver->inverseH;
  for (int lane = 0; lane < nbLanes && batch->links[lane]; lane++) {
    nbJointLink *link = batch->links[lane];
    bool isNew = true;
    for (int row = 0; row < batch->rowCount; row++) {
      if (batch->sources[row][lane] != noRow) {
        isNew &= link->state->forces[batch->sources[row][lane]] == 0;
        link->state->forces[batch->sources[row][lane]] = nbStorable(impulses[row])[lane] / solver->kick;
      }
    }
    link->strain = (nbStrain){batch->worstError[lane],
                              sag[lane] * finer * finer,
                              link->strain.work + batch->work[lane],
                              stored[lane],
                              link->strain.dissipates || batch->dissipates[lane],
                              isNew};
    if (link->report) {
      const Jacobian *sum = &batch->report->sum;
      nbRow whole = {.linear = inLane(sum->linear, lane),
                     .angular1 = inLane(sum->angular1, lane),
                     .angular2 = inLane(sum->angular2, lane)};
      nbAddJointForce(link->report, &whole, 1 / solver->problem.dt);
    }
  }
}

typedef struct Run {
  const nbIterative *solver;
  int first;
  nbSolverStage stage;
} Run;

static void runBatches(void *argument, int begin, int end) {
  const Run *run = argument;
  for (int at = run->first + begin; at < run->first + end; at++) {
    Batch *batch = run->solver->jointBatches[at];
    if (run->stage == nbStagePrepare) {
      prepare(run->solver, at);
    } else if (run->stage == nbStageStore) {
      store(run->solver, at);
    } else if (batch->hasOthers) {
      solveStage(run->solver, batch, shapeOf(batch), run->stage);
    } else {
      solveStage(run->solver, batch, allPivots, run->stage);
    }
  }
}

void nbRunJoints(nbIterative *solver, nbSolverStage stage) {
  for (int i = 0; i < solver->joints.colourCount; i++) {
    const nbColour *colour = &solver->joints.colours[i];
    nbParallelFor(runBatches, &(Run){solver, colour->first, stage}, colour->count, 8);
  }
}
