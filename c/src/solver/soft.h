/* dWorldQuickStep: sub-steps of soft constraints. docs/architecture.md derives the method. */
#pragma once

#include "solver/problem.h"

typedef struct nbSoft nbSoft;

/* With more bodies than this, each thread takes the constraints on its own run of them. So it pays to number them by
 * place, since a body that two threads push has to travel between their caches. */
enum { nbFewBodies = 128 };

/* Works out the step in `scratch`, and moves nothing yet. Returns NULL when out of memory. */
nbSoft *nbSolveSoft(const nbProblem *problem, nbScratch *scratch);

/* Writes the result to the bodies, the manifolds, the joints and the reports. Returns how many colours it took. */
int nbCommitSoft(nbSoft *soft);
