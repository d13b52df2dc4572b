#include "solver/energy.h"

#include "math/precise.h"

/* Velocities grow by no more than this share, so that a refund can never set still bodies moving. */
static const double mostGrowth = 0.005;

/* The motion that scaling leaves alone: a velocity, and a spin about `centre`, which is from the first body. */
typedef struct RigidMotion {
  nbPrecise centre, velocity, spin;
} RigidMotion;

static nbPrecise placeOf(const nbAssembly *assembly, const nbMotion *body) {
  return nbPreciseFrom(nbFrameFrom(body, nbPosition(&assembly->bodies[0]->pose)).position);
}

/* The inertia times a spin. */
static nbPrecise angularMomentumOf(const nbMotion *body, nbPrecise spin) {
  nbQuat frame = nbPrincipalFrame(body);
  nbVec3 local = nbUnrotate(frame, nbRounded(spin));
  const dReal *inverse = body->inverseMoments;
  return nbPreciseFrom(nbRotate(frame, nbVec(local.x / inverse[0], local.y / inverse[1], local.z / inverse[2])));
}

static RigidMotion findTranslation(const nbAssembly *assembly) {
  RigidMotion whole = {0};
  double total = 0;
  for (int i = 0; i < assembly->count; i++) {
    const nbMotion *body = assembly->bodies[i];
    double mass = 1 / (double)body->inverseMass;
    whole.centre = nbPreciseAddScaled(whole.centre, placeOf(assembly, body), mass);
    whole.velocity = nbPreciseAddScaled(whole.velocity, nbPreciseFrom(nbVelocityOf(body)), mass);
    total += mass;
  }
  return (RigidMotion){nbPreciseScale(whole.centre, 1 / total), nbPreciseScale(whole.velocity, 1 / total), {0, 0, 0}};
}

/* The spin that the assembly would have if it were frozen solid: its angular momentum over its whole inertia. */
static nbPrecise findSpin(const nbAssembly *assembly, const RigidMotion *whole) {
  static const nbPrecise units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  nbPrecise momentum = {0, 0, 0}, inertia[3] = {0};
  for (int i = 0; i < assembly->count; i++) {
    const nbMotion *body = assembly->bodies[i];
    if (nbCannotTurn(body)) {
      return (nbPrecise){0, 0, 0};
    }
    double mass = 1 / (double)body->inverseMass;
    nbPrecise arm = nbPreciseSub(placeOf(assembly, body), whole->centre);
    nbPrecise velocity = nbPreciseSub(nbPreciseFrom(nbVelocityOf(body)), whole->velocity);
    momentum = nbPreciseAdd(momentum, angularMomentumOf(body, nbPreciseFrom(nbSpinOf(body))));
    momentum = nbPreciseAddScaled(momentum, nbPreciseCross(arm, velocity), mass);
    for (int axis = 0; axis < 3; axis++) {
      inertia[axis] = nbPreciseAdd(inertia[axis], angularMomentumOf(body, units[axis]));
      inertia[axis] = nbPreciseAddScaled(inertia[axis], nbPreciseCross(arm, nbPreciseCross(units[axis], arm)), mass);
    }
  }
  // Cramer's rule.
  nbPrecise minors[3] = {nbPreciseCross(inertia[1], inertia[2]), nbPreciseCross(inertia[2], inertia[0]),
                         nbPreciseCross(inertia[0], inertia[1])};
  nbPrecise products = {nbPreciseDot(momentum, minors[0]), nbPreciseDot(momentum, minors[1]),
                        nbPreciseDot(momentum, minors[2])};
  double determinant = nbPreciseDot(inertia[0], minors[0]);
  return nbPreciseScale(products, determinant > 0 ? 1 / determinant : 0);
}

/* How a body moves apart from the whole. */
typedef struct OwnMotion {
  nbPrecise velocity, spin;
} OwnMotion;

static OwnMotion ownMotionOf(const nbAssembly *assembly, const RigidMotion *whole, const nbMotion *body) {
  nbPrecise arm = nbPreciseSub(placeOf(assembly, body), whole->centre);
  nbPrecise carried = nbPreciseAdd(whole->velocity, nbPreciseCross(whole->spin, arm));
  return (OwnMotion){nbPreciseSub(nbPreciseFrom(nbVelocityOf(body)), carried),
                     nbPreciseSub(nbPreciseFrom(nbSpinOf(body)), whole->spin)};
}

/* The kinetic energy is that of the whole plus that of the bodies' own motion, so scaling the second by a factor f
 * changes it by (f^2 - 1) times its part. Returns what is left of the excess. */
static double scaleOwnMotion(const nbAssembly *assembly, const RigidMotion *whole, double excess) {
  double energy = 0;
  for (int i = 0; i < assembly->count; i++) {
    const nbMotion *body = assembly->bodies[i];
    OwnMotion own = ownMotionOf(assembly, whole, body);
    energy += (nbPreciseDot(own.velocity, own.velocity) / body->inverseMass +
               nbPreciseDot(own.spin, angularMomentumOf(body, own.spin))) /
              2;
  }
  if (!(energy > 0 && energy < NB_INFINITY)) {
    return excess;
  }
  double factor = nbMinDouble(nbSqrtDouble(nbMaxDouble(1 - excess / energy, 0)), 1 + mostGrowth);
  for (int i = 0; i < assembly->count; i++) {
    nbMotion *body = assembly->bodies[i];
    OwnMotion own = ownMotionOf(assembly, whole, body);
    nbVecTo(body->velocity, nbRounded(nbPreciseAddScaled(nbPreciseFrom(nbVelocityOf(body)), own.velocity, factor - 1)));
    nbVecTo(body->spin, nbRounded(nbPreciseAddScaled(nbPreciseFrom(nbSpinOf(body)), own.spin, factor - 1)));
  }
  return excess + (factor * factor - 1) * energy;
}

double nbRemoveEnergy(const nbAssembly *assembly, double excess) {
  RigidMotion whole = {.velocity = nbPreciseFrom(assembly->supportVelocity)};
  if (!assembly->isHeld) {
    whole = findTranslation(assembly);
    whole.spin = findSpin(assembly, &whole);
  }
  return scaleOwnMotion(assembly, &whole, excess);
}

double nbRemoveEnergyAtAnyPrice(const nbAssembly *assembly, double excess) {
  double left = nbRemoveEnergy(assembly, excess);
  if (left > 1e-6 * excess && excess > 0 && !assembly->isHeld) {
    RigidMotion whole = findTranslation(assembly);
    left = scaleOwnMotion(assembly, &whole, left);
  }
  return left;
}
