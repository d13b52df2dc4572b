/* Any two convex shapes. Closed forms settle most poses of the primitives, and GJK and EPA the rest. */
#include "narrow/colliders.h"
#include "narrow/nearest.h"
#include "narrow/probe.h"

typedef struct Placed {
  nbConvex a, b;
  nbConvexPair pair;
} Placed;

static dReal bulkOf(const nbShape *shape) {
  switch (shape->type) {
  case dBoxClass:
    return shape->box.half.x + shape->box.half.y + shape->box.half.z;
  case dConvexClass:
    return 2 * shape->convex.hull->size.outer;
  case dSphereClass:
    return 0;
  default:
    return 2 * shape->cylinder.radius + shape->cylinder.halfLength;
  }
}

/* Works in the frame of the larger shape, whose far corners are then exact. */
static void place(const nbNarrowQuery *query, Placed *placed) {
  bool first = bulkOf(query->shape1) > bulkOf(query->shape2);
  const nbPose *frame = first ? query->pose1 : query->pose2;
  nbPlaceConvexIn(&placed->a, query->shape1, query->pose1, frame);
  nbPlaceConvexIn(&placed->b, query->shape2, query->pose2, frame);
  placed->pair =
      (nbConvexPair){&placed->a, &placed->b, frame, query->margin, nbMin(placed->a.size, placed->b.size), query->probe};
}

/* ---- Shortcuts. Each returns true if it has found the gap, or an axis that parts the shapes. ---- */

static dReal extentAlong(const nbConvex *convex, nbVec3 direction) {
  nbVec3 local = nbIntoConvex(convex, direction), half = convex->half;
  dReal across = convex->core == nbCoreCylinder ? half.x * nbSqrt(local.x * local.x + local.y * local.y)
                                                : half.x * nbAbs(local.x) + half.y * nbAbs(local.y);
  return across + half.z * nbAbs(local.z) + convex->radius;
}

/* A box's face or a cylinder's cap is the answer if the other's deepest point is no nearer to any other part of it. */
static bool tryFaces(const nbConvexPair *pair, nbGap *gap) {
  const nbConvex *owner = NULL, *other = NULL;
  nbVec3 outward = {0, 0, 1};
  dReal best = -NB_INFINITY;
  for (int side = 0; side < 2; side++) {
    const nbConvex *solid = side ? pair->b : pair->a, *guest = side ? pair->a : pair->b;
    nbWide half = nbWiden(solid->half);
    for (int i = solid->core == nbCoreBox ? 0 : 2; i < 3 && solid->core != nbCoreSegment; i++) {
      dReal offset = nbDot(nbSub(guest->origin, solid->origin), solid->axes[i]);
      dReal separation = nbAbs(offset) - half[i] - extentAlong(guest, solid->axes[i]);
      nbVec3 normal = offset < 0 ? nbNegate(solid->axes[i]) : solid->axes[i];
      if (pair->probe) {
        nbProbeAxis(pair->probe, pair->frame, side ? nbAxisFace2 : nbAxisFace1, side ? normal : nbNegate(normal),
                    separation, nbAddScaled(solid->origin, normal, half[i]));
      }
      if (separation > best) {
        best = separation;
        outward = normal;
        owner = solid;
        other = guest;
      }
    }
  }
  if (!owner) {
    return false;
  }
  nbVec3 deepest = nbSupport(other, nbNegate(outward)), local = nbIntoConvex(owner, nbSub(deepest, owner->origin));
  *gap = (nbGap){owner == pair->b ? outward : nbNegate(outward), best, nbAddScaled(deepest, outward, -best / 2)};
  if (best > pair->margin) {
    return true;
  }
  nbNearness near =
      owner->core == nbCoreBox ? nbNearBox(local, owner->half) : nbNearCylinder(local, owner->half.x, owner->half.z);
  return near.distance <= best + 1e-5F * pair->size;
}

static dReal girthOf(const nbConvex *rod) { return rod->radius + rod->half.x; }

/* Whether a gap that was found for the capsule around a cylinder is on the side that they share. */
static bool isOnSide(const nbConvex *rod, dReal along, const nbGap *gap) {
  return rod->core != nbCoreCylinder ||
         (nbAbs(nbDot(gap->normal, rod->axes[2])) < 1e-4F && nbAbs(along) <= rod->half.z + nbMin(gap->distance, 0));
}

