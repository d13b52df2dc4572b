/* The islands of the direct solver, one at a time. On the built-in pass each sub-step is swept before it is taken and
 * collided after it, so every impact has the normal of its moment. */
#include "solver/direct.h"
#include "solver/work.h"
#include "stepping/solving.h"

/* A share of the step. Over a shorter time, the forces that the solver finds would be mostly rounding. */
static const dReal briefest = 1e-5F;

/* An island of n bodies may spend (n + 6) / 60 of the cap on accuracy. Only impacts take it further. */
enum { spareBodies = 6, bodiesForWholeCap = 60 };

/* Shares of the cap for mild needs: of islands without joints, and with them. */
static const dReal forMildNeeds[2] = {0.015F, 0.07F};

typedef enum Ending {
  endedOnTime,
  endedEarly,      /* It has run out of work, or has failed to converge. */
  endedOnOutsider, /* It is about to meet bodies that are not its own. */
  endedOutOfMemory
} Ending;

typedef struct Run {
  nbSolving *solving;
  int island;
  int allowance, spent; /* The second is of earlier attempts. */
  nbScratch *scratch;
  nbProblem problem;
  nbDirect direct;
  nbTracker *tracker; /* NULL under a near callback. */
  nbTrajectory *paths;
  nbManifold *copies; /* Of the manifolds of contact joints, which the solver moves on by itself. */
} Run;

static int workSoFar(const Run *run) {
  return run->spent + run->direct.block.system.work + (run->tracker ? run->tracker->work : 0);
}
static dReal timeLeft(const Run *run) { return run->problem.dt - run->problem.time; }

/* ---- One sub-step ---- */

static bool collideAndLoad(Run *run, bool keepsImpulses) {
  nbOutlook outlook = {run->problem.time, nbMin(run->direct.goodSubstep, run->problem.dt), true, keepsImpulses};
  return (!run->tracker || nbTrackContacts(run->tracker, &outlook)) && nbLoadDirect(&run->direct);
}

/* The shortest sub-step at which the work for accuracy will last until the end of the step. */
static dReal shortestSubstep(const Run *run) {
  const nbWorld *world = run->solving->step->world;
  double share = (double)world->maxWork * (run->problem.bodyCount - 1 + spareBodies) / bodiesForWholeCap;
  double used = workSoFar(run) - run->spent, left = nbMinDouble(share, 0.7 * run->allowance - run->spent) - used;
  double each = run->direct.substeps > 0 ? used / run->direct.substeps : 3 * used;
  return left > each ? (dReal)(timeLeft(run) * each / left) : timeLeft(run);
}

/* Sets how far the bodies may drift. */
static Ending lookAhead(Run *run, dReal *time) {
  *time = run->direct.substep;
  if (!run->tracker) {
    return endedOnTime;
  }
  for (int body = 1; body < run->problem.bodyCount; body++) {
    run->paths[body] = nbDirectTrajectory(&run->direct, body);
  }
  if (!nbSearchAlong(run->tracker, run->paths, *time)) {
    return endedOutOfMemory;
  }
  if (!nbSweeps(run->solving)) {
    return endedOnTime;
  }
  if (!nbSweepAlong(run->tracker, run->paths, time)) {
    return endedOutOfMemory;
  }
  if (run->tracker->met.count > 0) {
    return endedOnOutsider;
  }
  *time = nbClamp(*time, nbMin(briefest * run->problem.dt, run->direct.substep), run->direct.substep);
  return nbSenseAlong(run->tracker, run->paths, *time) ? endedOnTime : endedOutOfMemory;
}

static Ending takeSubstep(Run *run) {
  const nbWorld *world = run->solving->step->world;
  nbDirect *direct = &run->direct;
  if (nbStrikeDirect(direct) && !collideAndLoad(run, true)) {
    return endedOutOfMemory;
  }
  dReal longest = run->problem.dt / (dReal)nbMaxInt(world->substeps, 1), time;
  nbKickOff(direct, nbMin(shortestSubstep(run), longest), longest);
  Ending ending = direct->isSound ? lookAhead(run, &time) : endedEarly;
  if (ending != endedOnTime) {
    return ending;
  }
  nbDrift(direct, time);
  if (!collideAndLoad(run, true) || (nbCorrectPoses(direct) && !collideAndLoad(run, true))) {
    return endedOutOfMemory;
  }
  nbKickIn(direct);
  return endedOnTime;
}

