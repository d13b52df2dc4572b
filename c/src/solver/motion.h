/* The part of a body that the steppers read and write. The origin is the centre of mass. */
#pragma once

#include "math/bounds.h"

enum {
  nbMotionWeightless = 1,
  nbMotionGyroscopic = 2,
  nbMotionAnisotropic = 4, /* Its principal moments differ. */
  nbMotionFiniteRotation = 8,
  nbMotionFailed = 16 /* A step gave numbers that are not finite, and so leaves the pose as it was. */
};

/* In m/s or rad/s. The square of anything slower is still a float, with room for the lever arms of a step. */
#define nbFastest 1e15F

/* Every array is four wide, so that a SIMD load reads it whole. A vector's fourth number is 0. */
typedef struct nbMotion {
  nbPose pose;
  dReal quaternion[4]; /* w, x, y, z */
  dReal velocity[4], spin[4];
  dReal force[4], torque[4];
  dReal principal[4];      /* Turns the principal axes of inertia into the body's. */
  dReal inverseMoments[3]; /* Along those axes, the largest first. 0 for a kinematic body. */
  dReal inverseMass;       /* 0 for a kinematic body. */
  uint32_t flags;
  nbVec3 finiteAxis; /* Of dBodySetFiniteRotationAxis: a unit vector or zero. */
  dReal maxSpin;     /* dWorldStep applies this limit before it turns the body, as ODE does. */
} nbMotion;

/* Where a body is. The static world has the identity frame. */
typedef struct nbFrame {
  nbVec3 position;
  nbQuat rotation;
} nbFrame;

static inline nbFrame nbFrameOf(const nbMotion *motion) {
  return motion ? (nbFrame){nbPosition(&motion->pose), nbQuatFrom(motion->quaternion)}
                : (nbFrame){{0, 0, 0}, {1, 0, 0, 0}};
}

static inline bool nbIsMoving(const nbMotion *motion) {
  return nbAny((nbLoad(motion->velocity) != 0) | (nbLoad(motion->spin) != 0));
}

/* Of the point at `arm` from the centre. A null motion is the static world. */
static inline nbVec3 nbPointVelocity(const nbMotion *motion, nbVec3 arm) {
  return motion ? nbAdd(nbVecFrom(motion->velocity), nbCross(nbVecFrom(motion->spin), arm)) : nbVec(0, 0, 0);
}

/* From gravity and applied force. */
static inline nbVec3 nbAcceleration(const nbMotion *motion, nbVec3 gravity) {
  if (!motion || motion->inverseMass == 0) {
    return nbVec(0, 0, 0);
  }
  nbVec3 pushed = nbScale(nbVecFrom(motion->force), motion->inverseMass);
  return motion->flags & nbMotionWeightless ? pushed : nbAdd(pushed, gravity);
}
