/* nbWorldAdvance, its settings, and the contacts that it leaves. */
#include "pass/pass.h"

#include "base/team.h"
#include "geom/waking.h"

#define GIVEN(world) nbCheckGiven(__func__, "world", world)

typedef struct Updating {
  nbCollision *pass;
  int first;
} Updating;

static void updatePairs(void *argument, int begin, int end) {
  const Updating *updating = argument;
  nbCollision *pass = updating->pass;
  nbTouchCounts counts = {0, 0};
  for (int i = updating->first + begin; i < updating->first + end; i++) {
    if (!nbUpdatePair(pass->step, pass->pairs.items[i], NULL, &counts)) {
      pass->failed = true;
    }
  }
  pass->narrowTests += counts.narrowTests;
  pass->recycled += counts.recycled;
}

static bool addContacts(nbCollision *pass, int first) {
  nbStep *step = pass->step;
  int left = pass->pairs.count - first;
  if (!nbReserveContacts(step, left)) {
    return false;
  }
  for (int i = first; i < pass->pairs.count; i++, left--) {
    nbPair *pair = pass->pairs.items[i];
    int count = pair->flags & nbContactSensor ? 0 : pair->count;
    if (step->contactCount + count > step->contactCapacity && !nbReserveContacts(step, count + 2 * left)) {
      return false;
    }
    for (int m = 0; m < count; m++) {
      nbManifold *manifold = &nbManifoldsOf(pair)[m].manifold;
      step->sources[step->contactCount] = (nbContactSource){pair, NULL};
      step->contacts[step->contactCount++] =
          (nbContact){nbEndsOf(pair->geoms[0]->body, pair->geoms[1]->body), manifold->count, manifold,
                      nbSurfaceFor(step, pair, manifold->normal), NULL};
    }
  }
  return !nbScratchFailed(step->scratch);
}

/* A body that wakes brings pairs with it that the walk has passed over, so the walk is made again until none does. */
static bool collide(nbCollision *pass) {
  nbStep *step = pass->step;
  nbWorld *world = step->world;
  if (!nbNeedCache(world->object.context, &world->passCache)) {
    return false;
  }
  pass->cache = world->passCache;
  if (!nbHeedEdits(pass) || !nbSpreadWaking(step)) {
    return false;
  }
  for (int awake = -1; pass->root && awake < world->awake.count;) {
    int first = pass->pairs.count;
    awake = world->awake.count;
    nbWalkSpaces(pass, step->trace);
    nbEndPhase(step, &world->stats.broadTime);
    if (!step->trace) {
      nbShare(world->object.context, updatePairs, &(Updating){pass, first}, pass->pairs.count - first, 32);
    }
    if (pass->failed || !addContacts(pass, first) || !nbSpreadWaking(step)) {
      return false;
    }
    nbEndPhase(step, &world->stats.narrowTime);
  }
  nbAgeCache(world, pass->cache, 16 + pass->pairs.count / 8);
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
  nbSurface read;
  if (GIVEN(world) && nbCheckGiven(__func__, "surface", surface) && nbReadSurface(__func__, surface, NULL, &read)) {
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

static void describeManifold(const nbWorld *world, const nbPair *pair, const nbManifold *manifold,
                             nbContactInfo *contacts, int count) {
  const nbBody *first = nbFollow(world, pair->bodies[0]), *second = nbFollow(world, pair->bodies[1]);
  nbEnds ends = nbEndsOf(first, second);
  nbVec3 shares[nbMaxManifoldPoints];
  nbShareFriction(manifold, manifold->normalImpulses, manifold->frictionImpulse, manifold->twistImpulse, shares);
  for (int i = 0; i < nbMinInt(count, manifold->count); i++) {
    const nbContactPoint *point = &manifold->points[i];
    nbVec3 slip = nbSub(nbPointVelocity(ends.motion[0], point->arm1), nbPointVelocity(ends.motion[1], point->arm2));
    contacts[i] = (nbContactInfo){.geom1 = pair->geomIds[0],
                                  .geom2 = pair->geomIds[1],
                                  .flags = nbPointFlags(pair, manifold, i, slip) |
                                           (pair->step != world->stepCount ? nbContactAsleep : 0),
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
    if (!pair->key ||
        (pair->step != world->stepCount && ((pair->flags & nbContactSensor) || !nbPairSleeps(world, pair)))) {
      continue;
    }
    for (int m = 0; m < pair->count; m++) {
      const nbManifold *manifold = &nbManifoldsOf(pair)[m].manifold;
      if (count < capacity) {
        describeManifold(world, pair, manifold, contacts + count, capacity - count);
      }
      count += manifold->count;
    }
  }
  return count;
}
