/* The sweep-and-prune space: boxes kept in order of where they start along one axis. A query sweeps along that order,
 * stops at the first box that starts beyond it, and prunes each run of boxes that all end before it. */
#include "base/sort.h"
#include "space/index.h"

enum { runLength = 16 };

typedef struct Sweep {
  nbIndex index;
  int axis;
  nbArray(nbSortItem) order; /* The value is the box. */
  nbArray(nbSortItem) fresh; /* Inserted since the last settling. */
  nbArray(nbSortItem) spare;
  nbArray(dReal) runEnds;
  nbArray(bool) dropped; /* By box: its entry in `order` is out of date. */
} Sweep;

static bool reserve(nbIndex *index, int capacity) {
  Sweep *sweep = (Sweep *)index;
  nbContext *context = index->context;
  return nbReserve(context, sweep->order, capacity) && nbReserve(context, sweep->fresh, capacity) &&
         nbReserve(context, sweep->spare, capacity) && nbReserve(context, sweep->runEnds, capacity / runLength + 1) &&
         nbReserve(context, sweep->dropped, capacity);
}

static void release(nbIndex *index) {
  Sweep *sweep = (Sweep *)index;
  nbFreeArray(index->context, sweep->order);
  nbFreeArray(index->context, sweep->fresh);
  nbFreeArray(index->context, sweep->spare);
  nbFreeArray(index->context, sweep->runEnds);
  nbFreeArray(index->context, sweep->dropped);
}

static void insert(nbIndex *index, int box) {
  Sweep *sweep = (Sweep *)index;
  sweep->fresh.items[sweep->fresh.count++] = (nbSortItem){nbSortKeyOf(index->boxes[box].low[sweep->axis]), box};
}

static void removeBox(nbIndex *index, int box) { ((Sweep *)index)->dropped.items[box] = true; }

static void settle(nbIndex *index) {
  Sweep *sweep = (Sweep *)index;
  nbSortItem *order = sweep->order.items, *fresh = sweep->fresh.items;
  int kept = 0, added = sweep->fresh.count;
  for (int i = 0; i < sweep->order.count; i++) {
    if (!sweep->dropped.items[order[i].value]) {
      order[kept++] = order[i];
    }
    sweep->dropped.items[order[i].value] = false;
  }
  nbSort(fresh, sweep->spare.items, added);
  sweep->order.count = kept + added;
  sweep->fresh.count = 0;
  for (int to = kept + added; added > 0;) { // Merging from the far end needs no second array.
    order[--to] = kept > 0 && order[kept - 1].key > fresh[added - 1].key ? order[--kept] : fresh[--added];
  }
  for (int i = 0; i < sweep->order.count; i++) {
    dReal end = index->boxes[order[i].value].high[sweep->axis], *runEnd = &sweep->runEnds.items[i / runLength];
    *runEnd = i % runLength ? nbMax(*runEnd, end) : end;
  }
}

static void query(const nbIndex *index, nbBounds bounds, nbHits *hits) {
  const Sweep *sweep = (const Sweep *)index;
  for (int i = 0; i < sweep->order.count; i++) {
    int box = (int)sweep->order.items[i].value;
    if (i % runLength == 0 && sweep->runEnds.items[i / runLength] < bounds.low[sweep->axis]) {
      i += runLength - 1;
    } else if (index->boxes[box].low[sweep->axis] > bounds.high[sweep->axis]) {
      break;
    } else {
      nbTestBox(index, box, bounds, hits);
    }
  }
}

static void describe(const nbIndex *index, nbCellList *cells) {
  const Sweep *sweep = (const Sweep *)index;
  for (int first = 0; first < sweep->order.count; first += runLength) {
    int count = nbMinInt(runLength, sweep->order.count - first);
    nbBounds bounds = nbEmptyBounds();
    for (int i = first; i < first + count; i++) {
      bounds = nbBoundsUnion(bounds, index->boxes[sweep->order.items[i].value]);
    }
    nbAddCell(cells, bounds, 0, count);
  }
}

nbIndex *nbCreateSweepIndex(nbContext *context, int axis) {
  static const nbIndexKind kind = {sizeof(Sweep), reserve, release, insert, removeBox, settle, query, describe};
  Sweep *sweep = nbAllocateIndex(context, &kind);
  if (sweep) {
    sweep->axis = axis;
  }
  return (nbIndex *)sweep;
}
