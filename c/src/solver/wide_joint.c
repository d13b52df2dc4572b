/* The iterative solver's kernel for joints of any type, four at a time.
 *
 * A joint's rigid locks are made orthogonal to each other, by the method of Gram and Schmidt with mass as the measure,
 * and each of its other rows to all of those. An impulse along one row then changes the speed of no lock but its own,
 * so one pass over the rows solves the whole joint exactly. */
#include "base/team.h"
#include "solver/iterative_state.h"

enum { mostLocks = 6, noRow = 0xff };

typedef struct Jacobian {
  nbWide3 linear, angular1, angular2;
} Jacobian;

typedef struct Row {
  Jacobian jacobian; /* Scaled, and orthogonal to the locks before it. */
  nbWide mass, impulse, error, target;
} Row;

/* What a motor, a stop or a spring has beyond a rigid lock. */
typedef struct Law {
  nbMask isStop, isDrive, isSprung;
  nbWide limit, rate, compliance;
  nbWide bias; /* Of this sub-step: what relaxing does not take back. */
} Law;

/* For joints that report their forces. */
typedef struct Report {
  Jacobian sum;
  Jacobian given[]; /* By row, as the joints built them. */
} Report;

typedef struct nbJointBatch {
  int index[2][nbLanes], target[2][nbLanes];
  nbJointLink *links[nbLanes];
  int lockCount, rowCount;                              /* The rigid locks come first. */
  uint8_t sources[mostLocks + nbMaxJointRows][nbLanes]; /* Which of its joint's rows each is, or noRow. */
  Law *laws;                                            /* From the first row after the locks. */
  nbWide *projections;                                  /* For each row, how much of each lock was taken out of it. */
  Report *report;
  nbWide work, worstError;
  nbMask dissipates;
  Row rows[];
} Batch;

/* ---- Which rows go where ---- */

typedef struct Layout {
  uint8_t lockCount, otherCount;
  uint8_t sources[nbMaxJointRows]; /* The locks, then the others. */
} Layout;

static int buildRows(const nbIterative *solver, const nbJointLink *link, bool hasMoved, nbRow *rows) {
  nbVec3 origin = nbOriginOf(&link->ends);
  nbFrame frames[2];
  for (int side = 0; side < 2; side++) {
    int body = link->ends.index[side];
    if (body && hasMoved) {
      nbPlacement placement = nbPlacementOf(solver, body);
      frames[side] =
          (nbFrame){nbAdd(nbFrameFrom(link->ends.motion[side], origin).position, placement.shift), placement.rotation};
    } else {
      frames[side] =
          nbKinematicFrame(link->ends.motion[side], origin, body ? 0 : solver->problem.time + nbElapsed(solver));
    }
  }
  return link->buildRows(link->joint, &frames[0], &frames[1], rows);
}

static bool isSofter(const nbIterative *solver, const nbEnds *ends, const nbRow *row) {
  if (!nbIsSprung(row)) {
    return false;
  }
  dReal mobility = nbInverseMassOf(ends) * nbLengthSquared(row->linear);
  for (int side = 0; side < 2; side++) {
    nbVec3 angular = side ? row->angular2 : row->angular1;
    mobility += ends->index[side] ? nbDot(angular, nbSpinFromImpulse(ends->motion[side], angular)) : 0;
  }
  return nbIsSofter(solver, &solver->joint, row, mobility);
}

static Layout layOut(const nbIterative *solver, nbJointLink *link) {
  nbRow rows[nbMaxJointRows];
  uint8_t others[nbMaxJointRows];
  Layout layout = {0};
  link->bounces = false;
  for (int i = 0, count = buildRows(solver, link, false, rows); i < count; i++) {
    if (rows[i].kind == nbRowLock && layout.lockCount < mostLocks && !isSofter(solver, &link->ends, &rows[i])) {
      layout.sources[layout.lockCount++] = (uint8_t)i;
    } else {
      others[layout.otherCount++] = (uint8_t)i;
    }
    link->bounces |= rows[i].kind == nbRowStop && rows[i].bounce > 0;
  }
  memcpy(layout.sources + layout.lockCount, others, layout.otherCount);
  return layout;
}

