/* The boxed linear complementarity problem of one island, solved directly and in double. */
#pragma once

#include "base/context.h"

/* The row's speed is the sum, over its two bodies, of `jacobian` times the body's six velocities. An impulse x adds x
 * times `response` to them. The solution has speed + softness x = target, unless x is at a bound that prevents it. */
typedef struct nbLcpRow {
  double jacobian[2][6], response[2][6];
  int bodies[2]; /* Body 0 does not move: its velocities and every response for it are 0. */
  double target, softness;
  double low, high; /* low <= 0 <= high */
  double impulse;
} nbLcpRow;

typedef struct nbLcp {
  nbLcpRow *rows; /* Rows that share a body should be near each other: the cost grows with their distance. */
  int count;
  double (*velocities)[6];

  /* The rows that are not held at a bound, and the Cholesky factor of their matrix. */
  int freeCount, *freeRows;
  double **factor;
  int *firstColumns; /* Each row of the factor is 0 before this. */
  bool *isFree;
  double *step, *cosines, *sines;
} nbLcp;

/* Takes the working memory for `lcp->count` rows. Check nbScratchFailed afterwards. */
void nbPrepareLcp(nbLcp *lcp, nbScratch *scratch);

/* Starts from the present impulses, which are within their bounds and in the velocities already, and updates both. */
void nbSolveLcp(nbLcp *lcp);