/* ---- One attempt ---- */

static bool copyJointManifolds(Run *run) {
  nbProblem *problem = &run->problem;
  int count = 0;
  for (int i = 0; i < problem->contactCount; i++) {
    count += problem->contacts[i].isJoint;
  }
  nbManifold *copy = run->copies = nbScratchArray(run->scratch, nbManifold, count);
  for (nbContact *contact = problem->contacts; copy && contact < problem->contacts + problem->contactCount; contact++) {
    if (contact->isJoint) {
      *copy = *contact->manifold;
      contact->manifold = copy++;
    }
  }
  return copy != NULL;
}

/* Their points stay where the joints put them, and get the forces and the impulses. */
static void returnJointManifolds(const Run *run) {
  const nbStep *step = run->solving->step;
  const nbManifold *copy = run->copies;
  NB_EACH_CONTACT(at, step, &step->islands[run->island]) {
    if (!step->contacts[at].isJoint) {
      continue;
    }
    for (int i = 0; i < copy->count; i++) {
      nbContactPoint *point = &step->contacts[at].manifold->points[i];
      nbStore(&point->frictionForce, nbLoad(&copy->points[i].frictionForce));
      nbStore(&point->frictionImpulse, nbLoad(&copy->points[i].frictionImpulse));
    }
    step->sources[at].pair->isPrecise = true;
    copy++;
  }
}

static bool start(Run *run) {
  nbSolving *solving = run->solving;
  nbUndoSolve(solving, run->island, true);
  run->direct = (nbDirect){0};
  run->tracker = solving->pass ? nbZeroedScratchArray(solving->step->scratch, nbTracker, 1) : NULL;
  if (nbScratchFailed(solving->step->scratch) ||
      !nbPackProblem(solving, &run->island, 1, run->scratch, &run->problem) || !copyJointManifolds(run)) {
    return false;
  }
  run->paths = nbScratchArray(run->scratch, nbTrajectory, run->problem.bodyCount);
  return (!run->tracker || nbStartTracker(run->tracker, solving->pass, run->island, &run->problem)) &&
         nbStartDirect(&run->direct, &run->problem, run->scratch, solving->plans[run->island].effort.substep,
                       run->allowance - run->spent) &&
         collideAndLoad(run, false);
}

static Ending attempt(Run *run) {
  Ending ending = start(run) ? endedOnTime : endedOutOfMemory;
  while (ending == endedOnTime && timeLeft(run) > 0) {
    ending = run->direct.isSound && workSoFar(run) < run->allowance ? takeSubstep(run) : endedEarly;
  }
  return ending;
}

/* ---- Meeting other islands ---- */

static int sizeOfIslandOf(const nbStep *step, const nbBody *body) {
  int island = nbIslandOf(step, body), count = 1;
  for (const nbBody *asleep = body->nextAsleep; asleep && asleep != body && count <= nbMaxFactoredBodies;
       asleep = asleep->nextAsleep) {
    count++;
  }
  return island >= 0 ? step->islands[island].bodies.count : count;
}

/* The step is then made again from its start, for all of them together. */
static bool mayTakeIn(const Run *run) {
  int count = run->problem.bodyCount - 1;
  for (int i = 0; i < run->tracker->met.count; i++) {
    count += sizeOfIslandOf(run->solving->step, run->tracker->met.items[i]);
  }
  double perBody = (double)(workSoFar(run) - run->spent) / (run->problem.bodyCount - 1);
  return count <= nbMaxFactoredBodies && workSoFar(run) + 2 * perBody * count < run->allowance;
}

static bool takeIn(Run *run) {
  nbSolving *solving = run->solving;
  for (int i = 0; i < run->tracker->met.count; i++) {
    nbBody *body = run->tracker->met.items[i];
    int other = nbIslandOf(solving->step, body);
    if (other >= 0 && other != run->island) {
      run->allowance += solving->plans[other].reservedWork;
      solving->spareWork += solving->plans[other].reservedWork;
      solving->plans[other] = (nbPlan){0};
    }
    if (!nbJoinIsland(solving->step, run->island, body)) {
      return false;
    }
  }
  return true;
}

/* ---- The rest of a step that the direct solver has given up ---- */

