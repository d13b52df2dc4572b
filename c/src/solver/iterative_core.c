/* The core: where a few constraints of a large island bear a great load, they and those around them are solved directly
 * in each stage, as one big row among the others. So a heavy block on a column of crates stands however many other
 * crates touch its foot, and those cost no more than they would alone. */
#include "solver/iterative_state.h"

enum { mostBodies = 48, rings = 2, mostFactorWork = 3000 };

/* The share of an error that a sub-step undoes. */
static const double correction = 0.2;

typedef struct nbCore {
  bool *isMember; /* By constraint. */
  int *constraints, count;
  int bodies[mostBodies + 1];
  nbBlock block;
  nbVelocity applied[mostBodies + 1]; /* What the core's impulses have done to each body in the kick in hand. */
} Core;

bool nbIsInCore(const nbIterative *solver, int constraint) { return solver->core->isMember[constraint]; }

/* ---- Choosing it ---- */

/* From the forces that the last step ended with. */
static dReal sagOf(const nbIterative *solver, int constraint) {
  const nbProblem *problem = &solver->problem;
  const nbEnds *ends = nbEndsOfConstraint(problem, constraint);
  if (constraint >= problem->contactCount) {
    dReal force = nbLength(nbVecFrom(problem->joints[constraint - problem->contactCount].state->forces));
    return nbSagUnder(force * nbInverseMassOf(ends), nbJointPeriod, solver->h) /
           problem->joints[constraint - problem->contactCount].scale;
  }
  const nbContact *contact = &problem->contacts[constraint];
  dReal force = 0;
  for (int i = 0; i < contact->count; i++) {
    force += contact->manifold->points[i].normalForce;
  }
  int period = ends->index[1] ? nbDynamicContactPeriod : nbStaticContactPeriod;
  return nbSagUnder(force * nbInverseMassOf(ends), period, solver->h) / contact->scale;
}

typedef struct Members {
  int bodies[mostBodies], count;
  int *has; /* By body. */
} Members;

/* Returns false if there is no room. */
static bool addEnds(Members *members, const nbEnds *ends) {
  for (int side = 0; side < 2; side++) {
    int body = ends->index[side];
    if (body && !members->has[body]) {
      if (members->count == mostBodies) {
        return false;
      }
      members->has[members->bodies[members->count++] = body] = true;
    }
  }
  return true;
}

/* A load that has just arrived has not reached the end of its path yet, so the core reaches a little way along whatever
 * bears any force. */
static void growAlongLoads(const nbIterative *solver, Members *members) {
  const nbAdjacency *adjacency = &solver->adjacency;
  for (int ring = 0, done = 0; ring < rings; ring++) {
    for (int end = members->count; done < end; done++) {
      int body = members->bodies[done];
      for (int at = adjacency->firsts[body]; at < adjacency->firsts[body + 1]; at++) {
        int constraint = adjacency->constraints[at];
        if (sagOf(solver, constraint) > solver->options.coreSag / 16) {
          addEnds(members, nbEndsOfConstraint(&solver->problem, constraint));
        }
      }
    }
  }
}

static bool startCore(nbIterative *solver, const Members *members) {
  const nbProblem *problem = &solver->problem;
  int count = problem->contactCount + problem->jointCount;
  Core *core = nbZeroedScratchArray(solver->scratch, Core, 1);
  bool *isMember = nbScratchArray(solver->scratch, bool, count);
  int *constraints = nbScratchArray(solver->scratch, int, count);
  if (nbScratchFailed(solver->scratch) || !nbStartBlock(&core->block, problem, solver->scratch, mostBodies)) {
    return false;
  }
  core->block.system.mostWork = solver->options.mostDirectWork;
  core->isMember = isMember;
  core->constraints = constraints;
  for (int constraint = 0; constraint < count; constraint++) {
    const int *index = nbEndsOfConstraint(problem, constraint)->index;
    isMember[constraint] = (!index[0] || members->has[index[0]]) && (!index[1] || members->has[index[1]]);
    constraints[core->count] = constraint;
    core->count += isMember[constraint];
  }
  solver->core = core;
  return true;
}

