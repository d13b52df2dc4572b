/* Two shapes and their poses, to contact patches. These functions keep no state, and may run on several threads. */
#pragma once

#include "base/trace.h"
#include "shape/shape.h"

enum { nbMaxPatchPoints = 8 };

typedef struct nbPatchPoint {
  nbVec3 position; /* In the world, in the overlap or the gap. */
  dReal depth;     /* Negative across a gap. For a ray, the distance from its start. */
  int side1, side2;
} nbPatchPoint;

/* Contact points that share a normal, which pushes the first shape out of the second. */
typedef struct nbPatch {
  nbVec3 normal;
  int count;
  nbPatchPoint points[nbMaxPatchPoints];
} nbPatch;

/* What one test of a pair leaves for the next, such as a separating axis or a simplex. All zeros is "nothing yet". */
typedef struct nbNarrowHint {
  uint32_t words[4];
} nbNarrowHint;

/* The user's say in which triangles count. `side` is 0 for the first shape of the query and 1 for the second. */
typedef struct nbTriangleFilter {
  bool (*keepsTriangle)(void *data, int side, int triangle);
  bool (*keepsHit)(void *data, int side, int triangle, dReal u, dReal v);
  void *data;
} nbTriangleFilter;

typedef struct nbNarrowQuery {
  const nbShape *shape1, *shape2;
  const nbPose *pose1, *pose2;
  dReal margin;       /* Points across a gap of up to this count too. For dCollide, just the rounding. */
  int maxPoints;      /* For each patch: the deepest is kept, then those that span the most. The pass asks for 4. */
  nbNarrowHint *hint; /* NULL for dCollide, whose answer depends on its arguments alone. */
  nbTrace *probe;     /* If not NULL, receives nbTraceAxis, nbTraceSimplex, nbTraceClip and nbTracePoint records. */
  const nbTriangleFilter *filter; /* May be NULL. */
  dReal *clearance; /* If not NULL, a test of two convex solids may write here how far apart they are at least. */
} nbNarrowQuery;

static inline void nbNoteClearance(const nbNarrowQuery *query, dReal clearance) {
  if (query->clearance) {
    *query->clearance = clearance;
  }
}

/* Writes up to `capacity` patches, keeping the deepest, and returns their count. Convex pairs give one at most. */
int nbCollideShapes(const nbNarrowQuery *query, nbPatch *patches, int capacity);

typedef struct nbRayHit {
  dReal distance;
  nbVec3 normal; /* In the world, facing the ray's start. */
  int triangle;  /* Or -1. */
} nbRayHit;

/* For a query with one ray, in either place, and no transform. Writes the nearest hits first, and returns their count.
 */
int nbCastRay(const nbNarrowQuery *query, nbRayHit *hits, int capacity);

/* The distance between two shapes, negative by the depth if they overlap, and the points where it is measured.
 * Infinite for a pair that has none, such as two planes. For "why not", so it need not be fast. */
dReal nbShapeDistance(const nbNarrowQuery *query, nbVec3 *point1, nbVec3 *point2);