static bool collideForIteration(Run *run) {
  for (int body = 1; body < run->problem.bodyCount; body++) {
    const nbMotion *motion = run->problem.bodies[body];
    run->paths[body] = nbForeseenPath(nbBodyOf(motion), nbPosition(&motion->pose), run->problem.time, true);
  }
  nbOutlook outlook = {run->problem.time, timeLeft(run), false, true};
  return nbSearchAlong(run->tracker, run->paths, outlook.duration) && nbTrackContacts(run->tracker, &outlook);
}

static bool checkMoves(Run *run, const nbSavedMotion *starts) {
  nbUncheckedMoves moves = {0};
  if (!nbListUnchecked(run->solving->step, run->island, starts, &moves) ||
      !nbStopTunnelling(run->solving->pass, moves.items, moves.count, run->problem.time, &run->tracker->counts)) {
    return false;
  }
  for (int body = 1; body < run->problem.bodyCount; body++) {
    const nbMotion *motion = run->problem.bodies[body];
    run->paths[body] = nbChordFrom(&starts[body], nbBodyOf(motion), nbPosition(&motion->pose), timeLeft(run));
  }
  return nbSenseAlong(run->tracker, run->paths, timeLeft(run));
}

static bool finishIteratively(Run *run, nbPlan *plan) {
  nbSolving *solving = run->solving;
  nbProblem *problem = &run->problem;
  nbSavedMotion *starts = nbScratchArray(run->scratch, nbSavedMotion, problem->bodyCount);
  if (!starts || (run->tracker && !collideForIteration(run))) {
    return false;
  }
  for (int body = 1; body < problem->bodyCount; body++) {
    nbSaveMotion(&starts[body], problem->bodies[body]);
  }
  int substeps = solving->leastSubsteps << nbMaxInt(plan->doublings, 1);
  nbIterativeOptions options = {timeLeft(run), 1 + (int)((dReal)substeps * timeLeft(run) / problem->dt - 0.01F), 0,
                                nbDefaultMaxWork / 100};
  nbIterativeResult result;
  if (!nbSolveIteratively(problem, options, run->scratch, &result)) {
    return false;
  }
  nbNoteSolve(solving->step, problem, nbSolveSoftly, options.substeps, result.colours, 0);
  run->spent += result.directWork + options.substeps * nbWorkOfSubstep(&solving->step->islands[run->island]);
  nbSolvedIsland solved = {run->island, problem->contacts, problem->joints, problem->contactCount, result.energies,
                           starts,      options.duration};
  nbOutcome outcome;
  if (!nbConcludeSolve(solving, &solved, run->tracker ? run->tracker->sources.items : NULL, &outcome)) {
    return false;
  }
  plan->method = problem->time > 0 ? nbIslandDirect : nbIslandIterative;
  plan->substeps += options.substeps;
  plan->error = outcome.error;
  plan->isPoor = outcome.error > nbTolerance || outcome.hasStrayed;
  return !nbSweeps(solving) || checkMoves(run, starts);
}

/* ---- The whole island ---- */

static nbStrain worstStrain(const nbProblem *problem) {
  nbStrain worst = {0};
  for (int i = 0; i < problem->contactCount + problem->jointCount; i++) {
    const nbStrain *strain =
        i < problem->contactCount ? &problem->contacts[i].strain : &problem->joints[i - problem->contactCount].strain;
    worst.error = nbMax(worst.error, strain->error);
    worst.sag = nbMax(worst.sag, strain->sag);
  }
  return worst;
}

static bool finish(Run *run, Ending ending) {
  nbSolving *solving = run->solving;
  const nbStep *step = solving->step;
  nbDirect *direct = &run->direct;
  nbPlan *plan = &solving->plans[run->island];
  if (ending == endedOnTime) {
    nbFinishDirect(direct);
  }
  if (nbAbsDouble(direct->excess) > 2e-7 * direct->energyScale) {
    nbCorrectEnergy(&run->problem, direct->excess);
  }
  nbNoteSolve(step, &run->problem, nbSolveRigidly, direct->substeps, 0, direct->block.rows.count);
  plan->substeps = direct->substeps;
  plan->error = worstStrain(&run->problem).error;
  plan->isPoor = direct->wantedSubstep < direct->substep / 2;
  plan->wasDenied = plan->isPoor || workSoFar(run) >= run->allowance || ending == endedOnOutsider;
  plan->needsRedo = false;
  plan->tracker = run->tracker;
  plan->effort.substep = direct->goodSubstep;
  if (ending != endedOnTime && !finishIteratively(run, plan)) {
    return false;
  }
  returnJointManifolds(run);
  NB_EACH_BODY(at, step, &step->islands[run->island]) { step->bodies[at].isTracked = true; }
  double kineticShare = direct->account.atStart / nbMaxDouble(direct->energyScale, 1e-30);
  nbDirectOutcome outcome = {.sag = worstStrain(&run->problem).sag,
                             .work = workSoFar(run),
                             .hasFinished = ending != endedEarly,
                             .hasDissipated = direct->hasDissipated,
                             .isSlow = kineticShare > 1e-5 && kineticShare < 0.1};
  nbJudgeDirect(solving, run->island, &outcome);
  return true;
}