/* `rod` is a capsule or a cylinder, taken as a capsule. `other` is a box, or another rod. */
static bool trySides(const nbConvexPair *pair, const nbConvex *rod, const nbConvex *other, nbGap *gap) {
  nbSegment axis = {nbIntoConvex(other, nbSub(rod->origin, other->origin)), nbIntoConvex(other, rod->axes[2]),
                    rod->half.z};
  dReal along, alongOther = 0, girths = girthOf(rod);
  nbNearness near;
  if (other->core == nbCoreBox) {
    along = nbNearestToBox(&axis, other->half);
    near = nbNearBox(nbAlong(&axis, along), other->half);
  } else {
    nbSegment otherAxis = {{0, 0, 0}, {0, 0, 1}, other->half.z};
    nbNearestBetweenSegments(&axis, &otherAxis, &along, &alongOther);
    near = nbNearOrigin(nbSub(nbAlong(&axis, along), nbAlong(&otherAxis, alongOther)), nbVec(1, 0, 0));
    girths += girthOf(other);
  }
  if (near.distance < 1e-3F * (rod->half.z + girths)) {
    return false; // The axis itself is in or at the other, and gives no direction.
  }
  nbGap found = {.normal = nbOutOfConvex(other, near.normal), .distance = near.distance - girths};
  found.point =
      nbAddScaled(nbAddScaled(rod->origin, rod->axes[2], along), found.normal, -girthOf(rod) - found.distance / 2);
  if (found.distance <= pair->margin && !(isOnSide(rod, along, &found) && isOnSide(other, alongOther, &found))) {
    return false;
  }
  *gap = rod == pair->a ? found : nbFlipGap(found);
  return true;
}

static bool isRod(const nbConvex *convex) { return convex->core == nbCoreSegment || convex->core == nbCoreCylinder; }

static bool tryClosedForms(const nbConvexPair *pair, nbGap *gap) {
  const nbConvex *rod = isRod(pair->a) ? pair->a : pair->b, *other = rod == pair->a ? pair->b : pair->a;
  if (!isRod(rod) || !(isRod(other) || other->core == nbCoreBox)) {
    return false;
  }
  bool hasCaps = rod->core == nbCoreCylinder || other->core == nbCoreCylinder;
  return (hasCaps && tryFaces(pair, gap)) || trySides(pair, rod, other, gap);
}

/* ---- The test ---- */

static int spread(const nbNarrowQuery *query, const nbConvexPair *pair, const nbGap *gap, nbPatch *patch) {
  nbCloud cloud;
  if (pair->a->core == nbCorePoint || pair->b->core == nbCorePoint) {
    nbStartCloud(&cloud, gap->normal);
    nbAddPoint(&cloud, gap->point, -gap->distance);
  } else {
    nbSpreadGap(pair, gap, &cloud);
  }
  return nbFinishPatch(query, pair->frame, &cloud, pair->size, patch);
}

int nbCollideConvexes(const nbNarrowQuery *query, nbPatch *patch) {
  Placed placed;
  place(query, &placed);
  nbGap gap;
  if (!tryClosedForms(&placed.pair, &gap)) {
    gap = nbFindGap(&placed.pair, nbSub(nbConvexCentre(&placed.a), nbConvexCentre(&placed.b)), query->hint);
  }
  if (query->probe) {
    nbProbeAxis(query->probe, placed.pair.frame, nbAxisOther | nbAxisChosen, gap.normal, gap.distance, gap.point);
  }
  nbNoteClearance(query, gap.distance);
  return gap.distance <= query->margin ? spread(query, &placed.pair, &gap, patch) : 0;
}

int nbSpreadConvexes(const nbNarrowQuery *query, const nbGap *gap, nbPatch *patch) {
  Placed placed;
  place(query, &placed);
  const nbPose *frame = placed.pair.frame;
  return spread(query, &placed.pair,
                &(nbGap){nbVectorToLocal(frame, gap->normal), gap->distance, nbPointToLocal(frame, gap->point)}, patch);
}
