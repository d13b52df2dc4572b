/* Mesh against mesh or heightfield, triangle by triangle. Of the axes that could part two triangles, a contact may use
 * only one along which both surfaces can push. */
#include "narrow/colliders.h"
#include "narrow/probe.h"
#include "narrow/surface.h"

typedef struct Search {
  const nbNarrowQuery *query;
  nbPose pose;      /* Of the first surface, in the frame of the second. */
  nbTriangle first; /* In that frame. */
  nbCloudSet found;
} Search;

typedef struct Axes {
  const nbTriangle *a, *b;
  dReal greatest; /* The greatest separation along any axis, either way. */
  nbVec3 normal;  /* The best that both can push along. */
  dReal separation;
} Axes;

static dReal perimeterOf(const nbTriangle *triangle) {
  const nbVec3 *corners = triangle->corners;
  return nbLength(nbSub(corners[1], corners[0])) + nbLength(nbSub(corners[2], corners[1])) +
         nbLength(nbSub(corners[0], corners[2]));
}

static void project(const nbTriangle *triangle, nbVec3 origin, nbVec3 axis, dReal *low, dReal *high) {
  dReal a = nbDot(nbSub(triangle->corners[0], origin), axis), b = nbDot(nbSub(triangle->corners[1], origin), axis),
        c = nbDot(nbSub(triangle->corners[2], origin), axis);
  *low = nbMin(a, nbMin(b, c));
  *high = nbMax(a, nbMax(b, c));
}

/* A later axis has to be better by `handicap`. */
static void tryAxis(Axes *axes, nbVec3 axis, dReal handicap) {
  dReal lowA, highA, lowB, highB;
  project(axes->a, axes->a->corners[0], axis, &lowA, &highA);
  project(axes->b, axes->a->corners[0], axis, &lowB, &highB);
  for (int way = 0; way < 2; way++) {
    dReal separation = way ? lowB - highA : lowA - highB;
    nbVec3 normal = way ? nbNegate(axis) : axis;
    axes->greatest = nbMax(axes->greatest, separation);
    if (separation > axes->separation + handicap && nbCanPushAlong(axes->b, normal) &&
        nbCanPushAlong(axes->a, nbNegate(normal))) {
      axes->separation = separation;
      axes->normal = normal;
    }
  }
}

static nbVec3 edgeOf(const nbTriangle *triangle, int edge) {
  return nbSub(triangle->corners[(edge + 1) % 3], triangle->corners[edge]);
}

static bool findAxis(Axes *axes, dReal margin, dReal size) {
  tryAxis(axes, axes->b->normal, 0);
  tryAxis(axes, axes->a->normal, 2e-4F * size);
  for (int i = 0; i < 9 && axes->greatest <= margin; i++) {
    nbVec3 first = edgeOf(axes->a, i / 3), second = edgeOf(axes->b, i % 3), across = nbCross(first, second);
    if (nbLengthSquared(across) > 1e-6F * nbLengthSquared(first) * nbLengthSquared(second)) {
      tryAxis(axes, nbNormalizeOr(across, axes->b->normal), 1e-3F * size);
    }
  }
  // Triangles that do not cross may have passed each other, or merely stand back to back: only a gap in front counts.
  return axes->greatest <= margin && axes->separation > -NB_INFINITY &&
         (axes->greatest <= 0 || axes->separation >= -margin);
}

static bool isSmoothFace(const nbTriangle *triangle, nbVec3 direction) {
  return triangle->edges < nbEdgeSharp && nbDot(triangle->normal, direction) > 0.9999F;
}

static dReal proofOf(const Axes *axes, dReal size) {
  bool isLeast = axes->separation >= axes->greatest - 0.03F * nbAbs(axes->greatest) - 1.5e-3F * size;
  bool isSmooth = isSmoothFace(axes->b, axes->normal) || isSmoothFace(axes->a, nbNegate(axes->normal));
  return isLeast || isSmooth ? NB_CERTAIN : -axes->greatest;
}

static bool touchTriangles(void *data, const nbTriangle *second) {
  Search *search = data;
  const nbNarrowQuery *query = search->query;
  dReal size = nbMin(perimeterOf(&search->first), perimeterOf(second)) / 6;
  Axes axes = {.a = &search->first, .b = second, .greatest = -NB_INFINITY, .separation = -NB_INFINITY};
  if (!findAxis(&axes, query->margin, size) || !nbKeepsTriangle(query, 1, second)) {
    return true;
  }
  nbConvex a = nbConvexFromTriangle(&search->first), b = nbConvexFromTriangle(second);
  nbConvexPair pair = {&a, &b, query->pose2, query->margin, size, query->probe};
  nbCloud cloud;
  nbClipShapes(&pair, axes.normal, 1e-4F * size, &cloud);
  // A long way out that is in doubt is true only if the triangles do face each other at about that depth. Otherwise the
  // right axis belongs to their neighbours, and this one is merely the best that was left.
  dReal proof = proofOf(&axes, size);
  if (proof == NB_CERTAIN || -axes.separation <= 0.2F * size || -axes.separation <= 2 * cloud.depth) {
    if (query->probe && cloud.count > 0) {
      nbProbeAxis(query->probe, query->pose2, nbAxisOther | nbAxisChosen, axes.normal, axes.separation,
                  cloud.points[0].position);
    }
    search->found.size = nbMin(search->found.size, size);
    nbMergeCloud(&search->found, &cloud, proof, search->first.index, second->index);
  }
  return true;
}

static bool searchSecond(void *data, const nbTriangle *first) {
  Search *search = data;
  if (nbKeepsTriangle(search->query, 0, first)) {
    search->first = nbMoveTriangle(&search->pose, first);
    nbBounds bounds = nbBoundsGrow(nbTriangleBounds(search->first.corners), search->query->margin);
    nbVisitSurface(search->query->shape2, bounds, touchTriangles, search);
  }
  return true;
}

int nbCollideSurfaces(const nbNarrowQuery *query, nbPatch *patches, int capacity) {
  nbBounds second = nbSurfaceBounds(query->shape2);
  if (nbBoundsAreEmpty(second)) {
    return 0;
  }
  Search search;
  search.query = query;
  search.pose = nbPoseToLocal(query->pose2, query->pose1);
  nbStartCloudSet(&search.found, NB_INFINITY, query->maxPoints);
  nbPose back = nbPoseToLocal(query->pose1, query->pose2);
  nbVisitSurface(query->shape1, nbBoundsGrow(nbBoundsToWorld(&back, second), query->margin), searchSecond, &search);
  return nbFinishPatches(query, query->pose2, &search.found, patches, capacity);
}
