/* Arranging constraints so that no batch, and no colour of batches, holds a body twice. */
#include "solver/soft_state.h"

/* Each range of colours ends with one for the items that found no other. Those get a colour each. */
enum { rangeSize = 32, overflow = rangeSize - 1, colourCount = 2 * rangeSize, sizes = 4 };

bool nbColourItems(nbScratch *scratch, const nbColourItem *items, int count, int bodyCount, bool staticApart,
                   nbBatches *batches) {
  if (count == 0) {
    return true;
  }
  uint32_t *taken = nbTake(scratch, uint32_t, 2 * bodyCount);
  uint8_t *keys = nbTake(scratch, uint8_t, count);
  if (nbScratchFailed(scratch)) {
    return false;
  }
  memset(taken, 0, 2 * (size_t)bodyCount * sizeof *taken);
  int places[colourCount * sizes] = {0};
  for (int i = 0; i < count; i++) {
    const nbColourItem *item = &items[i];
    int range = staticApart && item->body2 == 0;
    uint32_t *used = taken + range * bodyCount;
    int colour = __builtin_ctz(~(used[item->body1] | used[item->body2]) | 1U << overflow);
    used[item->body1] |= 1U << colour;
    used[item->body2] |= 1U << colour;
    used[0] = 0;
    keys[i] = (uint8_t)((range * rangeSize + colour) * sizes + sizes - item->size);
    places[keys[i]]++;
  }

  int overflowing = 0;
  for (int size = 0; size < sizes; size++) {
    overflowing += places[overflow * sizes + size] + places[(rangeSize + overflow) * sizes + size];
  }
  batches->colours = nbTake(scratch, nbColour, colourCount + overflowing);
  if (!batches->colours) {
    return false;
  }
  for (int colour = 0; colour < colourCount; colour++) {
    int stride = colour % rangeSize == overflow ? nbLanes : 1, lanes = 0;
    for (int *place = places + colour * sizes; place < places + (colour + 1) * sizes; place++) {
      int members = *place;
      *place = nbLanes * batches->count + lanes;
      lanes += members * stride;
    }
    for (int left = (lanes + nbLanes - 1) / nbLanes; left > 0;) {
      int length = stride > 1 ? 1 : left;
      batches->colours[batches->colourCount++] = (nbColour){batches->count, length, colour >= rangeSize};
      batches->count += length;
      left -= length;
    }
  }

  int *lanes = nbTake(scratch, int, nbLanes * batches->count);
  if (!lanes) {
    return false;
  }
  memset(lanes, 0xff, (size_t)batches->count * nbLanes * sizeof *lanes);
  for (int i = 0; i < count; i++) {
    lanes[places[keys[i]]] = items[i].source;
    places[keys[i]] += keys[i] / sizes % rangeSize == overflow ? nbLanes : 1;
  }
  batches->lanes = lanes;
  return true;
}
