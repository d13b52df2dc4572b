/* Packing islands into problems, and handing those to a stepper. */
#include "solver/exact.h"
#include "solver/flight.h"
#include "solver/soft.h"
#include "world/step.h"

#include <nestbox/threads.h>

enum { mostSubsteps = 64 };

/* 20 iterations, ODE's default, stand for 240 sub-steps a second. Rounding keeps a float 1/60 at 4. */
static int usualSubsteps(const nbWorld *world, dReal dt) {
  dReal wanted = dt * 12 * world->iterations + 0.5F;
  return world->substeps ? world->substeps : (int)nbClamp(wanted, 1, mostSubsteps);
}

typedef struct Packing {
  nbProblem *problems;
  int count;
  nbMotion **free;
  int freeCount;
  int *problemOf; /* By island. */
  int *indexOf;   /* By awake index plus one. */
} Packing;

static nbProblem *problemFor(const nbStep *step, const Packing *packing, int awakeIndex) {
  return &packing->problems[step->islands ? packing->problemOf[step->islandOf[awakeIndex]] : 0];
}

/* dWorldStep takes one island at a time. The soft step takes together all that need the same sub-steps. */
static bool planProblems(const nbStep *step, Packing *packing) {
  const nbWorld *world = step->world;
  packing->count = step->exact ? step->islandCount : nbMostDoublings + 1;
  packing->problems = nbScratchArray(step->scratch, nbProblem, packing->count);
  packing->problemOf = nbScratchArray(step->scratch, int, step->islandCount);
  if (nbScratchFailed(step->scratch)) {
    return false;
  }
  int substeps = usualSubsteps(world, step->dt);
  for (int i = 0; i < packing->count; i++) {
    packing->problems[i] = (nbProblem){.context = world->object.context,
                                       .settings = world->solver,
                                       .dt = step->dt,
                                       .substeps = step->exact ? substeps : substeps << i,
                                       .bodyCount = 1};
  }
  for (int i = 0; i < step->islandCount; i++) {
    const nbIsland *island = &step->islands[i];
    packing->problemOf[i] = step->exact ? i : (world->substeps ? 0 : nbDoublingsFor(island));
    nbProblem *problem = &packing->problems[packing->problemOf[i]];
    problem->bodyCount += island->bodies;
    problem->contactCount += island->contacts;
    problem->jointCount += island->joints;
  }
  if (!step->islands && packing->count > 0) {
    packing->problems[0].bodyCount += world->awake.count;
    packing->problems[0].contactCount = step->contactCount;
    packing->problems[0].jointCount = step->jointCount;
  }
  return true;
}

static nbProblem *renumber(const nbStep *step, const Packing *packing, nbEnds *ends) {
  nbProblem *problem = problemFor(step, packing, (ends->index[0] ? ends->index[0] : ends->index[1]) - 1);
  ends->index[0] = packing->indexOf[ends->index[0]];
  ends->index[1] = packing->indexOf[ends->index[1]];
  return problem;
}

/* The awake indices in the order that problems list them: for each thread, a slab of the constrained bodies across
 * their longest extent. NULL stands for their own order. The order changes no result. */
static int *orderBySlab(const nbStep *step) {
  enum { bins = 64 };
  const nbWorld *world = step->world;
  int threads = nbGetThreadCount(), count = world->awake.count, tally[bins] = {0}, held = 0;
  if (threads == 1 || count <= nbFewBodies || step->exact) {
    return NULL;
  }
  int *order = nbScratchArray(step->scratch, int, count);
  nbWide *places = nbScratchArray(step->scratch, nbWide, count);
  uint8_t *binOf = nbScratchArray(step->scratch, uint8_t, count);
  nbBounds all = nbEmptyBounds();
  for (int i = 0; binOf && i < count; i++) {
    places[i] = world->poses.items[world->awake.items[i]->slot].position;
    all = step->islandOf[i] < 0 ? all : nbBoundsUnion(all, (nbBounds){places[i], places[i]});
    held += step->islandOf[i] >= 0;
  }
  if (held == 0) {
    return NULL;
  }
  nbWide sides = all.high - all.low;
  int axis = nbLongestAxis(sides);
  for (int i = 0; i < count; i++) {
    dReal share = (places[i][axis] - all.low[axis]) / nbMax(sides[axis], 1e-9F);
    binOf[i] = (uint8_t)nbClamp(share * bins, 0, bins - 1);
    tally[binOf[i]] += step->islandOf[i] >= 0;
  }
  int slabOf[bins], starts[nbMaxThreads + 1] = {0};
  for (int bin = 0, before = 0; bin < bins; before += tally[bin++]) {
    slabOf[bin] = nbMinInt((int)((int64_t)(before + tally[bin] / 2) * threads / held), threads - 1);
  }
  for (int i = 0; i < count; i++) {
    starts[slabOf[binOf[i]] + 1]++;
  }
  for (int slab = 1; slab < threads; slab++) {
    starts[slab] += starts[slab - 1];
  }
  for (int i = 0; i < count; i++) {
    order[starts[slabOf[binOf[i]]]++] = i;
  }
  return order;
}

