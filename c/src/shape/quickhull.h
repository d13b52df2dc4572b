/* The triangles of a convex hull. */
#pragma once

#include "base/context.h"
#include "math/vector.h"

typedef struct nbHullTriangles {
  int dimension;   /* Of the points' span, from 0 to 3. Only a hull of dimension 3 has triangles. */
  int spanning[4]; /* dimension + 1 points that span it. */
  int count;
  int (*corners)[3]; /* Indices of points, counter-clockwise from outside. In scratch. */
} nbHullTriangles;

/* Points within `tolerance` of the hull so far are left out. Check nbScratchFailed afterwards. */
nbHullTriangles nbQuickhull(nbScratch *scratch, const nbVec3 *points, int count, int maxCorners, dReal tolerance);
