/* What makes one kind of space differ from another: a structure that finds the boxes that overlap a given one.
 * It sees only numbered boxes, all finite. */
#pragma once

#include "base/context.h"
#include "math/bounds.h"

#include <nestbox/space.h>

typedef struct nbIndex nbIndex;

typedef struct nbHits {
  int *items; /* Has room for every box. */
  int count;
  int64_t tests; /* Of one box against another, summed over all queries. */
} nbHits;

typedef struct nbCellList {
  nbSpaceCell *items;
  int count, capacity;
} nbCellList;

/* Only `reserve` can fail. After a run of inserts and removals, `settle` comes before the next query. */
typedef struct nbIndexKind {
  size_t size;
  /* Makes room for boxes 0 to capacity - 1, which is more than `index->capacity`. */
  bool (*reserve)(nbIndex *index, int capacity);
  void (*release)(nbIndex *index);
  void (*insert)(nbIndex *index, int box);
  void (*remove)(nbIndex *index, int box);
  void (*settle)(nbIndex *index); /* May be NULL. */
  /* Appends each box that overlaps or touches `bounds`, which may be infinite, once. */
  void (*query)(const nbIndex *index, nbBounds bounds, nbHits *hits);
  void (*describe)(const nbIndex *index, nbCellList *cells); /* May be NULL. */
} nbIndexKind;

struct nbIndex {
  const nbIndexKind *kind;
  nbContext *context;
  const nbBounds *boxes; /* A box does not change between its insertion and its removal. */
  int capacity;
};

/* Each returns NULL when out of memory. */
nbIndex *nbCreateSimpleIndex(nbContext *context);
nbIndex *nbCreateHashIndex(nbContext *context, int lowLevel, int highLevel);
nbIndex *nbCreateQuadtreeIndex(nbContext *context, nbVec3 centre, nbVec3 extents, int depth);
nbIndex *nbCreateSweepIndex(nbContext *context, int axis);
nbIndex *nbCreateTreeIndex(nbContext *context);

static inline void *nbAllocateIndex(nbContext *context, const nbIndexKind *kind) {
  nbIndex *index = nbAllocate(context, kind->size);
  if (index) {
    *index = (nbIndex){.kind = kind, .context = context};
  }
  return index;
}

static inline bool nbReserveIndex(nbIndex *index, int capacity) {
  if (capacity > index->capacity) {
    if (!index->kind->reserve(index, capacity)) {
      return false;
    }
    index->capacity = capacity;
  }
  return true;
}

static inline void nbSettleIndex(nbIndex *index) {
  if (index->kind->settle) {
    index->kind->settle(index);
  }
}

static inline void nbDestroyIndex(nbIndex *index) {
  if (index) {
    index->kind->release(index);
    nbFree(index->context, index, index->kind->size);
  }
}

static inline void nbTestBox(const nbIndex *index, int box, nbBounds bounds, nbHits *hits) {
  hits->tests++;
  if (nbBoundsOverlap(index->boxes[box], bounds)) {
    hits->items[hits->count++] = box;
  }
}

static inline void nbAddCell(nbCellList *cells, nbBounds bounds, int level, int members) {
  if (cells->count < cells->capacity) {
    nbSpaceCell *cell = &cells->items[cells->count];
    nbBoundsTo(cell->bounds, bounds);
    cell->level = level;
    cell->members = members;
  }
  cells->count++;
}

/* Doubly linked lists of boxes. A link or a head holds the box's number plus one, so that zeroed memory is empty. */
typedef struct nbLink {
  int previous, next;
} nbLink;

static inline void nbLinkBox(nbLink *links, int *head, int box) {
  links[box] = (nbLink){0, *head};
  if (*head) {
    links[*head - 1].previous = box + 1;
  }
  *head = box + 1;
}

static inline void nbUnlinkBox(nbLink *links, int *head, int box) {
  nbLink link = links[box];
  *(link.previous ? &links[link.previous - 1].next : head) = link.next;
  if (link.next) {
    links[link.next - 1].previous = link.previous;
  }
}

static inline void nbTestList(const nbIndex *index, const nbLink *links, int head, nbBounds bounds, nbHits *hits) {
  for (int at = head; at; at = links[at - 1].next) {
    nbTestBox(index, at - 1, bounds, hits);
  }
}
