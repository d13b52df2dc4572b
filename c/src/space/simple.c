/* The simple space: every box against every other. */
#include "space/index.h"

typedef struct Simple {
  nbIndex index;
  nbArray(int) present;
  nbArray(int) places; /* Of each box in `present`. */
} Simple;

static bool reserve(nbIndex *index, int capacity) {
  Simple *simple = (Simple *)index;
  return nbReserve(index->context, simple->present, capacity) && nbReserve(index->context, simple->places, capacity);
}

static void release(nbIndex *index) {
  nbFreeArray(index->context, ((Simple *)index)->present);
  nbFreeArray(index->context, ((Simple *)index)->places);
}

static void insert(nbIndex *index, int box) {
  Simple *simple = (Simple *)index;
  simple->places.items[box] = simple->present.count;
  simple->present.items[simple->present.count++] = box;
}

static void removeBox(nbIndex *index, int box) {
  Simple *simple = (Simple *)index;
  int last = simple->present.items[--simple->present.count];
  simple->places.items[last] = simple->places.items[box];
  simple->present.items[simple->places.items[box]] = last;
}

static void query(const nbIndex *index, nbBounds bounds, nbHits *hits) {
  const Simple *simple = (const Simple *)index;
  for (int i = 0; i < simple->present.count; i++) {
    nbTestBox(index, simple->present.items[i], bounds, hits);
  }
}

nbIndex *nbCreateSimpleIndex(nbContext *context) {
  static const nbIndexKind kind = {sizeof(Simple), reserve, release, insert, removeBox, NULL, query, NULL};
  return nbAllocateIndex(context, &kind);
}
