/* Shapes against a half-space. As in ODE, the contacts are on the shape. */
#include "narrow/colliders.h"
#include "narrow/probe.h"
#include "narrow/surface.h"

typedef struct Gathering {
  const nbNarrowQuery *query;
  dReal offset, margin, size;
  nbCloud *cloud;
} Gathering;

static inline void gather(const Gathering *gathering, nbVec3 point, int triangle) {
  nbCloud *cloud = gathering->cloud;
  dReal depth = gathering->offset - nbDot(cloud->normal, point);
  if (depth >= -gathering->margin) {
    if (cloud->count == nbCloudCapacity) {
      cloud->count = nbChoosePoints(cloud->points, cloud->count, cloud->normal, nbMaxPatchPoints, gathering->size);
    }
    nbAddPoint(cloud, point, depth);
    cloud->points[cloud->count - 1].side1 = triangle;
  }
}

static void gatherHull(const Gathering *gathering, const nbConvex *convex) {
  const nbHull *hull = convex->hull;
  nbVec3 normal = gathering->cloud->normal;
  nbWide3 local = nbSplat3(nbIntoConvex(convex, normal));
  dReal limit = gathering->offset + gathering->margin - nbDot(normal, convex->origin) + 1e-4F * convex->size;
  for (int group = 0; group < nbGroupsOfFour(hull->pointCount); group++) {
    for (int lanes = nbMaskBits(nbWideDot(hull->widePoints[group], local) <= limit); lanes; lanes &= lanes - 1) {
      int index = nbLanes * group + __builtin_ctz((unsigned)lanes);
      if (index < hull->pointCount) {
        gather(gathering, nbPointOfConvex(convex, nbHullPoint(hull, index)), -1);
      }
    }
  }
}

void nbTouchHalfSpace(const nbConvex *convex, nbVec3 normal, dReal offset, dReal margin, nbCloud *cloud) {
  Gathering gathering = {NULL, offset, margin, convex->size, cloud};
  nbStartCloud(cloud, normal);
  if (convex->core == nbCoreHull) {
    gatherHull(&gathering, convex);
    return;
  }
  nbFeature feature;
  nbFindFeature(convex, nbNegate(normal), &feature);
  for (int i = 0; i < feature.count; i++) {
    gather(&gathering, feature.corners[i], -1);
  }
  if (cloud->count == 0 && feature.disc > 0) { // The rim dips between two corners of its octagon.
    gather(&gathering, nbSupport(convex, nbNegate(normal)), -1);
  }
}

int nbCollideSolidWithPlane(const nbNarrowQuery *query, nbPatch *patch) {
  nbVec3 normal = query->shape2->plane.normal, centre = nbPosition(query->pose1);
  dReal offset = query->shape2->plane.offset - nbDot(normal, centre);
  if (query->shape1->type == dSphereClass) {
    dReal radius = query->shape1->sphere.radius;
    return nbTouchAt(query, normal, nbAddScaled(centre, normal, -radius), offset + radius, patch);
  }
  // The frame has the world's axes, so the normal stays exact, and the shape's origin.
  nbPose frame = NB_IDENTITY_POSE;
  nbVecTo(frame.position, centre);
  nbConvex convex = nbPlaceConvex(query->shape1, query->pose1);
  convex.origin = nbVec(0, 0, 0);
  nbCloud cloud;
  nbTouchHalfSpace(&convex, normal, offset, query->margin, &cloud);
  if (query->probe) {
    nbVec3 lowest = nbSupport(&convex, nbNegate(normal));
    nbProbeAxis(query->probe, &frame, nbAxisFace2 | nbAxisChosen, normal, nbDot(lowest, normal) - offset, lowest);
  }
  return nbFinishPatch(query, &frame, &cloud, convex.size, patch);
}

static bool gatherCorners(void *data, const nbTriangle *triangle) {
  const Gathering *gathering = data;
  if (nbKeepsTriangle(gathering->query, 0, triangle)) {
    for (int i = 0; i < 3; i++) {
      gather(gathering, triangle->corners[i], triangle->index);
    }
  }
  return true;
}

int nbCollideSurfaceWithPlane(const nbNarrowQuery *query, nbPatch *patch) {
  nbVec3 normal = query->shape2->plane.normal;
  nbShapeSize size = nbMeasureShape(query->shape1);
  nbCloud cloud;
  nbStartCloud(&cloud, nbVectorToLocal(query->pose1, normal));
  Gathering gathering = {query, query->shape2->plane.offset - nbDot(normal, nbPosition(query->pose1)), query->margin,
                         nbIsFinite(size.outer) ? nbMax(size.inner, 0.01F * size.outer) : 0, &cloud};
  nbVisitSurfaceUnder(query->shape1, cloud.normal, gathering.offset + query->margin, gatherCorners, &gathering);
  int count = nbFinishPatch(query, query->pose1, &cloud, gathering.size, patch);
  patch->normal = normal;
  return count;
}