static bool solveIsland(nbSolving *solving, int island, int allowance) {
  Run run = {.solving = solving, .island = island, .allowance = allowance};
  for (bool again = true, solved = true; again;) {
    run.scratch = nbBorrowScratch(solving->step->world->object.context);
    Ending ending = run.scratch ? attempt(&run) : endedOutOfMemory;
    again = ending == endedOnOutsider && mayTakeIn(&run);
    solved = ending != endedOutOfMemory && (again ? takeIn(&run) : finish(&run, ending));
    run.spent = workSoFar(&run);
    if (run.tracker) {
      nbAddCounts(solving->pass, &run.tracker->counts);
    }
    if (run.scratch) {
      nbReturnScratch(run.scratch);
    }
    if (!solved) {
      return false;
    }
  }
  solving->spareWork = nbMaxInt(solving->spareWork - run.spent, -nbMostWork);
  return true;
}

/* A body that has changed course has nearly always hit nothing more. So once the work for mild needs is spent, its
 * island is solved again only if a sweep finds something. */
static bool reconsiderMildNeed(nbSolving *solving, int island, int mildWork) {
  nbPlan *plan = &solving->plans[island];
  if (nbWorkOfDirect(&solving->step->islands[island], &plan->effort) <= mildWork) {
    return true;
  }
  nbUncheckedMoves moves = {0};
  nbTouchCounts counts = {0};
  bool looked =
      !plan->hasStrayed || (nbListUnchecked(solving->step, island, NULL, &moves) &&
                            nbFindTunnelling(solving->pass, moves.items, moves.count, &plan->hasStrayed, &counts));
  if (counts.sweeps > 0) {
    nbAddCounts(solving->pass, &counts);
  }
  plan->needForDirect = plan->hasStrayed ? nbNeedUrgent : nbNeedNone;
  return looked;
}

static bool isForDirect(const nbPlan *plan) { return plan->reservedWork > 0 || plan->needForDirect != nbNeedNone; }

bool nbSolveDirectIslands(nbSolving *solving) {
  const nbStep *step = solving->step;
  int *islands = nbScratchArray(step->scratch, int, step->islandCount), count = 0;
  for (int i = 0; islands && i < step->islandCount; i++) {
    islands[count] = i;
    count += isForDirect(&solving->plans[i]);
  }
  if (!islands || !nbSortBySize(step, islands, count)) {
    return false;
  }
  int mildWorks[2] = {(int)(forMildNeeds[0] * (dReal)step->world->maxWork),
                      (int)(forMildNeeds[1] * (dReal)step->world->maxWork)};
  for (int i = 0; i < count; i++) {
    nbPlan *plan = &solving->plans[islands[i]];
    int *mildWork = &mildWorks[step->islands[islands[i]].joints.count > 0];
    if (plan->needForDirect == nbNeedMild && !reconsiderMildNeed(solving, islands[i], *mildWork)) {
      return false;
    }
    if (!isForDirect(plan)) {
      continue; // It has no need after all, or an earlier one has taken it in.
    }
    // Most take far less than they may, so each is allowed several times an equal share.
    int needed = nbWorkOfDirect(&step->islands[islands[i]], &plan->effort), spare = nbMaxInt(solving->spareWork, 0);
    int allowance = plan->reservedWork + (int)nbMinDouble(spare, nbMaxDouble(8.0 * spare / (count - i), 4.0 * needed));
    if (plan->reservedWork == 0 && allowance < 2 * needed) {
      plan->wasDenied = true;
      continue;
    }
    solving->spareWork += plan->reservedWork;
    plan->reservedWork = 0;
    plan->method = nbIslandDirect;
    int before = solving->spareWork;
    if (!solveIsland(solving, islands[i], allowance)) {
      return false;
    }
    *mildWork -= plan->needForDirect == nbNeedMild ? before - solving->spareWork : 0;
  }
  return true;
}
