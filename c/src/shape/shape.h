/* The form of a geom, in its own frame. */
#pragma once

#include "math/bounds.h"

#include <ode/collision.h>

typedef struct nbShape {
  int type; /* A geom class: dSphereClass and so on. */
  union {
    struct {
      dReal radius;
    } sphere;
    struct {
      nbVec3 half;
    } box;
    struct {
      dReal radius, halfLength;
    } capsule, cylinder;
    struct {
      nbVec3 normal;
      dReal offset;
    } plane; /* In world coordinates: a plane's pose is the identity. */
    struct {
      dReal length;
    } ray;
  };
} nbShape;

/* Lengths that tolerances scale with. */
typedef struct nbShapeSize {
  dReal inner; /* Half the least extent. Infinite for a plane; for a mesh or a heightfield, of its bounding box. */
  dReal outer; /* The distance of the farthest point from the shape's origin. */
} nbShapeSize;

/* The exact box around the shape. It runs for every moving geom in every step. */
nbBounds nbShapeBounds(const nbShape *shape, const nbPose *pose);
nbShapeSize nbMeasureShape(const nbShape *shape);
