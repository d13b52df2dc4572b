/* Disjoint sets of numbers, as a forest in which each number names its parent. */
#pragma once

#include "base/context.h"

/* NULL when out of memory. */
static inline int *nbTakeSingletons(nbScratch *scratch, int count) {
  int *parents = nbScratchArray(scratch, int, count);
  for (int i = 0; parents && i < count; i++) {
    parents[i] = i;
  }
  return parents;
}

static inline int nbFindRoot(int *parents, int at) {
  while (parents[at] != at) {
    at = parents[at] = parents[parents[at]];
  }
  return at;
}

/* The lower root becomes the root of both, so a parent is always lower than its child. */
static inline void nbUnite(int *parents, int a, int b) {
  a = nbFindRoot(parents, a);
  b = nbFindRoot(parents, b);
  parents[a > b ? a : b] = a > b ? b : a;
}
