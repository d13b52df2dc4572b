/* nbWorldAdvance, its settings, and the contacts that it leaves. */
#include "collision/pass.h"

#include "base/team.h"
#include "geom/waking.h"

#define GIVEN(world) nbCheckGiven(__func__, "world", world)

/* Pair i fills contact i with its first manifold, or with a count of 0. */
typedef struct Updating {
  nbCollision *pass;
  nbContact *contacts;
  nbContactSource *sources;
  _Atomic int extra;    /* Manifolds beyond the first of each pair. */
  _Atomic bool special; /* Some pair has those, or a surface of its own. */
} Updating;

NB_INLINE nbContact contactOf(const nbStep *step, nbPair *pair, int manifold) {
  nbContact contact = {.ends.motion = {pair->motions[0], pair->motions[1]},
                       .manifold = &nbManifoldsOf(pair)[manifold].manifold,
                       .surface = &step->world->pass.surface};
  contact.count = contact.manifold->count;
  nbNumberEnds(&contact.ends);
  return contact;
}

enum { burst = 16 };

static void fetchPairs(const nbContactSource *sources, int count) {
  for (int i = 0; i < count; i++) {
    nbPrefetchPair(sources[i].pair);
  }
  for (int i = 0; i < count; i++) {
    nbPrefetchManifold(sources[i].pair);
  }
  for (int i = 0; i < 2 * count; i++) {
    const nbMotion *motion = sources[i / 2].pair->motions[i % 2];
    if (motion) {
      nbPrefetch(motion->quaternion);
      nbPrefetch(&motion->inverseMass);
      nbPrefetch(&nbBodyOf(motion)->awakeIndex);
    }
  }
}

static void updatePairs(void *argument, int begin, int end) {
  Updating *updating = argument;
  nbCollision *pass = updating->pass;
  nbTouchCounts counts = {0, 0};
  int extra = 0;
  bool special = false;
  for (int i = begin; i < end; i++) {
    if ((i - begin) % burst == 0) {
      fetchPairs(updating->sources + i, nbMinInt(burst, end - i));
    }
    nbPair *pair = updating->sources[i].pair;
    if (!pass->step->trace && !nbUpdatePair(pass->step, pair, NULL, &counts)) {
      pass->failed = true;
    }
    if (pair->count > 0 && !(pair->flags & nbContactSensor)) {
      updating->contacts[i] = contactOf(pass->step, pair, 0);
      extra += pair->count - 1;
      special |= pair->count > 1 || pair->hasSurface;
    } else {
      updating->contacts[i].count = 0;
    }
  }
  pass->narrowTests += counts.narrowTests;
  pass->recycled += counts.recycled;
  updating->extra += extra;
  if (special) {
    updating->special = true;
  }
}

/* Gives the contacts from `first` on their own surfaces, and appends their pairs' further manifolds. */
static bool completeContacts(nbStep *step, int first, int extra) {
  if (!nbReserveContacts(step, extra)) {
    return false;
  }
  for (int i = first, end = step->contactCount; i < step->contactCount; i++) {
    nbPair *pair = step->sources[i].pair;
    for (int manifold = 1; i < end && manifold < pair->count; manifold++) {
      step->sources[step->contactCount] = step->sources[i];
      step->contacts[step->contactCount++] = contactOf(step, pair, manifold);
    }
    if (pair->hasSurface) {
      step->contacts[i].surface = nbMaterialFor(step, pair, step->contacts[i].manifold->normal);
    }
  }
  return !nbScratchFailed(step->scratch);
}

/* Pairs are taken in the order of their records, which is that of memory, and is the same for every kind of space. */
static bool addContacts(nbCollision *pass) {
  nbStep *step = pass->step;
  int first = step->contactCount, count = 0;
  if (pass->failed || !nbReserveContacts(step, pass->foundCount)) {
    return false;
  }
  Updating updating = {.pass = pass, .contacts = step->contacts + first, .sources = step->sources + first};
  for (int word = 0; word < pass->found.count; word++) {
    for (uint32_t bits = pass->found.items[word]; bits; bits &= bits - 1) {
      updating.sources[count++] = (nbContactSource){nbPairAt(pass->cache, 32 * word + __builtin_ctz(bits)), NULL};
    }
  }
  nbParallelFor(updatePairs, &updating, count, 64);
  int kept = 0;
  for (int i = 0; i < count; i++) {
    nbContact contact = updating.contacts[i];
    updating.sources[kept] = updating.sources[i];
    updating.contacts[kept] = contact;
    kept += contact.count > 0;
  }
  step->contactCount += kept;
  return !pass->failed && (!updating.special || completeContacts(step, first, updating.extra));
}

/* A body that wakes brings pairs with it that the walk has passed over, so the walk is made again until none does. */
static bool collide(nbCollision *pass) {
  nbStep *step = pass->step;
  nbWorld *world = step->world;
  if (!nbNeedCache(world->object.context, &world->passCache)) {
    return false;
  }
  pass->cache = world->passCache;
  if (!nbApplyEdits(pass) || !nbSpreadWaking(step)) {
    return false;
  }
  for (int awake = -1; pass->root && awake < world->awake.count;) {
    awake = world->awake.count;
    nbWalkSpaces(pass, step->trace);
    nbEndPhase(step, &world->stats.broadTime);
    if (!addContacts(pass) || !nbSpreadWaking(step)) {
      return false;
    }
    nbEndPhase(step, &world->stats.narrowTime);
  }
  nbAgeCache(world, pass->cache, 16 + (pass->narrowTests + pass->recycled) / 8);
  world->stats.boundsTests = pass->tests < INT32_MAX ? (int)pass->tests : INT32_MAX;
  world->stats.narrowTests = pass->narrowTests;
  world->stats.recycledPairs = pass->recycled;
  return true;
}

