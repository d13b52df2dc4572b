/* The mass of a solid that is bounded by triangles. */
#pragma once

#include "math/bounds.h"
#include "math/precise.h"

#include <ode/mass.h>

/* Integrals over the tetrahedra between `apex` and the triangles so far. An apex near the solid keeps them accurate. */
typedef struct nbVolume {
  nbVec3 apex;
  double volume;
  double first[3], second[3][3]; /* Of x and of x x', measured from the apex. */
} nbVolume;

/* The corners are counter-clockwise when seen from outside. */
void nbAddToVolume(nbVolume *volume, nbVec3 a, nbVec3 b, nbVec3 c);

/* Stands in for a shape that encloses nothing: its bounding box, at least a thousandth of its length thick. */
nbVolume nbVolumeOfBounds(nbBounds bounds);

/* The volume must not be zero. One that is negative, from a surface wound the wrong way, serves as well. */
void nbMassOfVolume(dMass *mass, const nbVolume *volume, dReal total);
