/* Six numbers in double: a body's three linear and three angular freedoms. They are worked on two at a time. */
#pragma once

#include "math/precise.h"
#include "math/simd.h"

typedef double nbDoublePair __attribute__((vector_size(16)));

typedef union nbVec6 {
  double at[6];
  nbDoublePair pairs[3];
} nbVec6;

NB_INLINE nbVec6 nbVec6Of(nbPrecise linear, nbPrecise angular) {
  return (nbVec6){.pairs = {{linear.x, linear.y}, {linear.z, angular.x}, {angular.y, angular.z}}};
}

NB_INLINE nbPrecise nbLinearPart(const nbVec6 *a) { return (nbPrecise){a->at[0], a->at[1], a->at[2]}; }
NB_INLINE nbPrecise nbAngularPart(const nbVec6 *a) { return (nbPrecise){a->at[3], a->at[4], a->at[5]}; }

NB_INLINE double nbDot6(const nbVec6 *a, const nbVec6 *b) {
  nbDoublePair sums = a->pairs[0] * b->pairs[0] + a->pairs[1] * b->pairs[1] + a->pairs[2] * b->pairs[2];
  return sums[0] + sums[1];
}

/* sum += scale a */
NB_INLINE void nbAddScaled6(nbVec6 *sum, const nbVec6 *a, double scale) {
  sum->pairs[0] += a->pairs[0] * scale;
  sum->pairs[1] += a->pairs[1] * scale;
  sum->pairs[2] += a->pairs[2] * scale;
}

NB_INLINE nbVec6 nbScale6(const nbVec6 *a, double scale) {
  return (nbVec6){.pairs = {a->pairs[0] * scale, a->pairs[1] * scale, a->pairs[2] * scale}};
}

NB_INLINE nbVec6 nbSub6(const nbVec6 *a, const nbVec6 *b) {
  return (nbVec6){.pairs = {a->pairs[0] - b->pairs[0], a->pairs[1] - b->pairs[1], a->pairs[2] - b->pairs[2]}};
}

typedef struct nbMatrix6 {
  nbVec6 rows[6];
} nbMatrix6;

/* matrix += scale a b^T */
NB_INLINE void nbAddOuterProduct(nbMatrix6 *matrix, const nbVec6 *a, const nbVec6 *b, double scale) {
  nbVec6 scaled = nbScale6(b, scale);
  for (int i = 0; i < 6; i++) {
    nbAddScaled6(&matrix->rows[i], &scaled, a->at[i]);
  }
}
