/* dWorldQuickStep: sub-steps of soft constraints. docs/architecture.md derives the method. */
#pragma once

#include "solver/problem.h"

typedef struct nbSoft nbSoft;

/* Works out the step in `scratch`, and moves nothing yet. Returns NULL when out of memory. */
nbSoft *nbSolveSoft(const nbProblem *problem, nbScratch *scratch);

/* Writes the result to the bodies, the manifolds, the joints and the reports. Returns how many colours it took. */
int nbCommitSoft(nbSoft *soft);
