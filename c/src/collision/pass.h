/* The built-in collision pass in progress. */
#pragma once

#include "space/space.h"
#include "world/step.h"

/* How often the recursive strategy may enter one space in a step. Without a limit it doubles at each level. */
enum { nbMostVisits = 16 };

typedef struct nbCollision {
  nbStep *step;
  nbSpace *root;
  nbPairCache *cache;
  nbArray(uint32_t) found; /* A bit for each record that the last walk was the first of this step to see. */
  int foundCount;
  int64_t tests;
  _Atomic int narrowTests, recycled;
  _Atomic bool failed; /* Out of memory. */
} nbCollision;

/* ---- walk.c ---- */

/* Adds the pairs that the strategy reaches and that have not been seen in this step. With `trace` it also brings them
 * up to date, so that their records fall inside the call that found them. */
void nbWalkSpaces(nbCollision *pass, nbTrace *trace);

/* ---- touch.c ---- */

typedef struct nbTouchCounts {
  int narrowTests, recycled;
} nbTouchCounts;

/* Sets up a new record. */
void nbStartPair(nbPair *pair, nbGeom *a, nbGeom *b);

/* Brings a pair's manifolds up to date. It may run on any thread if `trace` is NULL. False when out of memory. */
bool nbUpdatePair(const nbStep *step, nbPair *pair, nbTrace *trace, nbTouchCounts *counts);

/* ---- surfaces.c ---- */

/* The surface at one manifold of a pair that `hasSurface`. NULL when out of memory. */
const nbMaterial *nbMaterialFor(const nbStep *step, const nbPair *pair, nbVec3 normal);

/* ---- route.c ---- */

/* What lies between two geoms in the hierarchy, whatever their poses. */
typedef struct nbRoute {
  nbReason reason; /* nbReasonTouching if nothing stands in the way. */
  const nbGeom *culprits[2];
  const nbSpace *common;
} nbRoute;

nbRoute nbFindRoute(const nbWorld *world, const nbSpace *root, const nbGeom *a, const nbGeom *b);

/* Calls `visit` for each geom under `space` whose fat box meets `bounds`. Returns false when out of memory. */
bool nbVisitNear(nbSpace *space, nbBounds bounds, void (*visit)(void *data, nbGeom *geom), void *data);

/* ---- edits.c ---- */

/* Forgets the pairs that the user's edits have spoilt, and wakes the bodies that those edits affect. */
bool nbApplyEdits(nbCollision *pass);

/* ---- sweep.c ---- */

void nbSweepFastBodies(nbCollision *pass);

/* The length that a pair's tolerances are shares of: that of the smaller geom that can move. */
static inline dReal nbPairScale(const nbGeom *a, const nbGeom *b) {
  return a->body && b->body ? nbMin(nbContactScale(a), nbContactScale(b)) : nbContactScale(a->body ? a : b);
}