/* Writes the batch's header, and returns the bytes that it needs in all. */
static size_t describeBatch(const nbIterative *solver, const Layout *layouts, int at, Batch *batch) {
  const int *lanes = solver->joints.lanes + nbLanes * at;
  int locks = 0, others = 0;
  bool reports = false;
  for (int lane = 0; lane < nbLanes && lanes[lane] >= 0; lane++) {
    locks = nbMaxInt(locks, layouts[lanes[lane]].lockCount);
    others = nbMaxInt(others, layouts[lanes[lane]].otherCount);
    reports |= solver->problem.joints[lanes[lane]].report != NULL;
  }
  size_t rows = (size_t)locks + others, laws = sizeof(Batch) + rows * sizeof(Row);
  size_t projections = laws + others * sizeof(Law), report = projections + rows * locks * sizeof(nbWide);
  if (batch) {
    *batch = (Batch){.lockCount = locks,
                     .rowCount = locks + others,
                     .laws = (Law *)((char *)batch + laws),
                     .projections = (nbWide *)((char *)batch + projections),
                     .report = reports ? (Report *)((char *)batch + report) : NULL};
    memset(batch->sources, noRow, sizeof batch->sources);
    for (int lane = 0; lane < nbLanes && lanes[lane] >= 0; lane++) {
      const Layout *layout = &layouts[lanes[lane]];
      batch->links[lane] = &solver->problem.joints[lanes[lane]];
      for (int i = 0; i < layout->lockCount + layout->otherCount; i++) {
        batch->sources[i < layout->lockCount ? i : locks + i - layout->lockCount][lane] = layout->sources[i];
      }
    }
  }
  return reports ? report + sizeof(Report) + rows * sizeof(Jacobian) : report;
}

bool nbArrangeJoints(nbIterative *solver) {
  const nbProblem *problem = &solver->problem;
  nbColourItem *items = nbScratchArray(solver->scratch, nbColourItem, problem->jointCount);
  Layout *layouts = nbScratchArray(solver->scratch, Layout, problem->jointCount);
  int count = 0;
  for (int i = 0; layouts && i < problem->jointCount; i++) {
    layouts[i] = layOut(solver, &problem->joints[i]);
    const int *index = problem->joints[i].ends.index;
    int rows = layouts[i].lockCount + layouts[i].otherCount;
    if (!solver->core || !nbIsInCore(solver, problem->contactCount + i)) {
      items[count++] = (nbColourItem){i, index[0], index[1], nbMaxInt(nbMinInt(rows, nbItemSizes), 1)};
    }
  }
  if (!layouts || !nbColourItems(solver->scratch, items, count, problem->bodyCount, false, &solver->joints)) {
    return false;
  }
  size_t size = 0;
  for (int i = 0; i < solver->joints.count; i++) {
    size += describeBatch(solver, layouts, i, NULL);
  }
  solver->jointBatches = nbScratchArray(solver->scratch, Batch *, solver->joints.count);
  char *bytes = nbScratchTake(solver->scratch, size, 1);
  for (int i = 0; bytes && i < solver->joints.count; i++) {
    solver->jointBatches[i] = (Batch *)bytes;
    bytes += describeBatch(solver, layouts, i, solver->jointBatches[i]);
  }
  return bytes != NULL;
}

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

NB_INLINE int locksBefore(const Batch *batch, int row) { return nbMinInt(row, batch->lockCount); }
NB_INLINE nbWide *projectionsOf(const Batch *batch, int row) { return batch->projections + row * batch->lockCount; }

NB_INLINE void orthogonalise(Batch *batch, int at, nbWide inverseMass) {
  Row row = batch->rows[at];
  nbWide whole = couplingOf(&row.jacobian, &row.jacobian, inverseMass), *projections = projectionsOf(batch, at);
  for (int k = 0; k < locksBefore(batch, at); k++) {
    const Row *lock = &batch->rows[k];
    nbWide projection = projections[k] = couplingOf(&row.jacobian, &lock->jacobian, inverseMass) * lock->mass;
    addScaled(&row.jacobian, &lock->jacobian, -projection);
    row.target -= projection * lock->target;
    if (at < batch->lockCount) { // The error of a stop says whether it is reached, and so stays its own.
      row.error -= projection * lock->error;
    }
  }
  nbWide left = couplingOf(&row.jacobian, &row.jacobian, inverseMass);
  row.mass = nbKeep(left > 1e-10F * whole, nbWideInverse(left)); // A row that repeats others gets no impulse.
  batch->rows[at] = row;
}

/* The impulses along the rows as the joints gave them, which stay meaningful when the rows are built again. */
NB_INLINE void findGivenImpulses(const Batch *batch, nbWide *impulses) {
  for (int at = 0; at < batch->rowCount; at++) {
    impulses[at] = batch->rows[at].impulse;
  }
  for (int at = batch->rowCount - 1; at > 0; at--) {
    for (int k = 0; k < locksBefore(batch, at); k++) {
      impulses[k] -= projectionsOf(batch, at)[k] * impulses[at];
    }
  }
}

