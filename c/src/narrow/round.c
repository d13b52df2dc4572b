/* Spheres and capsules against the primitives, in closed form. */
#include "narrow/colliders.h"
#include "narrow/nearest.h"

static nbSegment coreOf(const nbShape *capsule, const nbPose *pose) {
  return (nbSegment){nbPosition(pose), nbAxis(pose, 2), capsule->capsule.halfLength};
}

/* Two balls. The contact is midway between their surfaces. */
static inline int touchBalls(const nbNarrowQuery *query, nbVec3 first, dReal firstRadius, nbVec3 second,
                             dReal secondRadius, nbVec3 fallback, nbPatch *patch) {
  nbNearness near = nbNearOrigin(nbSub(first, second), fallback);
  dReal depth = firstRadius + secondRadius - near.distance;
  nbNoteClearance(query, -depth);
  return nbTouchAt(query, near.normal, nbAddScaled(first, near.normal, depth / 2 - firstRadius), depth, patch);
}

int nbCollideSphereWithPrimitive(const nbNarrowQuery *query, nbPatch *patch) {
  const nbShape *other = query->shape2;
  const nbPose *pose = query->pose2;
  nbVec3 centre = nbPosition(query->pose1);
  dReal radius = query->shape1->sphere.radius;
  if (other->type == dSphereClass) {
    return touchBalls(query, centre, radius, nbPosition(pose), other->sphere.radius, nbVec(1, 0, 0), patch);
  }
  nbVec3 local = nbPointToLocal(pose, centre);
  if (other->type == dCapsuleClass) {
    dReal half = other->capsule.halfLength;
    nbNearness near = nbNearOrigin(nbVec(local.x, local.y, local.z - nbClamp(local.z, -half, half)), nbVec(1, 0, 0));
    nbVec3 normal = nbVectorToWorld(pose, near.normal);
    dReal depth = radius + other->capsule.radius - near.distance;
    nbNoteClearance(query, -depth);
    return nbTouchAt(query, normal, nbAddScaled(centre, normal, depth / 2 - radius), depth, patch);
  }
  nbNearness near = other->type == dBoxClass
                        ? nbNearBox(local, other->box.half)
                        : nbNearCylinder(local, other->cylinder.radius, other->cylinder.halfLength);
  nbVec3 normal = nbVectorToWorld(pose, near.normal);
  nbNoteClearance(query, near.distance - radius);
  // On the solid, as in ODE; but across a gap on the sphere, so that friction has the right lever.
  return nbTouchAt(query, normal, nbAddScaled(centre, normal, -nbClamp(near.distance, 0, radius)),
                   radius - near.distance, patch);
}

int nbCollideCapsules(const nbNarrowQuery *query, nbPatch *patch) {
  nbSegment a = coreOf(query->shape1, query->pose1), b = coreOf(query->shape2, query->pose2);
  dReal radiusA = query->shape1->capsule.radius, radiusB = query->shape2->capsule.radius, alongA, alongB;
  nbVec3 origin = a.middle; // Measuring from here keeps the normal true far from the world's origin.
  a.middle = nbVec(0, 0, 0);
  b.middle = nbSub(b.middle, origin);
  nbNearestBetweenSegments(&a, &b, &alongA, &alongB);
  nbVec3 onA = nbAlong(&a, alongA), across = nbCross(a.axis, b.axis);
  nbNearness near = nbNearOrigin(nbSub(onA, nbAlong(&b, alongB)), across);
  nbNoteClearance(query, near.distance - radiusA - radiusB);
  bool sideBySide = nbLengthSquared(across) < 0.09F;
  if (near.distance <= 1e-5F * (a.half + b.half)) { // The axes meet, and their offset is only rounding.
    near.normal = nbLengthSquared(across) > 1e-8F ? nbNormalizeOr(across, across) : nbAxis(query->pose1, 0);
  }
  dReal depth = radiusA + radiusB - near.distance;
  nbVec3 position = nbAdd(origin, nbAddScaled(onA, near.normal, depth / 2 - radiusA));
  if (!sideBySide || depth < -query->margin) {
    return nbTouchAt(query, near.normal, position, depth, patch);
  }
  if (query->probe) {
    nbProbeAxis(query->probe, &NB_IDENTITY_POSE, nbAxisOther | nbAxisChosen, near.normal, -depth, position);
  }
  return nbSpreadConvexes(query, &(nbGap){near.normal, -depth, position}, patch);
}
