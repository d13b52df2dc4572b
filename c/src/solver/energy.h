/* The last word on energy. No integrator keeps it exactly, but its error can be measured, and a small error can be put
 * right by scaling the velocities, which changes the direction of no motion. */
#pragma once

#include "solver/motion.h"

/* Bodies that hang together. */
typedef struct nbAssembly {
  nbMotion *const *bodies;
  int count;
  bool isHeld;            /* By the static world or a kinematic body. Otherwise its momentum must not change. */
  nbVec3 supportVelocity; /* Of what holds it. */
} nbAssembly;

/* Takes `excess` joules out of the bodies' motion, or puts a little back if that is negative. Returns the part that it
 * could not settle without changing a momentum that must be kept. */
double nbRemoveEnergy(const nbAssembly *assembly, double excess);

/* The same, except that it gives up the angular momentum of a free assembly if it must. */
double nbRemoveEnergyAtAnyPrice(const nbAssembly *assembly, double excess);