bool nbFindCore(nbIterative *solver) {
  const nbProblem *problem = &solver->problem;
  if (solver->options.coreSag == 0) {
    return true;
  }
  if (!nbNeedAdjacency(solver)) {
    return false;
  }
  Members members = {.has = solver->blockIndexOf};
  bool fits = true;
  // If there are too many, the worst come first.
  for (int level = 4; level >= 0 && fits; level--) {
    for (int constraint = 0; fits && constraint < problem->contactCount + problem->jointCount; constraint++) {
      if (sagOf(solver, constraint) > solver->options.coreSag * (dReal)(1 << 2 * level)) {
        fits = addEnds(&members, nbEndsOfConstraint(problem, constraint));
      }
    }
  }
  growAlongLoads(solver, &members);
  bool found = members.count == 0 || startCore(solver, &members);
  for (int i = 0; i < members.count; i++) {
    members.has[members.bodies[i]] = false;
  }
  return found;
}

/* ---- Solving it ---- */

static void setRow(const nbIterative *solver, nbBlock *block, int at, bool pushes) {
  const nbBlockRow *kept = &block->rows.items[at];
  nbSystemRow *row = &block->system.rows.items[at];
  nbSpring spring = kept->sprung ? nbSpringOf(&kept->given, solver->problem.dt, solver->h) : (nbSpring){0, 0};
  double correcting = -kept->gap * spring.rate;
  if (row->kind == nbRowStop && kept->gap > 0) {
    correcting = kept->gap > nbSlop * kept->scale ? -kept->gap * solver->inverseH : 0;
  } else if (pushes && !kept->sprung && row->kind != nbRowDrive && nbAbsDouble(kept->gap) > nbSlop * kept->scale) {
    double fastest = nbCorrectingSpeed(&solver->problem.settings);
    correcting = nbClampDouble(-kept->gap * correction * solver->inverseH, -fastest, fastest);
  }
  row->enabled = row->mobility > 0;
  row->target = kept->wanted + correcting;
  row->compliance = spring.compliance / solver->kick;
  row->limit = kept->given.limit * solver->kick;
  row->impulse = kept->force * solver->kick;
}

/* Takes back what the core has done in this kick, and does it afresh. */
static void solveCore(nbIterative *solver, Core *core, dReal growth, bool pushes) {
  nbBlock *block = &core->block;
  nbSystem *system = &block->system;
  for (int at = 1; at < system->bodyCount; at++) {
    nbVelocity *now = &solver->bodies[core->bodies[at]].now;
    now->velocity -= core->applied[at].velocity * growth;
    now->spin -= core->applied[at].spin * growth;
    system->velocities[at] = block->spare[1][at] = nbToBlock(block, at, *now);
  }
  for (int at = 0; at < system->rows.count; at++) {
    setRow(solver, block, at, pushes);
  }
  if (block->isLaidOut && system->work < system->mostWork) {
    nbSolveByNewton(system, false);
  } else {
    nbSolveByGaussSeidel(system, 2);
  }
  for (int at = 1; at < system->bodyCount; at++) {
    nbVelocity *now = &solver->bodies[core->bodies[at]].now;
    nbVec6 change = nbSub6(&system->velocities[at], &block->spare[1][at]);
    core->applied[at] = nbFromBlock(block, at, &change);
    now->velocity += core->applied[at].velocity;
    now->spin += core->applied[at].spin;
  }
  for (int at = 0; at < system->rows.count; at++) {
    block->rows.items[at].force = system->rows.items[at].impulse / solver->kick;
  }
  nbStoreForces(block);
}

bool nbRunCore(nbIterative *solver, nbSolverStage stage) {
  Core *core = solver->core;
  nbBlock *block = &core->block;
  if (stage == nbStageStore) {
    nbMeasureStrains(block);
    solver->work += block->system.work;
    return true;
  }
  if ((stage == nbStagePrepare || stage == nbStageRelax) &&
      !(nbFillBlock(solver, block, core->constraints, core->count, core->bodies) &&
        nbLayOutBlock(block, mostFactorWork))) {
    return false;
  }
  bool startsKick = stage == nbStagePush || stage == nbStageSettle;
  solveCore(solver, core, startsKick ? solver->kickGrowth : 1, stage == nbStagePush);
  if (stage == nbStageRelax || stage == nbStageSettle) {
    nbKeepImpulses(block);
    nbNoteBlockWork(block);
    nbRecordImpulses(block);
  }
  return true;
}