NB_INLINE void setGivenImpulses(Batch *batch, const nbWide *impulses) {
  for (int at = 0; at < batch->rowCount; at++) {
    batch->rows[at].impulse = impulses[at];
    for (int k = 0; k < locksBefore(batch, at); k++) {
      batch->rows[k].impulse += projectionsOf(batch, at)[k] * impulses[at];
    }
  }
}

NB_INLINE Jacobian sumOfImpulses(const Batch *batch) {
  Jacobian sum = {0};
  for (const Row *row = batch->rows; row < batch->rows + batch->rowCount; row++) {
    addScaled(&sum, &row->jacobian, row->impulse);
  }
  return sum;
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

/* Builds the rows for the present poses. The impulses are left for the caller to set. */
static void rebuild(const nbIterative *solver, Batch *batch, bool isFirst) {
  static const nbRow empty = {0};
  nbRow built[nbLanes][nbMaxJointRows];
  nbWide scales = nbSplat(1), inverseMass = nbSplat(0);
  bool isDriven = false;
  for (int lane = 0; lane < nbLanes && batch->links[lane]; lane++) {
    const nbEnds *ends = &batch->links[lane]->ends;
    buildRows(solver, batch->links[lane], true, built[lane]);
    scales[lane] = nbJointScale(ends);
    inverseMass[lane] = nbInverseMassOf(ends);
    isDriven |= nbIsDriven(ends, 0) || nbIsDriven(ends, 1);
  }
  nbWideMatrix basis1 = nbGatherBases(solver->bases, batch->index[0]),
               basis2 = nbGatherBases(solver->bases, batch->index[1]);
  batch->worstError = nbSplat(0);
  for (int at = 0; at < batch->rowCount; at++) {
    const nbRow *given[nbLanes];
    for (int lane = 0; lane < nbLanes; lane++) {
      given[lane] = batch->sources[at][lane] == noRow ? &empty : &built[lane][batch->sources[at][lane]];
    }
    Jacobian jacobian = {nbXyz(nbGatherFrom(given, linear)), nbXyz(nbGatherFrom(given, angular1)),
                         nbXyz(nbGatherFrom(given, angular2))};
    Row *row = &batch->rows[at];
    row->jacobian =
        (Jacobian){jacobian.linear, nbWideTimes(&basis1, jacobian.angular1), nbWideTimes(&basis2, jacobian.angular2)};
    row->error = (nbWide){given[0]->error, given[1]->error, given[2]->error, given[3]->error};
    row->target = (nbWide){given[0]->velocity, given[1]->velocity, given[2]->velocity, given[3]->velocity};
    for (int lane = 0; lane < nbLanes && isDriven && batch->links[lane]; lane++) {
      row->target[lane] -= nbDriftOf(&batch->links[lane]->ends, given[lane]);
    }
    nbWide error = nbWideAbs(row->error);
    if (at >= batch->lockCount) {
      Law *law = &batch->laws[at - batch->lockCount];
      if (isFirst) {
        *law = (Law){0};
      }
      for (int lane = 0; lane < nbLanes && isFirst && batch->links[lane]; lane++) {
        if (given[lane] != &empty) {
          setLaw(solver, law, lane, &batch->links[lane]->ends, given[lane]);
        }
      }
      error = nbKeep(law->isStop & ~law->isSprung, -row->error);
    }
    nbMask slides = nbWideDot(jacobian.linear, jacobian.linear) > 0;
    batch->worstError = nbWideMax(batch->worstError, nbSelect(slides, error / scales, error));
    if (batch->report) {
      batch->report->given[at] = jacobian;
    }
    orthogonalise(batch, at, inverseMass);
  }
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
  }
}

NB_INLINE void solve(const nbIterative *solver, Batch *batch, dReal growth, bool pushes) {
  Ends ends = gatherEnds(solver, batch);
  nbWide kept = nbKeptShare(solver, nbSplat(solver->joint.compliance), nbSplat(1));
  for (Row *row = batch->rows; row < batch->rows + batch->lockCount; row++) {
    nbWide before = row->impulse * growth, excess = speedOf(&row->jacobian, &ends) - row->target;
    row->impulse =
        pushes ? kept * (before - row->mass * (excess + solver->joint.rate * row->error)) : before - row->mass * excess;
    apply(&row->jacobian, row->impulse - before, &ends);
    if (!pushes) {
      batch->work += row->impulse * row->target;
    }
  }
  for (int at = batch->lockCount; at < batch->rowCount; at++) {
    solveOther(solver, batch, at, batch->rows[at].impulse * growth, pushes, &ends);
  }
  scatterEnds(solver, batch, &ends);
}

/* Adds the impulses that the rows hold, times `sign`, to the report. */
static void report(Batch *batch, dReal sign) {
  nbWide impulses[mostLocks + nbMaxJointRows];
  findGivenImpulses(batch, impulses);
  for (int at = 0; at < batch->rowCount; at++) {
    addScaled(&batch->report->sum, &batch->report->given[at], impulses[at] * sign);
  }
}

