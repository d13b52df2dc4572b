/* Nearest points that have a closed form. Solids are centred on the origin, with cylinders along Z. */
#pragma once

#include "math/bounds.h"

/* Where a point is against a surface. */
typedef struct nbNearness {
  nbVec3 normal;  /* Outward. */
  dReal distance; /* Negative inside. */
} nbNearness;

/* A point with no direction from the origin gets `fallback`. */
static inline nbNearness nbNearOrigin(nbVec3 point, nbVec3 fallback) {
  dReal distance = nbLength(point);
  return (nbNearness){distance > 1e-18F ? nbScale(point, 1 / distance) : fallback, distance};
}

static inline nbNearness nbNearBox(nbVec3 point, nbVec3 half) {
  nbWide at = nbWiden(point), limit = nbWiden(half);
  nbVec3 beyond = nbNarrow(at - nbWideClamp(at, -limit, limit));
  if (nbLengthSquared(beyond) > 1e-36F) {
    return nbNearOrigin(beyond, beyond);
  }
  nbWide heights = nbWideAbs(at) - limit, normal = nbSplat(0);
  int axis = heights[1] > heights[0];
  axis = heights[2] > heights[axis] ? 2 : axis;
  normal[axis] = at[axis] < 0 ? -1 : 1;
  return (nbNearness){nbNarrow(normal), heights[axis]};
}

static inline nbNearness nbNearCylinder(nbVec3 point, dReal radius, dReal halfLength) {
  nbNearness side = nbNearOrigin(nbVec(point.x, point.y, 0), nbVec(1, 0, 0));
  nbNearness cap = {{0, 0, point.z < 0 ? -1 : 1}, nbAbs(point.z) - halfLength};
  side.distance -= radius;
  if (side.distance > 0 && cap.distance > 0) {
    return nbNearOrigin(nbAddScaled(nbScale(side.normal, side.distance), cap.normal, cap.distance), cap.normal);
  }
  return side.distance > cap.distance ? side : cap;
}

/* From middle - half * axis to middle + half * axis, with a unit axis. */
typedef struct nbSegment {
  nbVec3 middle, axis;
  dReal half;
} nbSegment;

static inline nbVec3 nbAlong(const nbSegment *segment, dReal distance) {
  return nbAddScaled(segment->middle, segment->axis, distance);
}

/* These give distances from the middle of a segment. Where a whole stretch is equally near, they give its middle. */
static inline dReal nbNearestToPoint(const nbSegment *segment, nbVec3 point) {
  return nbClamp(nbDot(nbSub(point, segment->middle), segment->axis), -segment->half, segment->half);
}

void nbNearestBetweenSegments(const nbSegment *a, const nbSegment *b, dReal *alongA, dReal *alongB);
dReal nbNearestToBox(const nbSegment *segment, nbVec3 half);
