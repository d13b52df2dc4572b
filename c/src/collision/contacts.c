/* The contacts that the built-in pass leaves for the user to read. */
#include "collision/pass.h"

typedef struct Listing {
  const nbWorld *world;
  nbContactInfo *contacts;
  int count, capacity;
} Listing;

static void list(Listing *listing, const nbPair *pair, nbVec3 origin, const nbManifold *manifold, uint32_t flags) {
  nbEnds ends = nbEndsOf(nbFollow(listing->world, pair->bodies[0]), nbFollow(listing->world, pair->bodies[1]));
  for (int i = 0; i < manifold->count && listing->count + i < listing->capacity; i++) {
    const nbContactPoint *point = &manifold->points[i];
    nbContactInfo *info = &listing->contacts[listing->count + i];
    *info = (nbContactInfo){.geom1 = pair->geomIds[0],
                            .geom2 = pair->geomIds[1],
                            .flags = nbPointFlags(pair, manifold, i, nbSlip(ends.motion, point)) | flags,
                            .depth = -point->separation,
                            .normalImpulse = point->normalImpulse};
    nbVecTo(info->position, nbAdd(origin, point->arm1));
    nbVecTo(info->normal, manifold->normal);
    nbVecTo(info->frictionImpulse, point->frictionImpulse);
  }
  listing->count += manifold->count;
}

int nbWorldGetContacts(dWorldID world, nbContactInfo *contacts, int capacity) {
  if (!nbCheckGiven(__func__, "world", world) || (capacity > 0 && !nbCheckGiven(__func__, "contacts", contacts)) ||
      !world->passCache) {
    return 0;
  }
  const nbPairCache *cache = world->passCache;
  Listing listing = {world, contacts, 0, capacity};
  for (int record = 1; record <= cache->recordCount; record++) {
    nbPair *pair = nbPairAt(cache, record);
    bool unseen = cache->marks.items[record].step != world->stepCount;
    if (!pair->key || (unseen && ((pair->flags & nbContactSensor) || !nbPairSleeps(world, pair)))) {
      continue;
    }
    for (int m = 0; m < pair->count; m++) {
      list(&listing, pair, pair->origin, &nbManifoldsOf(pair)[m], unseen ? nbContactAsleep : 0);
    }
  }
  for (const nbPassingContact *passing = cache->passing.items; passing < cache->passing.items + cache->passing.count;
       passing++) {
    list(&listing, passing->pair, passing->origin, &passing->manifold, 0);
  }
  return listing.count;
}
