/* The islands of the iterative solver. All that need the same sub-steps are solved together, which fills its lanes. */
#include "solver/work.h"
#include "stepping/solving.h"

static bool conclude(nbSolving *solving, const nbProblem *problem, const nbIterativeResult *result, const int *islands,
                     int count, int substeps) {
  nbSolvedIsland solved = {.contacts = problem->contacts,
                           .joints = problem->joints,
                           .energies = result->energies,
                           .duration = problem->dt,
                           .endsStep = true};
  for (int i = 0; i < count; i++) {
    const nbIsland *island = &solving->step->islands[islands[i]];
    solved.island = islands[i];
    solved.contactCount = island->contacts.count;
    nbOutcome outcome;
    if (!nbConcludeSolve(solving, &solved, NULL, &outcome)) {
      return false;
    }
    solving->plans[islands[i]].substeps = substeps;
    nbJudgeIterative(solving, islands[i], &outcome);
    solved.contacts += island->contacts.count;
    solved.joints += island->joints.count;
  }
  return true;
}

/* They all have the plan of the first. The work of their sub-steps has been paid for already. */
static bool solveTogether(nbSolving *solving, const int *islands, int count) {
  nbPlan *plan = &solving->plans[islands[0]];
  nbScratch *scratch = nbBorrowScratch(solving->step->world->object.context);
  if (!scratch) {
    return false;
  }
  solving->spareWork += plan->reservedWork;
  plan->reservedWork = 0;
  nbIterativeOptions options = {.duration = solving->step->dt,
                                .substeps = solving->leastSubsteps << plan->doublings,
                                .coreSag = plan->coreSag,
                                .mostDirectWork =
                                    nbMaxInt(solving->spareWork / (plan->coreSag > 0 ? 4 : 2), nbDefaultMaxWork / 30)};
  nbProblem problem;
  nbIterativeResult result;
  bool solved = nbPackProblem(solving, islands, count, true, scratch, &problem) &&
                nbSolveIteratively(&problem, options, scratch, &result);
  if (solved) {
    solving->spareWork = nbMaxInt(solving->spareWork - result.directWork, -nbMostWork);
    nbNoteSolve(solving->step, &problem, nbSolveSoftly, options.substeps, result.colours, 0);
    solved = conclude(solving, &problem, &result, islands, count, options.substeps);
  }
  nbReturnScratch(scratch);
  return solved;
}

bool nbSolveIterativeIslands(nbSolving *solving) {
  const nbStep *step = solving->step;
  int *islands = nbScratchArray(step->scratch, int, step->islandCount);
  if (!islands) {
    return false;
  }
  bool solved = true;
  for (int doublings = 0, left = step->islandCount; solved && left > 0 && doublings <= nbMostDoublings; doublings++) {
    int count = 0;
    for (int i = 0; solved && i < step->islandCount; i++) {
      const nbPlan *plan = &solving->plans[i];
      left -= plan->doublings == doublings;
      if (plan->method != nbIslandIterative || plan->doublings != doublings || plan->awaitsPieces ||
          step->islands[i].bodies.count == 0) {
        continue;
      }
      if (plan->coreSag > 0) {
        solved = solveTogether(solving, &i, 1);
      } else {
        islands[count++] = i;
      }
    }
    solved = solved && (count == 0 || solveTogether(solving, islands, count));
  }
  return solved;
}

bool nbRedoIterativeIslands(nbSolving *solving) {
  const nbStep *step = solving->step;
  for (int i = 0; i < step->islandCount; i++) {
    nbPlan *plan = &solving->plans[i];
    if (!plan->needsRedo || step->islands[i].bodies.count == 0) {
      continue;
    }
    int doublings = nbMaxInt(plan->doublings, plan->effort.doublings);
    double work =
        nbWorkOfSetUp + (double)nbWorkOfSubstep(&step->islands[i]) * ((solving->leastSubsteps << doublings) + 2);
    if (work > solving->spareWork) {
      plan->wasDenied = true;
      continue;
    }
    solving->spareWork -= (int)work;
    plan->doublings = doublings;
    plan->coreSag = plan->effort.coreSag;
    nbUndoSolve(solving, i, false);
    if (!solveTogether(solving, &i, 1)) {
      return false;
    }
  }
  return true;
}
