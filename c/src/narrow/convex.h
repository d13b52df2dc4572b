/* Convex shapes in one form: a core, swollen by a radius. A test places both of its shapes in one frame. */
#pragma once

#include "narrow/narrow.h"
#include "shape/hull.h"
#include "shape/triangle.h"

typedef enum nbCore { nbCorePoint, nbCoreSegment, nbCoreBox, nbCoreCylinder, nbCoreHull, nbCoreTriangle } nbCore;

typedef struct nbConvex {
  nbCore core;
  dReal radius;
  dReal size;  /* The length that tolerances scale with. */
  nbVec3 half; /* Of the core: (0, 0, h) for a segment and (r, r, h) for a cylinder. */
  nbVec3 origin, axes[3];
  const nbHull *hull;
  const nbTriangle *triangle; /* In the frame of the test already. */
} nbConvex;

/* How two shapes stand to each other, by the least way out. */
typedef struct nbGap {
  nbVec3 normal;  /* Pushes the first away from the second. */
  dReal distance; /* Negative by the depth when they overlap. */
  nbVec3 point;   /* Midway between the surfaces. */
} nbGap;

typedef struct nbConvexPair {
  const nbConvex *a, *b;
  const nbPose *frame; /* Where the frame of the test is in the world. */
  dReal margin;
  dReal size; /* Of the smaller. */
  nbTrace *probe;
} nbConvexPair;

static inline bool nbIsConvex(const nbShape *shape) {
  return shape->type <= dCylinderClass || shape->type == dConvexClass;
}

/* `shape` is convex or a ray. `pose` is in the frame of the test. */
nbConvex nbPlaceConvex(const nbShape *shape, const nbPose *pose);

/* The same from two poses in the world, which may be one and the same pointer. */
void nbPlaceConvexIn(nbConvex *convex, const nbShape *shape, const nbPose *pose, const nbPose *frame);

static inline nbConvex nbConvexFromTriangle(const nbTriangle *triangle) {
  return (nbConvex){.core = nbCoreTriangle, .size = NB_INFINITY, .origin = triangle->corners[0], .triangle = triangle};
}

static inline nbVec3 nbIntoConvex(const nbConvex *convex, nbVec3 direction) {
  return nbVec(nbDot(convex->axes[0], direction), nbDot(convex->axes[1], direction), nbDot(convex->axes[2], direction));
}

static inline nbVec3 nbOutOfConvex(const nbConvex *convex, nbVec3 direction) {
  return nbAddScaled(nbAddScaled(nbScale(convex->axes[0], direction.x), convex->axes[1], direction.y), convex->axes[2],
                     direction.z);
}

static inline nbVec3 nbPointOfConvex(const nbConvex *convex, nbVec3 local) {
  return nbAdd(convex->origin, nbOutOfConvex(convex, local));
}

static inline nbVec3 nbConvexCentre(const nbConvex *convex) {
  return convex->core == nbCoreHull ? nbPointOfConvex(convex, convex->hull->centre) : convex->origin;
}

static inline nbGap nbFlipGap(nbGap gap) { return (nbGap){nbNegate(gap.normal), gap.distance, gap.point}; }

/* A point of the core that is farthest along a direction of any length. */
nbVec3 nbCoreSupport(const nbConvex *convex, nbVec3 direction);

/* The same for the surface, along a unit direction. */
static inline nbVec3 nbSupport(const nbConvex *convex, nbVec3 direction) {
  return nbAddScaled(nbCoreSupport(convex, direction), direction, convex->radius);
}

/* The distance along one unit normal, which is never more than the true one. */
static inline dReal nbSeparation(const nbConvexPair *pair, nbVec3 normal) {
  return nbDot(nbSub(nbSupport(pair->a, nbNegate(normal)), nbSupport(pair->b, normal)), normal);
}

enum { nbMaxFeatureCorners = 32 };

/* The part of a surface that faces a direction: a point, a line, or a polygon counter-clockwise about its normal. */
typedef struct nbFeature {
  int count;
  nbVec3 normal;
  dReal bend; /* For a line, the radius of the surface across it. */
  dReal disc; /* If not 0, the polygon stands for a disc of this radius. */
  nbVec3 corners[nbMaxFeatureCorners];
} nbFeature;

void nbFindFeature(const nbConvex *convex, nbVec3 direction, nbFeature *feature);

/* By GJK, and EPA if the cores overlap. `guess` is a likely normal, of any length. Once the distance is known to
 * exceed the pair's margin the search ends, with the normal that proves it and a lower bound for the distance.
 * `hint` may be NULL. Otherwise the search starts where the last one for this pair ended. */
nbGap nbFindGap(const nbConvexPair *pair, nbVec3 guess, nbNarrowHint *hint);
