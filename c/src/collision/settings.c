/* The settings of the built-in pass. */
#include "collision/pass.h"

#define GIVEN(world) nbCheckGiven(__func__, "world", world)

void nbWorldSetStrategy(dWorldID world, nbStrategy strategy) {
  if (GIVEN(world) && nbCheckRange(__func__, "the strategy", strategy, nbStrategyOnce, nbStrategySkipInteriors)) {
    world->pass.changed |= world->pass.strategy != strategy;
    world->pass.strategy = strategy;
  }
}

void nbWorldSetStepper(dWorldID world, nbStepper stepper) {
  if (GIVEN(world) && nbCheckRange(__func__, "the stepper", stepper, nbStepperQuick, nbStepperExact)) {
    world->pass.stepper = stepper;
  }
}

void nbWorldSetSweeping(dWorldID world, int on) {
  if (GIVEN(world)) {
    world->pass.sweeping = on;
    world->pass.dt = 0; // So that the geoms' reach is found again.
  }
}

void nbWorldSetSurface(dWorldID world, const dSurfaceParameters *surface) {
  nbMaterial read;
  if (GIVEN(world) && nbCheckGiven(__func__, "surface", surface) && nbReadMaterial(__func__, surface, NULL, &read)) {
    world->pass.surface = read;
    world->pass.changed = true;
  }
}

nbStrategy nbWorldGetStrategy(dWorldID world) { return GIVEN(world) ? world->pass.strategy : nbStrategyOnce; }
nbStepper nbWorldGetStepper(dWorldID world) { return GIVEN(world) ? world->pass.stepper : nbStepperQuick; }
int nbWorldGetSweeping(dWorldID world) { return GIVEN(world) && world->pass.sweeping; }

void nbWorldGetSurface(dWorldID world, dSurfaceParameters *surface) {
  if (GIVEN(world) && nbCheckGiven(__func__, "surface", surface)) {
    *surface = world->pass.surface.is;
  }
}
