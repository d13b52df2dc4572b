/* dWorldStep shares the soft solver: every island counts as too large for a direct one. */
#include "solver/exact.h"
#include "solver/flight.h"

nbExactResult nbSolveExact(const nbProblem *problem, int *rows) {
  (void)problem;
  *rows = 0;
  return nbExactTooLarge;
}

void nbIntegrateExact(nbMotion *motion, nbVec3 gravity, dReal dt) { nbFly(NULL, &motion, 1, gravity, dt); }
