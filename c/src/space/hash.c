/* The hash space: grids of cubes whose sizes are powers of two. A box is filed once, under the cell of its low corner,
 * at the finest level whose cells are as large as it is. So it can reach one cell further, and no more. */
#include "space/index.h"

enum { mostLevels = 2 * nbMaxHashLevel + 2 };

typedef struct Cell {
  int at[3];
  int level; /* Counted from the lowest. The one above the highest holds the boxes that fit no cell. */
} Cell;

typedef struct Hash {
  nbIndex index;
  int lowLevel, levelCount;
  nbArray(Cell) cells; /* By box. */
  nbArray(nbLink) inBucket;
  nbArray(nbLink) inLevel;
  nbArray(int) buckets; /* The count is a power of two. */
  struct {
    int first, count;
  } levels[mostLevels];
} Hash;

static double cellSize(const Hash *hash, int level) {
  int exponent = hash->lowLevel + level;
  return exponent < 0 ? 1.0 / (1 << -exponent) : (double)(1 << exponent);
}

/* Clamping keeps the order, so far-away boxes share the outermost cells and are still found. */
static int cellAt(double scaled) {
  const double limit = 1 << 30;
  scaled = scaled < -limit ? -limit : (scaled > limit ? limit : scaled);
  int cell = (int)scaled;
  return cell - (cell > scaled);
}

static int *bucketOf(const Hash *hash, Cell cell) {
  uint32_t mixed = (uint32_t)cell.at[0] * 0x9e3779b1U + (uint32_t)cell.at[1] * 0x85ebca77U +
                   (uint32_t)cell.at[2] * 0xc2b2ae3dU + (uint32_t)cell.level * 0x27d4eb2fU;
  return &hash->buckets.items[(mixed ^ mixed >> 15) & ((uint32_t)hash->buckets.count - 1)];
}

static bool sameCell(Cell a, Cell b) {
  return a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2] && a.level == b.level;
}

static bool reserve(nbIndex *index, int capacity) {
  Hash *hash = (Hash *)index;
  int buckets = 16;
  while (buckets / 2 < capacity) {
    buckets *= 2;
  }
  if (!nbReserve(index->context, hash->cells, capacity) || !nbReserve(index->context, hash->inBucket, capacity) ||
      !nbReserve(index->context, hash->inLevel, capacity) || !nbReserve(index->context, hash->buckets, buckets)) {
    return false;
  }
  hash->buckets.count = buckets;
  memset(hash->buckets.items, 0, (size_t)buckets * sizeof(int));
  for (int level = 0; level <= hash->levelCount; level++) {
    for (int at = hash->levels[level].first; at; at = hash->inLevel.items[at - 1].next) {
      nbLinkBox(hash->inBucket.items, bucketOf(hash, hash->cells.items[at - 1]), at - 1);
    }
  }
  return true;
}

static void release(nbIndex *index) {
  Hash *hash = (Hash *)index;
  nbFreeArray(index->context, hash->cells);
  nbFreeArray(index->context, hash->inBucket);
  nbFreeArray(index->context, hash->inLevel);
  nbFreeArray(index->context, hash->buckets);
}

static void insert(nbIndex *index, int box) {
  Hash *hash = (Hash *)index;
  nbBounds bounds = index->boxes[box];
  Cell cell = {{0, 0, 0}, 0};
  double size = cellSize(hash, 0);
  for (int axis = 0; axis < 3; axis++) {
    for (; cell.level < hash->levelCount && (double)bounds.high[axis] - bounds.low[axis] > size; cell.level++) {
      size *= 2;
    }
  }
  for (int axis = 0; axis < 3; axis++) {
    cell.at[axis] = cellAt(bounds.low[axis] / size);
  }
  hash->cells.items[box] = cell;
  nbLinkBox(hash->inBucket.items, bucketOf(hash, cell), box);
  nbLinkBox(hash->inLevel.items, &hash->levels[cell.level].first, box);
  hash->levels[cell.level].count++;
}

static void removeBox(nbIndex *index, int box) {
  Hash *hash = (Hash *)index;
  Cell cell = hash->cells.items[box];
  nbUnlinkBox(hash->inBucket.items, bucketOf(hash, cell), box);
  nbUnlinkBox(hash->inLevel.items, &hash->levels[cell.level].first, box);
  hash->levels[cell.level].count--;
}

/* Returns false, having done nothing, if looking up the cells would cost more than testing the whole level. */
static bool queryCells(const Hash *hash, int level, nbBounds bounds, nbHits *hits) {
  double scale = 1 / cellSize(hash, level), cells = 1;
  int low[3], high[3];
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = cellAt(bounds.low[axis] * scale) - 1;
    high[axis] = cellAt(bounds.high[axis] * scale);
    cells *= (double)high[axis] - low[axis] + 1;
  }
  if (cells > hash->levels[level].count) {
    return false;
  }
  Cell cell = {.level = level};
  for (cell.at[0] = low[0]; cell.at[0] <= high[0]; cell.at[0]++) {
    for (cell.at[1] = low[1]; cell.at[1] <= high[1]; cell.at[1]++) {
      for (cell.at[2] = low[2]; cell.at[2] <= high[2]; cell.at[2]++) {
        for (int at = *bucketOf(hash, cell); at; at = hash->inBucket.items[at - 1].next) {
          if (sameCell(hash->cells.items[at - 1], cell)) {
            nbTestBox(&hash->index, at - 1, bounds, hits);
          }
        }
      }
    }
  }
  return true;
}

static void query(const nbIndex *index, nbBounds bounds, nbHits *hits) {
  const Hash *hash = (const Hash *)index;
  for (int level = 0; level <= hash->levelCount; level++) {
    if (hash->levels[level].count > 0 && (level == hash->levelCount || !queryCells(hash, level, bounds, hits))) {
      nbTestList(index, hash->inLevel.items, hash->levels[level].first, bounds, hits);
    }
  }
}

static void describe(const nbIndex *index, nbCellList *cells) {
  const Hash *hash = (const Hash *)index;
  for (int level = 0; level < hash->levelCount; level++) {
    for (int box = hash->levels[level].first; box; box = hash->inLevel.items[box - 1].next) {
      // The first box of a cell in its bucket speaks for the cell.
      Cell cell = hash->cells.items[box - 1];
      int members = 0;
      for (int at = *bucketOf(hash, cell); at; at = hash->inBucket.items[at - 1].next) {
        if (sameCell(hash->cells.items[at - 1], cell)) {
          if (members == 0 && at != box) {
            break;
          }
          members++;
        }
      }
      if (members > 0) {
        dReal size = (dReal)cellSize(hash, level);
        nbVec3 low = nbScale(nbVec(cell.at[0], cell.at[1], cell.at[2]), size);
        nbAddCell(cells, nbBoundsFrom(low, nbAdd(low, nbVec(size, size, size))), hash->lowLevel + level, members);
      }
    }
  }
}

nbIndex *nbCreateHashIndex(nbContext *context, int lowLevel, int highLevel) {
  static const nbIndexKind kind = {sizeof(Hash), reserve, release, insert, removeBox, NULL, query, describe};
  Hash *hash = nbAllocateIndex(context, &kind);
  if (hash) {
    hash->lowLevel = lowLevel;
    hash->levelCount = highLevel - lowLevel + 1;
  }
  return (nbIndex *)hash;
}
