/* Manifolds that outlive a step, so that the next one can start from their impulses. */
#pragma once

#include "body/body.h"
#include "geom/geom.h"

/* Survives the body: it then names nothing. */
typedef struct nbBodyRef {
  int slot;
  uint32_t serial; /* 0 for the static world. */
} nbBodyRef;

typedef struct nbKeptManifold {
  dReal measured[nbMaxManifoldPoints]; /* The separations that the narrow phase last found. */
  nbManifold manifold;
} nbKeptManifold;

/* Two bodies that contact joints join, or two geoms that the built-in pass has brought together. */
typedef struct nbPair {
  /* The first three are as they were at the last narrow-phase test. */
  _Alignas(64) nbWide offset; /* From the second body to the first. */
  nbWide rotations[2];
  dReal radii[2]; /* From each centre of mass to its geom's farthest point. */
  dReal scale;    /* The length that its tolerances are shares of. */
  dReal slack;    /* How far the two may move from there before the next test. */

  const nbMotion *motions[2];
  nbKeptManifold *more; /* Holds all the manifolds, once there has been more than one. */
  int count;            /* Manifolds. In a free record, the next free one. */
  uint16_t flags;       /* nbContact* */
  bool hasSurface;      /* Either geom has its own. */
  nbVec3 origin;        /* Of the first body, when the manifolds were last brought up to date. */
  uint32_t geomIds[2];
  nbGeom *geoms[2];
  nbNarrowHint hint;

  nbKeptManifold only;

  uint64_t key; /* The serials of the two. 0 in a free record. */
  uint32_t occurrence;
  uint32_t revision; /* The sum of theirs. */
  int capacity;      /* Of `more`. */

  nbBodyRef bodies[2];
} nbPair;

/* What a walk reads of a record, kept apart so that all of them fit in the processor's cache. */
typedef struct nbPairMark {
  uint64_t key;        /* The record's, except that it is 1 for a later occurrence. */
  uint32_t step, walk; /* When it was last seen. */
} nbPairMark;

/* A page is then just under a size class of the heap. */
enum { nbPairPageSize = 16384 / sizeof(nbPair) };

typedef struct nbPairSlot {
  uint64_t key;
  uint32_t occurrence;
  int record;
} nbPairSlot;

/* Records are numbered from 1, and never move. */
typedef struct nbPairCache {
  nbContext *context;
  nbArray(nbPair *) pages;
  nbArray(nbPairMark) marks; /* By record. */
  nbPairSlot *slots;         /* Open addressing; nothing depends on its order. */
  int slotCount, pairCount, recordCount, freeRecord, cursor;
} nbPairCache;

static inline nbPair *nbPairAt(const nbPairCache *cache, int record) {
  return &cache->pages.items[(unsigned)(record - 1) / nbPairPageSize][(unsigned)(record - 1) % nbPairPageSize];
}

static inline nbKeptManifold *nbManifoldsOf(nbPair *pair) { return pair->more ? pair->more : &pair->only; }

/* Asks for the part of a record that every step reads. */
NB_INLINE void nbPrefetchPair(const nbPair *pair) {
  nbPrefetch(pair);
  nbPrefetch(pair->motions);
}

/* Asks for the start of its first manifold, if it has one. This reads the record, so it belongs in a later loop. */
NB_INLINE void nbPrefetchManifold(nbPair *pair) {
  const char *kept = pair->count > 0 ? (const char *)nbManifoldsOf(pair) : (const char *)pair;
  nbPrefetch(kept);
  nbPrefetch(kept + 64);
}

static inline nbBodyRef nbReferTo(const nbBody *body) {
  return body ? (nbBodyRef){body->slot, body->object.serial} : (nbBodyRef){0, 0};
}

static inline nbBody *nbFollow(const nbWorld *world, nbBodyRef ref) {
  nbBody *body = ref.serial ? world->bodies.items[ref.slot] : NULL;
  return body && body->object.serial == ref.serial ? body : NULL;
}

/* Makes the cache if `*cache` is NULL. Returns false when out of memory. */
bool nbNeedCache(nbContext *context, nbPairCache **cache);
void nbDestroyCache(nbPairCache *cache);

/* The number of the record, which is zeroed but for its key if it is new. 0 when out of memory. */
int nbFindPair(nbPairCache *cache, uint64_t key, uint32_t occurrence);
void nbForgetPair(nbPairCache *cache, int record);

/* Whether the pair touched when its bodies fell asleep, and they still sleep. */
bool nbPairSleeps(const nbWorld *world, const nbPair *pair);

/* Looks at the next `budget` records, and forgets those that have not been seen for a few steps and do not sleep. */
void nbAgeCache(const nbWorld *world, nbPairCache *cache, int budget);

/* ---- renew.c ---- */

/* Replaces a pair's manifolds with `fresh` ones, of which only the normal, the count, the arms and the separations are
 * set. They take over the forces of the old points nearest to them. `claims` has room for the old count.
 * Returns false, with nothing changed, when out of memory. */
bool nbRenewPair(nbContext *context, nbPair *pair, nbManifold *fresh, int count, bool secondMoves, uint8_t *claims);

/* Clears the sums, ready for a step. */
static inline void nbClearImpulses(nbManifold *manifold) {
  nbStore(manifold->normalImpulses, nbSplat(0));
  nbStore(&manifold->frictionImpulse, nbSplat(0));
}

/* The nbContact* flags of one solved point, where `slip` is the first body's velocity against the second's. */
static inline uint32_t nbPointFlags(const nbPair *pair, const nbManifold *manifold, int point, nbVec3 slip) {
  const dReal creep = 2e-3F; // Of the arm, each second.
  const nbContactPoint *at = &manifold->points[point];
  bool slides = manifold->normalImpulses[point] > 0 &&
                nbLengthSquared(nbCross(slip, manifold->normal)) > creep * creep * nbLengthSquared(at->arm1);
  return pair->flags | (at->separation > 0 ? nbContactSpeculative : 0) | (slides ? nbContactSliding : 0);
}
