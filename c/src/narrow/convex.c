/* Support points and features of each kind of convex shape. */
#include "narrow/corners.h"

/* The origin and the axes are set already. */
NB_INLINE void describe(nbConvex *convex, const nbShape *shape) {
  convex->radius = 0;
  convex->half = nbVec(0, 0, 0);
  convex->hull = NULL;
  convex->triangle = NULL;
  dReal least = 0, most = 0;
  switch (shape->type) {
  case dSphereClass:
    convex->core = nbCorePoint;
    least = convex->radius = shape->sphere.radius;
    break;
  case dCapsuleClass:
    convex->core = nbCoreSegment;
    least = convex->radius = shape->capsule.radius;
    most = convex->half.z = shape->capsule.halfLength;
    break;
  case dRayClass:
    convex->core = nbCoreSegment;
    most = convex->half.z = shape->ray.length / 2;
    convex->origin = nbAddScaled(convex->origin, convex->axes[2], convex->half.z);
    break;
  case dConvexClass:
    convex->core = nbCoreHull;
    convex->hull = shape->convex.hull;
    least = convex->hull->size.inner;
    most = convex->hull->extent;
    break;
  default:
    convex->core = shape->type == dBoxClass ? nbCoreBox : nbCoreCylinder;
    convex->half = shape->type == dBoxClass
                       ? shape->box.half
                       : nbVec(shape->cylinder.radius, shape->cylinder.radius, shape->cylinder.halfLength);
    least = nbMin(convex->half.x, nbMin(convex->half.y, convex->half.z));
    most = nbMax(convex->half.x, nbMax(convex->half.y, convex->half.z));
  }
  convex->size = nbMax(nbMax(least, 0.01F * most), 1e-9F); // A shape with no thickness still needs a tolerance.
}

nbConvex nbPlaceConvex(const nbShape *shape, const nbPose *pose) {
  nbConvex convex = {.origin = nbPosition(pose), .axes = {nbAxis(pose, 0), nbAxis(pose, 1), nbAxis(pose, 2)}};
  describe(&convex, shape);
  return convex;
}

void nbPlaceConvexIn(nbConvex *convex, const nbShape *shape, const nbPose *pose, const nbPose *frame) {
  if (pose == frame) {
    convex->origin = nbVec(0, 0, 0);
    convex->axes[0] = nbVec(1, 0, 0);
    convex->axes[1] = nbVec(0, 1, 0);
    convex->axes[2] = nbVec(0, 0, 1);
  } else {
    nbWide x = nbLoad(frame->rotation), y = nbLoad(frame->rotation + 4), z = nbLoad(frame->rotation + 8);
    nbWide offset = nbLoad(pose->position) - nbLoad(frame->position);
    convex->origin = nbNarrow(x * offset[0] + y * offset[1] + z * offset[2]);
    for (int i = 0; i < 3; i++) {
      convex->axes[i] = nbNarrow(x * pose->rotation[i] + y * pose->rotation[4 + i] + z * pose->rotation[8 + i]);
    }
  }
  describe(convex, shape);
}

/* The unit direction across a cylinder's axis that is nearest to `local`, or local X if it leans by less than `least`.
 */
static nbVec3 outwardOf(nbVec3 local, dReal least) {
  dReal across = local.x * local.x + local.y * local.y;
  if (!(across > least * least * local.z * local.z + 1e-36F)) {
    return nbVec(1, 0, 0);
  }
  return nbScale(nbVec(local.x, local.y, 0), 1 / nbSqrt(across));
}

nbVec3 nbCoreSupport(const nbConvex *convex, nbVec3 direction) {
  if (convex->core != nbCoreCylinder) {
    return nbCornerAt(convex, nbFarthestCorner(convex, direction));
  }
  nbVec3 local = nbIntoConvex(convex, direction), rim = nbScale(outwardOf(local, 0), convex->half.x);
  return nbPointOfConvex(convex, nbVec(rim.x, rim.y, nbTowards(local.z, convex->half.z)));
}

static void setLine(nbFeature *feature, nbVec3 middle, nbVec3 half, dReal bend) {
  feature->count = 2;
  feature->bend = bend;
  feature->corners[0] = nbSub(middle, half);
  feature->corners[1] = nbAdd(middle, half);
}

