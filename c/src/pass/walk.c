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

static void startPair(nbPair *pair, nbGeom *a, nbGeom *b) {
  // The solver wants a dynamic body first.
  bool swap = nbIsDynamic(a->body) != nbIsDynamic(b->body) ? nbIsDynamic(b->body) : b->object.serial < a->object.serial;
  for (int side = 0; side < 2; side++) {
    nbGeom *geom = pair->geoms[side] = side == swap ? a : b;
    pair->geomIds[side] = geom->object.id;
    pair->bodies[side] = nbReferTo(geom->body);
  }
  pair->revision = a->revision + b->revision;
}

/* The first record of the pair that this walk has not had yet. */
NB_INLINE nbPair *findPair(Walk *walk, nbGeom *a, nbGeom *b, int *hint) {
  nbPairCache *cache = walk->pass->cache;
  uint64_t first = a->object.serial, second = b->object.serial;
  uint64_t key = first < second ? first << 32 | second : second << 32 | first;
  nbPair *pair = *hint > 0 && *hint <= cache->recordCount ? nbPairAt(cache, *hint) : NULL;
  if (pair && pair->key == key && pair->occurrence == 0 && pair->walk != walk->world->pass.walk) {
    return pair;
  }
  for (uint32_t occurrence = 0;; occurrence++) {
    int record = nbFindPair(cache, key, occurrence);
    if (!record) {
      return NULL;
    }
    pair = nbPairAt(cache, record);
    *hint = occurrence == 0 ? record : *hint;
    if (!pair->geoms[0]) {
      startPair(pair, a, b);
    }
    if (pair->walk != walk->world->pass.walk) {
      return pair;
    }
  }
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
  nbPair *pair = findPair(walk, a, b, hint);
  if (!pair || !nbRoomForOne(pass->step->scratch, pass->pairs)) {
    pass->failed = true;
    return;
  }
  pair->walk = walk->world->pass.walk;
  if (pair->step != walk->world->stepCount) {
    pair->step = walk->world->stepCount;
    pass->pairs.items[pass->pairs.count++] = pair;
    if (walk->trace && !nbUpdatePair(pass->step, pair, walk->trace, &walk->counts)) {
      pass->failed = true;
    }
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
  walk.world->stats.nearPairs = 0;
  (walk.world->pass.strategy == nbStrategyOnce ? collideEveryInterior : collideInterior)(&walk, pass->root);
  pass->narrowTests += walk.counts.narrowTests;
  pass->recycled += walk.counts.recycled;
}