int nbWorldAdvance(dWorldID world, dSpaceID root, dReal dt) {
  if (world && root &&
      (!nbCheckSpace(__func__, root) || !nbCheckUnlocked(__func__, nbSpaceGeom(root)) ||
       !nbCheckSameContext(__func__, &world->object, &nbSpaceGeom(root)->object))) {
    return 0;
  }
  nbStep step;
  int result;
  if (!nbBeginStep(__func__, &step, world, dt, &result)) {
    return result;
  }
  step.builtIn = true;
  step.exact = step.world->pass.stepper == nbStepperExact;
  nbCollision pass = {.step = &step, .root = root};
  bool solved = collide(&pass) && nbSolveStep(&step);
  if (solved && root && step.fastCount > 0) {
    nbSweepFastBodies(&pass);
    nbEndPhase(&step, &step.world->stats.sweepTime);
  }
  return nbEndStep(__func__, &step, solved);
}

void nbWorldSetStrategy(dWorldID world, nbStrategy strategy) {
  if (GIVEN(world) && nbCheckRange(__func__, "the strategy", strategy, nbStrategyOnce, nbStrategySkipInteriors)) {
    world->pass.changed |= world->pass.strategy != strategy;
    world->pass.strategy = strategy;
  }
}

void nbWorldSetStepper(dWorldID world, nbStepper stepper) {
  if (GIVEN(world) && nbCheckRange(__func__, "the stepper", stepper, nbStepperQuick, nbStepperExact)) {
    world->pass.stepper = stepper;
  }
}

void nbWorldSetSweeping(dWorldID world, int on) {
  if (GIVEN(world)) {
    world->pass.sweeping = on;
  }
}

void nbWorldSetSurface(dWorldID world, const dSurfaceParameters *surface) {
  nbMaterial read;
  if (GIVEN(world) && nbCheckGiven(__func__, "surface", surface) && nbReadMaterial(__func__, surface, NULL, &read)) {
    world->pass.surface = read;
    world->pass.changed = true;
  }
}

nbStrategy nbWorldGetStrategy(dWorldID world) { return GIVEN(world) ? world->pass.strategy : nbStrategyOnce; }
nbStepper nbWorldGetStepper(dWorldID world) { return GIVEN(world) ? world->pass.stepper : nbStepperQuick; }
int nbWorldGetSweeping(dWorldID world) { return GIVEN(world) && world->pass.sweeping; }

void nbWorldGetSurface(dWorldID world, dSurfaceParameters *surface) {
  if (GIVEN(world) && nbCheckGiven(__func__, "surface", surface)) {
    *surface = world->pass.surface.is;
  }
}

static void describeManifold(const nbWorld *world, const nbPair *pair, bool asleep, const nbManifold *manifold,
                             nbContactInfo *contacts, int count) {
  const nbBody *first = nbFollow(world, pair->bodies[0]), *second = nbFollow(world, pair->bodies[1]);
  nbEnds ends = nbEndsOf(first, second);
  nbVec3 shares[nbMaxManifoldPoints];
  nbShareFriction(manifold, manifold->normalImpulses, manifold->frictionImpulse, manifold->twistImpulse, shares);
  for (int i = 0; i < nbMinInt(count, manifold->count); i++) {
    const nbContactPoint *point = &manifold->points[i];
    nbVec3 slip = nbSlip(ends.motion, point);
    contacts[i] = (nbContactInfo){.geom1 = pair->geomIds[0],
                                  .geom2 = pair->geomIds[1],
                                  .flags = nbPointFlags(pair, manifold, i, slip) | (asleep ? nbContactAsleep : 0),
                                  .depth = -point->separation,
                                  .normalImpulse = manifold->normalImpulses[i]};
    nbVecTo(contacts[i].position, nbAdd(pair->origin, point->arm1));
    nbVecTo(contacts[i].normal, manifold->normal);
    nbVecTo(contacts[i].frictionImpulse, shares[i]);
  }
}

int nbWorldGetContacts(dWorldID world, nbContactInfo *contacts, int capacity) {
  if (!GIVEN(world) || (capacity > 0 && !nbCheckGiven(__func__, "contacts", contacts)) || !world->passCache) {
    return 0;
  }
  int count = 0;
  for (int record = 1; record <= world->passCache->recordCount; record++) {
    nbPair *pair = nbPairAt(world->passCache, record);
    bool unseen = world->passCache->marks.items[record].step != world->stepCount;
    if (!pair->key || (unseen && ((pair->flags & nbContactSensor) || !nbPairSleeps(world, pair)))) {
      continue;
    }
    for (int m = 0; m < pair->count; m++) {
      const nbManifold *manifold = &nbManifoldsOf(pair)[m].manifold;
      if (count < capacity) {
        describeManifold(world, pair, unseen, manifold, contacts + count, capacity - count);
      }
      count += manifold->count;
    }
  }
  return count;
}
