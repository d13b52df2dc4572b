/* Our own sort, so that the order is the same with every C library. */
#pragma once

#include <stdint.h>

typedef struct nbSortItem {
  uint64_t key, value;
} nbSortItem;

/* By rising key; items with equal keys keep their order. `spare` has room for `count` items. */
void nbSort(nbSortItem *items, nbSortItem *spare, int count);

/* A key that orders as the number does. */
uint32_t nbSortKeyOf(float value);
