/* The surface between two geoms, from the surface of each. */
#include "collision/pass.h"

static dReal geometricMean(dReal a, dReal b) { return a == b ? a : (a > 0 && b > 0 ? nbSqrt(a) * nbSqrt(b) : 0); }

/* The velocity that a surface gives to what touches it, where `normal` points out of the surface. */
static nbVec3 beltVelocity(const nbMaterial *surface, nbVec3 normal) {
  nbVec3 first = nbFrictionAxis(surface, normal);
  return nbAddScaled(nbScale(first, surface->is.motion1), nbCross(normal, first), surface->is.motion2);
}

static nbMaterial surfaceOf(const nbWorld *world, const nbGeom *geom) {
  if (!(geom->flags & nbGeomHasSurface)) {
    return world->pass.surface;
  }
  nbMaterial surface = geom->extras->surface;
  surface.direction = nbVectorToWorld(geom->pose, surface.direction);
  return surface;
}

const nbMaterial *nbMaterialFor(const nbStep *step, const nbPair *pair, nbVec3 normal) {

  nbMaterial *both = nbScratchArray(step->scratch, nbMaterial, 1);
  if (!both) {
    return NULL;
  }
  const nbMaterial first = surfaceOf(step->world, pair->geoms[0]), second = surfaceOf(step->world, pair->geoms[1]);
  const dSurfaceParameters *a = &first.is, *b = &second.is, *bouncier = b->bounce > a->bounce ? b : a;
  // A field whose flag is off is 0, so taking the larger also takes it from the only surface that has it.
  *both = (nbMaterial){
      .is = {.mode = a->mode | b->mode,
             .mu = geometricMean(a->mu, b->mu),
             .mu2 = geometricMean(a->mu2, b->mu2),
             .rho = nbMax(a->rho, b->rho),
             .rho2 = nbMax(a->rho2, b->rho2),
             .rhoN = nbMax(a->rhoN, b->rhoN),
             .bounce = bouncier->bounce,
             .bounce_vel = a->bounce == b->bounce ? nbMax(a->bounce_vel, b->bounce_vel) : bouncier->bounce_vel,
             .soft_erp = nbMax(a->soft_erp, b->soft_erp),
             .soft_cfm = nbMax(a->soft_cfm, b->soft_cfm),
             .motionN = a->motionN + b->motionN,
             .slip1 = nbMax(a->slip1, b->slip1),
             .slip2 = nbMax(a->slip2, b->slip2)},
      .direction = a->mode & dContactFDir1 ? first.direction : second.direction};
  if (both->is.mode & (dContactMotion1 | dContactMotion2)) {
    nbVec3 wanted = nbSub(beltVelocity(&second, normal), beltVelocity(&first, nbNegate(normal)));
    nbVec3 axis = nbFrictionAxis(both, normal);
    both->is.motion1 = nbDot(wanted, axis);
    both->is.motion2 = nbDot(wanted, nbCross(normal, axis));
  }
  return both;
}
