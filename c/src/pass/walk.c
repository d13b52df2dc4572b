/* The walk through the hierarchy: what a near callback would do, under each strategy. */
#include "pass/pass.h"

typedef struct Walk {
  nbCollision *pass;
  nbWorld *world;
  nbTrace *trace;
  nbTouchCounts counts;
} Walk;

static void collideInterior(Walk *walk, nbSpace *space);
static void collideAcross(Walk *walk, nbGeom *a, nbGeom *b);

/* The first record of the pair that this walk has not had yet. 0 when out of memory. */
NB_INLINE int findPair(Walk *walk, nbGeom *a, nbGeom *b, int *hint) {
  nbPairCache *cache = walk->pass->cache;
  uint64_t first = a->object.serial, second = b->object.serial;
  uint64_t key = first < second ? first << 32 | second : second << 32 | first;
  const nbPairMark *mark = *hint > 0 && *hint <= cache->recordCount ? &cache->marks.items[*hint] : NULL;
  if (mark && mark->key == key && mark->walk != walk->world->pass.walk) {
    return *hint;
  }
  for (uint32_t occurrence = 0;; occurrence++) {
    int record = nbFindPair(cache, key, occurrence);
    if (!record) {
      return 0;
    }
    *hint = occurrence == 0 ? record : *hint;
    if (cache->marks.items[record].walk == 0) {
      nbStartPair(nbPairAt(cache, record), a, b);
    }
    if (cache->marks.items[record].walk != walk->world->pass.walk) {
      return record;
    }
  }
}

NB_INLINE bool noteFound(nbCollision *pass, int record) {
  while (pass->found.count <= record / 32) {
    if (!nbRoomForOne(pass->step->scratch, pass->found)) {
      return false;
    }
    pass->found.items[pass->found.count++] = 0;
  }
  pass->found.items[record / 32] |= 1U << record % 32;
  pass->foundCount++;
  return true;
}

NB_INLINE uint32_t whySkip(const nbWorld *world, const nbGeom *a, const nbGeom *b) {
  const nbBody *first = a->body, *second = b->body;
  if ((first && first->world != world) || (second && second->world != world)) {
    return nbSkipResting;
  }
  bool pushes = (nbIsDynamic(first) && (nbIsAwake(first) || nbIsRestless(second))) ||
                (nbIsDynamic(second) && (nbIsAwake(second) || nbIsRestless(first)));
  if (!pushes && !nbOnlySenses(a) && !nbOnlySenses(b)) {
    return nbSkipResting;
  }
  return nbAreJointed(first, second) ? nbSkipJointed : 0;
}

static void nearSpaces(Walk *walk, nbGeom *a, nbGeom *b) {
  collideAcross(walk, a, b);
  if (walk->world->pass.strategy == nbStrategyRecursive && nbIsSpace(a)) {
    collideInterior(walk, nbAsSpace(a));
  }
  if (walk->world->pass.strategy == nbStrategyRecursive && nbIsSpace(b)) {
    collideInterior(walk, nbAsSpace(b));
  }
}

NB_INLINE void near(Walk *walk, nbGeom *a, nbGeom *b, int *hint) {
  nbCollision *pass = walk->pass;
  bool hasSpace = (a->flags | b->flags) & nbGeomIsSpace;
  uint32_t skip = hasSpace ? 0 : whySkip(walk->world, a, b);
  if (walk->trace) {
    nbTraceAdd(walk->trace, nbTraceNear, skip, a->object.id, b->object.id);
  }
  if (hasSpace) {
    nearSpaces(walk, a, b);
  }
  if (hasSpace || skip) {
    return;
  }
  int record = findPair(walk, a, b, hint);
  if (!record) {
    pass->failed = true;
    return;
  }
  nbPairMark *mark = &pass->cache->marks.items[record];
  bool isFirst = mark->step != walk->world->stepCount;
  mark->step = walk->world->stepCount;
  mark->walk = walk->world->pass.walk;
  if (isFirst && (!noteFound(pass, record) || (walk->trace && !nbUpdatePair(pass->step, nbPairAt(pass->cache, record),
                                                                            walk->trace, &walk->counts)))) {
    pass->failed = true;
  }
}

static void collideAcross(Walk *walk, nbGeom *a, nbGeom *b) {
  nbPairs pairs = {.scratch = nbBorrowScratch(walk->world->object.context), .forPass = true};
  nbTraceSpaceCall(walk->trace, a, b);
  if (!nbListCrossPairs(a, b, &pairs)) {
    walk->pass->failed = true;
  }
  for (int i = 0; i < pairs.list.count; i++) {
    int hint = 0;
    near(walk, pairs.list.items[i].first, pairs.list.items[i].second, &hint);
  }
  nbTraceSpaceReturn(walk->trace, a, b, pairs.tests, pairs.list.count, pairs.bruteForce);
  walk->pass->tests += pairs.tests;
  walk->world->stats.nearPairs += pairs.list.count;
  nbReturnScratch(pairs.scratch);
}

static void collideInterior(Walk *walk, nbSpace *space) {
  if (space->walk != walk->world->pass.walk || space->walker != walk->world->object.serial) {
    space->walk = walk->world->pass.walk;
    space->walker = walk->world->object.serial;
    space->visits = 0;
  }
  if ((nbSpaceGeom(space)->flags & nbGeomNoInterior) || space->visits++ >= nbMostVisits) {
    return;
  }
  int64_t tests = 0, members = space->container.members.count;
  int handed = 0;
  nbTraceSpaceCall(walk->trace, nbSpaceGeom(space), NULL);
  if (!nbRepairSpace(space, &tests)) {
    walk->pass->failed = true;
  }
  // Nothing under this loop changes the space, so its list is read in place.
  for (int i = space->restingCount, end = walk->pass->failed ? 0 : space->pairs.count; i < end; i++) {
    nbSpacePair *pair = &space->pairs.items[i];
    nbGeom *a = space->geoms.items[pair->first], *b = space->geoms.items[pair->second];
    if (nbMayTouch(a, b, a->reach + b->reach) && !((a->flags | b->flags) & nbGeomDisabled)) {
      handed++;
      near(walk, a, b, &pair->hint);
    }
  }
  tests += space->pairs.count - space->restingCount;
  nbTraceSpaceReturn(walk->trace, nbSpaceGeom(space), NULL, tests, handed, members * (members - 1) / 2);
  walk->pass->tests += tests;
  walk->world->stats.nearPairs += handed;
}

static void collideEveryInterior(Walk *walk, nbSpace *space) {
  collideInterior(walk, space);
  for (int i = 0, left = space->childSpaces; left > 0; i++) {
    nbGeom *member = space->container.members.items[i];
    left -= nbIsSpace(member);
    if (nbIsSpace(member) && !(member->flags & nbGeomDisabled)) {
      collideEveryInterior(walk, nbAsSpace(member));
    }
  }
}

void nbWalkSpaces(nbCollision *pass, nbTrace *trace) {
  Walk walk = {pass, pass->step->world, trace, {0, 0}};
  walk.world->pass.walk = walk.world->pass.walk % UINT32_MAX + 1;
  walk.world->stats.nearPairs = pass->found.count = pass->foundCount = 0;
  (walk.world->pass.strategy == nbStrategyOnce ? collideEveryInterior : collideInterior)(&walk, pass->root);
  pass->narrowTests += walk.counts.narrowTests;
  pass->recycled += walk.counts.recycled;
}
