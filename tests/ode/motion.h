/* A world for comparing trajectories under dWorldStep.
 *
 * Each step rounds a position of about 1 m by up to 6e-8, and error correction turns that into a speed ERP / dt = 40
 * times as large. Over 100 steps, with the growth that a swinging linkage gives to any difference, poses stay within
 * 1e-4, speeds within 1e-3, and forces, which are changes of speed over dt, within 0.05. */
#pragma once

#include "compare.h"

#include "../c/geometry.h"

#define DT ((dReal)0.005)
#define POSE_TOLERANCE 1e-4
#define SPEED_TOLERANCE 1e-3
#define FORCE_TOLERANCE 0.05

static inline dWorldID makeWorld(void) {
  dWorldID world = dWorldCreate();
  dWorldSetGravity(world, 0, 0, (dReal)-9.81);
  dWorldSetCFM(world, (dReal)1e-5); // ODE's default depends on its precision.
  return world;
}

/* A brick with three different moments of inertia. */
static inline dBodyID makeBody(dWorldID world, Place place) {
  dMass mass;
  Vector sides = randomVector(0.5, 1.5);
  dMassSetBoxTotal(&mass, (dReal)randomBetween(1, 3), XYZ(sides));
  dBodyID body = dBodyCreate(world);
  dBodySetMass(body, &mass);
  dBodySetPosition(body, XYZ(place.at));
  dBodySetRotation(body, ROTATION_OF(place));
  return body;
}

static inline void compareBody(dBodyID body) {
  compareAll("the position", dBodyGetPosition(body), 3, POSE_TOLERANCE);
  for (int row = 0; row < 3; row++) {
    compareAll("the rotation", dBodyGetRotation(body) + 4 * row, 3, POSE_TOLERANCE);
  }
  compareAll("the velocity", dBodyGetLinearVel(body), 3, SPEED_TOLERANCE);
  compareAll("the spin", dBodyGetAngularVel(body), 3, SPEED_TOLERANCE);
}