static void boxFace(const nbConvex *box, nbVec3 direction, nbFeature *face) {
  nbWide local = nbWiden(nbIntoConvex(box, direction)), size = nbWideAbs(local), half = nbWiden(box->half);
  int axis = size[1] > size[0];
  axis = size[2] > size[axis] ? 2 : axis;
  int first = (axis + 1) % 3, second = (axis + 2) % 3;
  dReal side = nbTowards(local[axis], 1);
  nbVec3 u = nbScale(box->axes[first], half[first]), v = nbScale(box->axes[second], side * half[second]);
  face->normal = nbScale(box->axes[axis], side);
  nbVec3 middle = nbAddScaled(box->origin, face->normal, half[axis]);
  face->count = 4;
  face->corners[0] = nbAdd(middle, nbAdd(u, v));
  face->corners[1] = nbAdd(middle, nbSub(v, u));
  face->corners[2] = nbSub(middle, nbAdd(u, v));
  face->corners[3] = nbAdd(middle, nbSub(u, v));
}

/* A cap is an octagon with a corner at the lowest point of the rim. While the cylinder stands upright that point would
 * wander with every tremor and spoil warm starting, so the octagon is then fixed in the cylinder. */
static void cylinderFeature(const nbConvex *cylinder, nbVec3 direction, nbFeature *feature) {
  const dReal uprightTilt = 0.005F, diagonal = 0.70710678F;
  nbVec3 local = nbIntoConvex(cylinder, direction), half = cylinder->half;
  nbVec3 u = nbOutOfConvex(cylinder, nbScale(outwardOf(local, uprightTilt), half.x));
  if (nbAbs(local.z) < diagonal) {
    setLine(feature, nbAdd(cylinder->origin, u), nbScale(cylinder->axes[2], half.z), half.x);
    return;
  }
  feature->count = 8;
  feature->disc = half.x;
  feature->normal = nbScale(cylinder->axes[2], nbTowards(local.z, 1));
  nbVec3 middle = nbAddScaled(cylinder->origin, feature->normal, half.z), v = nbCross(feature->normal, u);
  const nbVec3 spokes[] = {u, nbScale(nbAdd(u, v), diagonal), v, nbScale(nbSub(v, u), diagonal)};
  for (int i = 0; i < 4; i++) {
    feature->corners[i] = nbAdd(middle, spokes[i]);
    feature->corners[i + 4] = nbSub(middle, spokes[i]);
  }
}

static void hullFace(const nbConvex *convex, nbVec3 direction, nbFeature *feature) {
  const nbHull *hull = convex->hull;
  if (hull->faceCount == 0) {
    feature->count = nbMinInt(hull->pointCount, 2);
    for (int i = 0; i < feature->count; i++) {
      feature->corners[i] = nbPointOfConvex(convex, nbHullPoint(hull, i));
    }
    return;
  }
  int face = nbFarthestOf(hull->widePlanes, sizeof(nbWide4), hull->faceCount, nbIntoConvex(convex, direction));
  const unsigned *polygon = hull->polygons + hull->polygonStarts[face];
  int corners = (int)polygon[0];
  feature->count = nbMinInt(corners, nbMaxFeatureCorners);
  feature->normal = nbOutOfConvex(convex, nbVecFrom(hull->planes + 4 * face));
  for (int i = 0; i < feature->count; i++) {
    int corner = corners > nbMaxFeatureCorners ? i * corners / nbMaxFeatureCorners : i;
    feature->corners[i] = nbPointOfConvex(convex, nbHullPoint(hull, (int)polygon[1 + corner]));
  }
}

static void triangleFace(const nbTriangle *triangle, nbVec3 direction, nbFeature *face) {
  bool behind = nbDot(triangle->normal, direction) < 0;
  face->count = 3;
  face->normal = behind ? nbNegate(triangle->normal) : triangle->normal;
  face->corners[0] = triangle->corners[0];
  face->corners[1] = triangle->corners[1 + behind];
  face->corners[2] = triangle->corners[2 - behind];
}

void nbFindFeature(const nbConvex *convex, nbVec3 direction, nbFeature *feature) {
  feature->normal = nbVec(0, 0, 0);
  feature->bend = feature->disc = 0;
  switch (convex->core) {
  case nbCorePoint:
    feature->count = 1;
    feature->corners[0] = nbAddScaled(convex->origin, direction, convex->radius);
    break;
  case nbCoreSegment:
    setLine(feature, nbAddScaled(convex->origin, direction, convex->radius), nbScale(convex->axes[2], convex->half.z),
            convex->radius);
    break;
  case nbCoreBox:
    boxFace(convex, direction, feature);
    break;
  case nbCoreCylinder:
    cylinderFeature(convex, direction, feature);
    break;
  case nbCoreHull:
    hullFace(convex, direction, feature);
    break;
  case nbCoreTriangle:
    triangleFace(convex->triangle, direction, feature);
    break;
  }
}
