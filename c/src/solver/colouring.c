/* Arranging constraints so that no batch, and no colour of batches, holds a body twice. */
#include "solver/iterative_state.h"

#include <nestbox/threads.h>

/* Each range of colours ends with one for the items that found no other. Those get a colour each. */
enum { rangeSize = 32, overflow = rangeSize - 1, colourCount = 2 * rangeSize, sizes = nbItemSizes };

/* Items are sorted by colour, then by the thread whose run of bodies they act on, then by falling size. The order
 * within a colour changes no result. */
typedef struct Sorting {
  int *places; /* By key: first a count, then the next lane. */
  int keysPerColour;
} Sorting;

static bool layOut(nbScratch *scratch, const Sorting *sorting, nbBatches *batches) {
  int overflowing = 0;
  for (int size = 0; size < sizes; size++) {
    overflowing += sorting->places[overflow * sorting->keysPerColour + size] +
                   sorting->places[(rangeSize + overflow) * sorting->keysPerColour + size];
  }
  batches->colours = nbScratchArray(scratch, nbColour, colourCount + overflowing);
  for (int colour = 0; batches->colours && colour < colourCount; colour++) {
    int stride = colour % rangeSize == overflow ? nbLanes : 1, lanes = 0;
    for (int key = colour * sorting->keysPerColour; key < (colour + 1) * sorting->keysPerColour; key++) {
      int members = sorting->places[key];
      lanes = key % sizes ? lanes : (lanes + nbLanes - 1) / nbLanes * nbLanes; // No batch spans two threads' runs.
      sorting->places[key] = nbLanes * batches->count + lanes;
      lanes += members * stride;
    }
    for (int left = (lanes + nbLanes - 1) / nbLanes; left > 0;) {
      int length = stride > 1 ? 1 : left;
      batches->colours[batches->colourCount++] = (nbColour){batches->count, length, colour >= rangeSize};
      batches->count += length;
      left -= length;
    }
  }
  batches->lanes = nbScratchArray(scratch, int, nbLanes * batches->count);
  return batches->lanes != NULL;
}

bool nbColourItems(nbScratch *scratch, const nbColourItem *items, int count, int bodyCount, bool staticApart,
                   nbBatches *batches) {
  if (count == 0) {
    return true;
  }
  int threads = bodyCount > nbFewBodies ? nbGetThreadCount() : 1;
  Sorting sorting = {nbScratchArray(scratch, int, colourCount *threads *sizes), threads * sizes};
  uint32_t *taken = nbScratchArray(scratch, uint32_t, 2 * bodyCount);
  struct {
    uint16_t key, stride;
  } *sorted = nbScratchTake(scratch, (size_t)count, sizeof *sorted);
  if (nbScratchFailed(scratch)) {
    return false;
  }
  memset(taken, 0, 2 * (size_t)bodyCount * sizeof *taken);
  memset(sorting.places, 0, (size_t)colourCount * sorting.keysPerColour * sizeof(int));
  uint64_t runsPerBody = ((uint64_t)threads << 32) / (uint64_t)bodyCount;
  for (int i = 0; i < count; i++) {
    const nbColourItem *item = &items[i];
    int range = staticApart && item->body2 == 0;
    uint32_t *used = taken + range * bodyCount;
    int colour = __builtin_ctz(~(used[item->body1] | used[item->body2]) | 1U << overflow);
    used[item->body1] |= 1U << colour;
    used[item->body2] |= 1U << colour;
    used[0] = 0;
    int run = colour == overflow ? 0 : (int)((uint64_t)item->body1 * runsPerBody >> 32);
    sorted[i].key = (uint16_t)(((range * rangeSize + colour) * threads + run) * sizes + sizes - item->size);
    sorted[i].stride = colour == overflow ? nbLanes : 1;
    sorting.places[sorted[i].key]++;
  }
  if (!layOut(scratch, &sorting, batches)) {
    return false;
  }
  memset(batches->lanes, 0xff, (size_t)batches->count * nbLanes * sizeof *batches->lanes);
  for (int i = 0; i < count; i++) {
    batches->lanes[sorting.places[sorted[i].key]] = items[i].source;
    sorting.places[sorted[i].key] += sorted[i].stride;
  }
  return true;
}
