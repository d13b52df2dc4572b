/* Four manifolds, a lane for each, as the iterative solver holds them. */
#pragma once

#include "solver/iterative_state.h"

typedef struct nbNormalRow {
  nbWide3 angular1;
  nbWide mass, impulse, total;
  nbWide startSeparation, separation; /* The second is as the sub-step began. */
  nbWide3 angular2;
} nbNormalRow;

/* Two rows that share a limit: the friction of one point, or the rolling friction of a manifold. */
typedef struct nbRowPair {
  nbWide3 angular1[2];
  nbWide mass11, mass12, mass22; /* The inverse of their 2 x 2 mobility. */
  nbWide commonMass;
  nbWide impulses[2], totals[2];
  nbWide3 angular2[2];
} nbRowPair;

/* An impulse is limited to share x normal impulse + force x the length of the kick. */
typedef struct nbWideLimit {
  nbWide share, force;
} nbWideLimit;

typedef struct nbFriction {
  nbWide3 axes[2];
  nbWideLimit limit;
  nbMask hasSlid;
  nbRowPair points[];
} nbFriction;

/* The speeds that the three rows of a point want: along the normal, then along the two axes. */
typedef struct nbPointTargets {
  nbWide speeds[3];
  nbWide rates[3]; /* Of those speeds, as the bodies turn together. */
  nbWide drift;    /* How fast a kinematic body opens the gap. */
} nbPointTargets;

/* What only some contacts have: softness, moving surfaces, two limits, slip and rolling friction. A lane that has none
 * of these holds values that change no bit of its result. */
typedef struct nbExtras {
  nbMask isSprung, isRound, rollsRound;
  nbWide rate, compliance;
  nbWideLimit secondLimit;
  nbWide slips[2];
  nbWide work;

  bool rolls;
  nbRowPair rolling, twisting; /* The second row of `twisting` is empty. */
  nbWideLimit rollingLimits[3];
  nbWide rollingTargets[3];
  nbPointTargets targets[];
} nbExtras;

/* Its points follow, then its friction, which pushing does not read, and then its extras if it has them. */
typedef struct nbContactBatch {
  int index1[nbLanes], index2[nbLanes], target1[nbLanes], target2[nbLanes];
  int pointCount;
  bool hasExtras;
  nbWide3 normal;
  nbWide deep; /* A separation under which the contact stops giving. */
  nbNormalRow points[];
} nbContactBatch;

NB_INLINE nbFriction *nbFrictionOf(nbContactBatch *batch) { return (nbFriction *)(batch->points + batch->pointCount); }
NB_INLINE nbExtras *nbExtrasOf(nbContactBatch *batch) {
  return (nbExtras *)(nbFrictionOf(batch)->points + batch->pointCount);
}

/* Every kernel is written once and compiled for each case: `two` is false where no lane has a second body. */

NB_INLINE nbWide nbTurningSpeed(const nbWideBody *a, const nbWideBody *b, const nbWide3 *angular1,
                                const nbWide3 *angular2, bool two) {
  return two ? nbWideDot(*angular1, a->spin) + nbWideDot(*angular2, b->spin) : nbWideDot(*angular1, a->spin);
}

NB_INLINE void nbTurnBy(nbWideBody *a, nbWideBody *b, const nbWide3 *angular1, const nbWide3 *angular2, nbWide impulse,
                        bool two) {
  a->spin = nbWideAddScaled(a->spin, *angular1, impulse);
  if (two) {
    b->spin = nbWideAddScaled(b->spin, *angular2, impulse);
  }
}

/* Applies the sum of the linear impulses, and writes the bodies back. */
NB_INLINE void nbFinishBatch(const nbIterative *solver, const nbContactBatch *batch, nbWideBody *a, nbWideBody *b,
                             nbWide3 impulse, bool two) {
  a->velocity = nbWideAddScaled(a->velocity, impulse, a->inverseMass);
  nbScatterBodies(solver->bodies, batch->target1, a);
  if (two) {
    b->velocity = nbWideSubScaled(b->velocity, impulse, b->inverseMass);
    nbScatterBodies(solver->bodies, batch->target2, b);
  }
}

/* ---- contact_batches.c ---- */

void nbPrepareContactBatches(const nbIterative *solver, int first, int end, bool two);
void nbStoreContactBatches(const nbIterative *solver, int first, int end);