static bool pack(nbStep *step, Packing *packing) {
  const nbWorld *world = step->world;
  bool whole = false; // One problem has every constraint, so it can use the step's own arrays.
  for (int i = 0; i < packing->count; i++) {
    whole |=
        packing->problems[i].contactCount == step->contactCount && packing->problems[i].jointCount == step->jointCount;
  }
  nbMotion **motions = nbScratchArray(step->scratch, nbMotion *, world->awake.count + packing->count);
  nbContact *contacts = whole ? step->contacts : nbScratchArray(step->scratch, nbContact, step->contactCount);
  nbJointLink *joints = whole ? step->joints : nbScratchArray(step->scratch, nbJointLink, step->jointCount);
  const int *order = orderBySlab(step);
  packing->free = nbScratchArray(step->scratch, nbMotion *, world->awake.count);
  packing->indexOf = nbScratchArray(step->scratch, int, world->awake.count + 1);
  if (nbScratchFailed(step->scratch)) {
    return false;
  }
  for (nbProblem *problem = packing->problems; problem < packing->problems + packing->count; problem++) {
    problem->bodies = motions;
    problem->contacts = contacts;
    problem->joints = joints;
    motions[0] = NULL;
    motions += problem->bodyCount;
    contacts += problem->contactCount;
    joints += problem->jointCount;
    problem->bodyCount = 1;
    problem->contactCount = problem->jointCount = 0;
  }
  packing->indexOf[0] = 0;
  for (int at = 0; at < world->awake.count; at++) {
    int i = order ? order[at] : at;
    nbMotion *motion = &world->awake.items[i]->motion;
    if (step->islandOf[i] < 0) {
      packing->free[packing->freeCount++] = motion;
    } else {
      nbProblem *problem = problemFor(step, packing, i);
      problem->bodies[packing->indexOf[i + 1] = problem->bodyCount++] = motion;
    }
  }
  for (int i = 0; i < step->contactCount; i++) {
    nbProblem *problem = renumber(step, packing, &step->contacts[i].ends);
    if (!whole) {
      problem->contacts[problem->contactCount] = step->contacts[i];
    }
    problem->contactCount++;
  }
  for (int i = 0; i < step->jointCount; i++) {
    nbProblem *problem = renumber(step, packing, &step->joints[i].ends);
    if (!whole) {
      problem->joints[problem->jointCount] = step->joints[i];
    }
    problem->jointCount++;
  }
  return true;
}

static void noteSolved(const nbStep *step, const nbProblem *problem, uint32_t method, int colours, int rows) {
  nbWorldStats *stats = &step->world->stats;
  int substeps = method == nbSolveDirect ? 1 : problem->substeps;
  stats->colours = nbMaxInt(stats->colours, colours);
  stats->mostSubsteps = nbMaxInt(stats->mostSubsteps, substeps);
  if (step->trace) {
    const float values[] = {
        problem->bodyCount - 1, problem->contactCount, problem->jointCount, substeps, colours, rows};
    memcpy(nbTraceAdd(step->trace, nbTraceSolve, method, 0, 0), values, sizeof values);
  }
}

static bool solveSoftly(const nbStep *step, const Packing *packing) {
  nbSoft *solved[nbMostDoublings + 1] = {0};
  for (int i = 0; i <= nbMostDoublings; i++) {
    if (packing->problems[i].bodyCount > 1) {
      solved[i] = nbSolveSoft(&packing->problems[i], step->scratch);
      if (!solved[i]) {
        return false;
      }
    }
  }
  for (int i = 0; i <= nbMostDoublings; i++) {
    if (solved[i]) {
      noteSolved(step, &packing->problems[i], nbSolveSoftly, nbCommitSoft(solved[i]), 0);
    }
  }
  nbFly(packing->free, packing->freeCount, step->world->solver.gravity, step->dt);
  return true;
}

static bool solveIslandExactly(const nbStep *step, const nbProblem *problem) {
  int rows = 0;
  nbExactResult result = nbSolveExact(problem, &rows);
  nbSoft *soft = result == nbExactTooLarge ? nbSolveSoft(problem, step->scratch) : NULL;
  if (soft) {
    noteSolved(step, problem, nbSolveFallback, nbCommitSoft(soft), rows);
  } else if (result == nbExactSolved) {
    noteSolved(step, problem, nbSolveDirect, 0, rows);
  }
  return soft || result == nbExactSolved;
}

/* Each island moves as soon as it is solved, so the motions are copied first, in case a later one runs out of memory.
 */
static bool solveExactly(const nbStep *step, const Packing *packing) {
  const nbWorld *world = step->world;
  nbMotion *saved = nbScratchArray(step->scratch, nbMotion, world->awake.count);
  bool solved = saved != NULL;
  for (int i = 0; saved && i < world->awake.count; i++) {
    saved[i] = world->awake.items[i]->motion;
  }
  for (int i = 0; i < packing->count && solved; i++) {
    solved = solveIslandExactly(step, &packing->problems[i]);
  }
  for (int i = 0; saved && !solved && i < world->awake.count; i++) {
    world->awake.items[i]->motion = saved[i];
  }
  for (int i = 0; solved && i < packing->freeCount; i++) {
    nbIntegrateExact(packing->free[i], world->solver.gravity, step->dt);
  }
  return solved;
}

bool nbSolveIslands(nbStep *step) {
  Packing packing = {0};
  if (!planProblems(step, &packing) || !pack(step, &packing)) {
    return false;
  }
  nbEndPhase(step, &step->world->stats.islandTime);
  return step->exact ? solveExactly(step, &packing) : solveSoftly(step, &packing);
}