static void prepare(const nbIterative *solver, int at) {
  Batch *batch = solver->jointBatches[at];
  for (int lane = 0; lane < nbLanes; lane++) {
    for (int side = 0; side < 2; side++) {
      batch->index[side][lane] = batch->links[lane] ? batch->links[lane]->ends.index[side] : 0;
      batch->target[side][lane] = nbTargetOf(solver, at, batch->index[side][lane]);
    }
  }
  if (batch->report) {
    batch->report->sum = (Jacobian){0};
  }
  rebuild(solver, batch, true);
  nbWide impulses[mostLocks + nbMaxJointRows] = {0};
  bool isWarm = solver->problem.settings.warmStarting || solver->problem.time > 0;
  for (int row = 0; row < batch->rowCount && isWarm; row++) {
    for (int lane = 0; lane < nbLanes; lane++) {
      int source = batch->sources[row][lane];
      impulses[row][lane] = source == noRow ? 0 : batch->links[lane]->state->forces[source] * solver->kick;
    }
  }
  setGivenImpulses(batch, impulses);
  Ends ends = gatherEnds(solver, batch);
  Jacobian sum = sumOfImpulses(batch);
  apply(&sum, nbSplat(1), &ends);
  scatterEnds(solver, batch, &ends);
}

static void push(const nbIterative *solver, int at) {
  solve(solver, solver->jointBatches[at], solver->kickGrowth, true);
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
static void followBodies(const nbIterative *solver, Batch *batch) {
  nbWide impulses[mostLocks + nbMaxJointRows];
  findGivenImpulses(batch, impulses);
  Jacobian difference = sumOfImpulses(batch);
  rebuild(solver, batch, false);
  setGivenImpulses(batch, impulses);
  Jacobian after = sumOfImpulses(batch);
  addScaled(&difference, &after, nbSplat(-1));
  nbWide inverseMass1 = nbGather(solver->bodies, batch->index[0], now.velocity).w;
  nbWide inverseMass2 = nbGather(solver->bodies, batch->index[1], now.velocity).w;
  addToStarts(solver, batch->target[0], nbWideScale(difference.linear, inverseMass1), difference.angular1);
  addToStarts(solver, batch->target[1], nbWideScale(difference.linear, -inverseMass2), difference.angular2);
}

static void relax(const nbIterative *solver, int at) {
  Batch *batch = solver->jointBatches[at];
  if (batch->report) { // So far the impulses have acted along the old rows. Only what changes acts along the new.
    report(batch, 1);
  }
  followBodies(solver, batch);
  if (batch->report) {
    report(batch, -1);
  }
  solve(solver, batch, 1, false);
  if (batch->report) {
    report(batch, 1);
  }
}

static void settle(const nbIterative *solver, int at) {
  Batch *batch = solver->jointBatches[at];
  solve(solver, batch, solver->kickGrowth, false);
  if (batch->report) {
    report(batch, 1);
  }
}

static nbVec3 inLane(nbWide3 a, int lane) { return nbVec(a.x[lane], a.y[lane], a.z[lane]); }

static void store(const nbIterative *solver, int at) {
  const Batch *batch = solver->jointBatches[at];
  nbWide impulses[mostLocks + nbMaxJointRows];
  findGivenImpulses(batch, impulses);
  dReal finer = solver->problem.usualSubstep * solver->inverseH;
  for (int lane = 0; lane < nbLanes && batch->links[lane]; lane++) {
    nbJointLink *link = batch->links[lane];
    for (int row = 0; row < batch->rowCount; row++) {
      if (batch->sources[row][lane] != noRow) {
        link->state->forces[batch->sources[row][lane]] = nbStorable(impulses[row])[lane] / solver->kick;
      }
    }
    link->strain =
        (nbStrain){batch->worstError[lane], batch->worstError[lane] * finer * finer,
                   link->strain.work + batch->work[lane], link->strain.dissipates || batch->dissipates[lane]};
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
  static void (*const kernels[])(const nbIterative *solver, int at) = {prepare, push, relax, settle, store};
  const Run *run = argument;
  for (int at = run->first + begin; at < run->first + end; at++) {
    kernels[run->stage](run->solver, at);
  }
}

void nbRunJoints(nbIterative *solver, nbSolverStage stage) {
  for (int i = 0; i < solver->joints.colourCount; i++) {
    const nbColour *colour = &solver->joints.colours[i];
    nbParallelFor(runBatches, &(Run){solver, colour->first, stage}, colour->count, 8);
  }
}
