/* What GJK and EPA share. Both search the Minkowski difference of two cores, a - b. Its points are differences of
 * floats held in double, so that a pebble on a kilometre of ground loses nothing to cancellation. */
#pragma once

#include "narrow/corners.h"

typedef struct nbSimplexCorner {
  nbPrecise at;
  nbVec3 onA;
  uint32_t numbers; /* Of the corners of a and b that it comes from, 16 bits each. Unused with a cylinder. */
} nbSimplexCorner;

typedef struct nbSimplex {
  nbSimplexCorner corners[4];
  double weights[4]; /* Of the point nearest to the origin. */
  int count;
} nbSimplex;

/* A search ends when its two bounds on the distance are this share of the smaller shape's size apart. */
#define NB_GAP_TOLERANCE 2e-5

static inline bool nbHasCorners(const nbConvexPair *pair) {
  return pair->a->core != nbCoreCylinder && pair->b->core != nbCoreCylinder;
}

NB_INLINE nbSimplexCorner nbDifferenceCorner(const nbConvexPair *pair, int first, int second) {
  nbVec3 onA = nbCornerAt(pair->a, first);
  return (nbSimplexCorner){nbDifference(onA, nbCornerAt(pair->b, second)), onA, (uint32_t)(first | second << 16)};
}

nbSimplexCorner nbDifferenceSupport(const nbConvexPair *pair, nbPrecise direction);

/* The gap between the surfaces, from that between the cores and the weighted corners at which it is measured. */
static inline nbGap nbGapAtSimplex(const nbConvexPair *pair, const nbSimplex *simplex, nbPrecise normal,
                                   double distance) {
  nbPrecise onA = {0, 0, 0};
  for (int i = 0; i < simplex->count; i++) {
    onA = nbPreciseAdd(onA, nbPreciseScale(nbPreciseFrom(simplex->corners[i].onA), simplex->weights[i]));
  }
  nbGap gap = {.normal = nbRounded(normal), .distance = (dReal)distance - pair->a->radius - pair->b->radius};
  gap.point = nbAddScaled(nbRounded(onA), gap.normal, -(pair->a->radius + gap.distance / 2));
  return gap;
}

/* EPA: the least way out, from a simplex that holds or touches the origin. It leaves the face that it ended on there.
 */
nbGap nbExpandSimplex(const nbConvexPair *pair, nbSimplex *simplex);
