/* The quadtree space: a fixed region, halved again and again along its two longest extents. A box is filed in the
 * smallest block that holds it. The outer blocks reach out for ever, so boxes beyond the region are still found. */
#include "space/index.h"

typedef struct Block {
  int first;
  int total; /* Boxes in it and under it. */
} Block;

/* A block: its depth, and its column and row among the blocks of that depth. */
typedef struct Place {
  int depth, at[2];
} Place;

/* The finest columns and rows that a box covers. */
typedef struct Span {
  int low[2], high[2];
} Span;

typedef struct Quadtree {
  nbIndex index;
  nbBounds region;
  int axes[2], depth;
  double scales[2]; /* Finest blocks for each metre. */
  nbArray(Block) blocks;
  nbArray(nbLink) links;
} Quadtree;

static int blocksAbove(int depth) { return ((1 << 2 * depth) - 1) / 3; }

static Block *blockAt(const Quadtree *tree, Place place) {
  return &tree->blocks.items[blocksAbove(place.depth) + (place.at[1] << place.depth) + place.at[0]];
}

static Place parentOf(Place place) { return (Place){place.depth - 1, {place.at[0] / 2, place.at[1] / 2}}; }

static Place childOf(Place place, int child) {
  return (Place){place.depth + 1, {2 * place.at[0] + child % 2, 2 * place.at[1] + child / 2}};
}

static int finestAt(const Quadtree *tree, int side, dReal coordinate) {
  double scaled = ((double)coordinate - tree->region.low[tree->axes[side]]) * tree->scales[side];
  int last = (1 << tree->depth) - 1;
  return scaled > 0 ? (scaled < last ? (int)scaled : last) : 0;
}

static Span spanOf(const Quadtree *tree, nbBounds bounds) {
  Span span;
  for (int side = 0; side < 2; side++) {
    span.low[side] = finestAt(tree, side, bounds.low[tree->axes[side]]);
    span.high[side] = finestAt(tree, side, bounds.high[tree->axes[side]]);
  }
  return span;
}

/* Finds a box's block, and adds `change` to the totals from there up. */
static Block *tally(Quadtree *tree, int box, int change) {
  Span span = spanOf(tree, tree->index.boxes[box]);
  Place place = {tree->depth, {span.low[0], span.low[1]}};
  for (int differing = (span.low[0] ^ span.high[0]) | (span.low[1] ^ span.high[1]); differing; differing /= 2) {
    place = parentOf(place);
  }
  for (Place above = place; above.depth >= 0; above = parentOf(above)) {
    blockAt(tree, above)->total += change;
  }
  return blockAt(tree, place);
}

static bool reserve(nbIndex *index, int capacity) {
  Quadtree *tree = (Quadtree *)index;
  return nbReserve(index->context, tree->blocks, blocksAbove(tree->depth + 1)) &&
         nbReserve(index->context, tree->links, capacity);
}

static void release(nbIndex *index) {
  nbFreeArray(index->context, ((Quadtree *)index)->blocks);
  nbFreeArray(index->context, ((Quadtree *)index)->links);
}

static void insert(nbIndex *index, int box) {
  Quadtree *tree = (Quadtree *)index;
  nbLinkBox(tree->links.items, &tally(tree, box, 1)->first, box);
}

static void removeBox(nbIndex *index, int box) {
  Quadtree *tree = (Quadtree *)index;
  nbUnlinkBox(tree->links.items, &tally(tree, box, -1)->first, box);
}

static void queryBlock(const Quadtree *tree, Place place, const Span *span, const nbBounds *bounds, nbHits *hits) {
  int shift = tree->depth - place.depth;
  for (int side = 0; side < 2; side++) {
    if (place.at[side] < span->low[side] >> shift || place.at[side] > span->high[side] >> shift) {
      return;
    }
  }
  const Block *block = blockAt(tree, place);
  nbTestList(&tree->index, tree->links.items, block->first, *bounds, hits);
  for (int child = 0; child < 4 && shift > 0 && block->total > 0; child++) {
    queryBlock(tree, childOf(place, child), span, bounds, hits);
  }
}

static void query(const nbIndex *index, nbBounds bounds, nbHits *hits) {
  const Quadtree *tree = (const Quadtree *)index;
  if (tree->blocks.items) {
    Span span = spanOf(tree, bounds);
    queryBlock(tree, (Place){0, {0, 0}}, &span, &bounds, hits);
  }
}

static void describeBlock(const Quadtree *tree, Place place, nbCellList *cells) {
  const Block *block = blockAt(tree, place);
  if (block->total == 0) {
    return;
  }
  nbBounds bounds = tree->region;
  for (int side = 0; side < 2; side++) {
    int axis = tree->axes[side];
    dReal width = (bounds.high[axis] - bounds.low[axis]) / (1 << place.depth);
    bounds.low[axis] += width * place.at[side];
    bounds.high[axis] = bounds.low[axis] + width;
  }
  int members = 0;
  for (int at = block->first; at; at = tree->links.items[at - 1].next) {
    members++;
  }
  nbAddCell(cells, bounds, place.depth, members);
  for (int child = 0; child < 4 && place.depth < tree->depth; child++) {
    describeBlock(tree, childOf(place, child), cells);
  }
}

static void describe(const nbIndex *index, nbCellList *cells) {
  if (((const Quadtree *)index)->blocks.items) {
    describeBlock((const Quadtree *)index, (Place){0, {0, 0}}, cells);
  }
}

nbIndex *nbCreateQuadtreeIndex(nbContext *context, nbVec3 centre, nbVec3 extents, int depth) {
  static const nbIndexKind kind = {sizeof(Quadtree), reserve, release, insert, removeBox, NULL, query, describe};
  Quadtree *tree = nbAllocateIndex(context, &kind);
  if (!tree) {
    return NULL;
  }
  nbWide half = nbWiden(extents);
  int shortest = half[2] <= half[0] && half[2] <= half[1] ? 2 : (half[1] <= half[0] ? 1 : 0);
  tree->region = nbBoundsFrom(nbSub(centre, extents), nbAdd(centre, extents));
  tree->depth = depth;
  for (int side = 0; side < 2; side++) {
    int axis = tree->axes[side] = side + (side >= shortest);
    tree->scales[side] = half[axis] > 0 ? (1 << depth) / (2.0 * half[axis]) : 1;
  }
  return &tree->index;
}
