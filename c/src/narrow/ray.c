/* Rays against every shape, in the shape's frame and in double, since a ray is often far longer than its target. */
#include "narrow/surface.h"

typedef struct Ray {
  nbPrecise start, direction;
} Ray;

/* The stretch of the ray's line that is inside a convex solid, with the outward normals at its ends. */
typedef struct Stretch {
  double enter, leave;
  nbPrecise enterNormal, leaveNormal;
} Stretch;

static const Stretch wholeLine = {-NB_INFINITY, NB_INFINITY, {0, 0, 1}, {0, 0, 1}};
static const Stretch nowhere = {NB_INFINITY, -NB_INFINITY, {0, 0, 1}, {0, 0, 1}};

static nbPrecise pointAt(const Ray *ray, double distance) {
  return nbPreciseAdd(ray->start, nbPreciseScale(ray->direction, distance));
}

static void keepUnder(Stretch *stretch, const Ray *ray, nbPrecise normal, double offset) {
  double height = nbPreciseDot(normal, ray->start) - offset, climb = nbPreciseDot(normal, ray->direction);
  if (climb == 0) {
    *stretch = height > 0 ? nowhere : *stretch;
    return;
  }
  double crossing = -height / climb;
  if (climb < 0 && crossing > stretch->enter) {
    stretch->enter = crossing;
    stretch->enterNormal = normal;
  } else if (climb > 0 && crossing < stretch->leave) {
    stretch->leave = crossing;
    stretch->leaveNormal = normal;
  }
}

static void keepBetween(Stretch *stretch, const Ray *ray, nbPrecise axis, double half) {
  keepUnder(stretch, ray, axis, half);
  keepUnder(stretch, ray, nbPreciseScale(axis, -1), half);
}

/* Within `radius` of the origin. A ray with its Z taken out gives an endless tube. */
static Stretch throughBall(Ray ray, double radius) {
  double speedSquared = nbPreciseDot(ray.direction, ray.direction);
  if (speedSquared < 1e-30) {
    return nbPreciseLength(ray.start) <= radius ? wholeLine : nowhere;
  }
  double middle = -nbPreciseDot(ray.start, ray.direction) / speedSquared;
  nbPrecise nearest = pointAt(&ray, middle);
  double room = radius * radius - nbPreciseDot(nearest, nearest);
  if (room < 0) {
    return nowhere;
  }
  double half = __builtin_sqrt(room / speedSquared);
  return (Stretch){middle - half, middle + half, pointAt(&ray, middle - half), pointAt(&ray, middle + half)};
}

static Stretch throughCylinder(const Ray *ray, double radius, double halfLength) {
  Stretch stretch =
      throughBall((Ray){{ray->start.x, ray->start.y, 0}, {ray->direction.x, ray->direction.y, 0}}, radius);
  keepBetween(&stretch, ray, (nbPrecise){0, 0, 1}, halfLength);
  return stretch;
}

static Stretch throughCapsule(const Ray *ray, double radius, double halfLength) {
  Stretch all = throughCylinder(ray, radius, halfLength);
  all = all.enter <= all.leave ? all : nowhere;
  for (int end = -1; end <= 1; end += 2) {
    Stretch ball =
        throughBall((Ray){{ray->start.x, ray->start.y, ray->start.z - end * halfLength}, ray->direction}, radius);
    if (ball.enter < all.enter) {
      all.enter = ball.enter;
      all.enterNormal = ball.enterNormal;
    }
    if (ball.leave > all.leave) {
      all.leave = ball.leave;
      all.leaveNormal = ball.leaveNormal;
    }
  }
  return all;
}

static Stretch throughHull(const Ray *ray, const nbHull *hull) {
  Stretch stretch = hull->faceCount > 0 ? wholeLine : nowhere;
  for (int i = 0; i < hull->faceCount; i++) {
    keepUnder(&stretch, ray, nbPreciseFrom(nbVecFrom(hull->planes + 4 * i)), hull->planes[4 * i + 3]);
  }
  // The two planes of a flat hull do not bound it sideways.
  for (unsigned i = 0; hull->faceCount == 2 && i < hull->polygons[0]; i++) {
    nbVec3 from = nbHullPoint(hull, (int)hull->polygons[1 + i]),
           to = nbHullPoint(hull, (int)hull->polygons[1 + (i + 1) % hull->polygons[0]]);
    nbPrecise outward = nbPreciseCross(nbDifference(to, from), nbPreciseFrom(nbVecFrom(hull->planes)));
    keepUnder(&stretch, ray, outward, nbPreciseDot(outward, nbPreciseFrom(from)));
  }
  return stretch;
}

static Stretch throughSolid(const Ray *ray, const nbShape *shape) {
  Stretch stretch = wholeLine;
  switch (shape->type) {
  case dSphereClass:
    return throughBall(*ray, shape->sphere.radius);
  case dBoxClass:
    keepBetween(&stretch, ray, (nbPrecise){1, 0, 0}, shape->box.half.x);
    keepBetween(&stretch, ray, (nbPrecise){0, 1, 0}, shape->box.half.y);
    keepBetween(&stretch, ray, (nbPrecise){0, 0, 1}, shape->box.half.z);
    return stretch;
  case dCapsuleClass:
    return throughCapsule(ray, shape->capsule.radius, shape->capsule.halfLength);
  case dCylinderClass:
    return throughCylinder(ray, shape->cylinder.radius, shape->cylinder.halfLength);
  case dPlaneClass:
    keepUnder(&stretch, ray, nbPreciseFrom(shape->plane.normal), shape->plane.offset);
    return stretch;
  case dConvexClass:
    return throughHull(ray, shape->convex.hull);
  default:
    return nowhere;
  }
}

typedef struct Cast {
  const nbNarrowQuery *query;
  int side; /* Of the target, in the query. */
  unsigned options;
  Ray ray;
  nbPath path;
  nbRayHit *hits;
  int count, capacity;
} Cast;

static void castAtSolid(Cast *cast, const nbShape *shape) {
  Stretch stretch = throughSolid(&cast->ray, shape);
  bool fromInside = stretch.enter < 0;
  double distance = fromInside ? stretch.leave : stretch.enter;
  if (stretch.enter <= stretch.leave && distance >= 0 && distance <= cast->path.limit) {
    nbVec3 normal = nbNegate(cast->path.travel);
    (void)nbDirectionOf(fromInside ? nbPreciseScale(stretch.leaveNormal, -1) : stretch.enterNormal, &normal);
    cast->hits[cast->count++] = (nbRayHit){(dReal)distance, normal, -1};
  }
}

static void keepNearest(Cast *cast, nbRayHit hit) {
  int place = nbMinInt(cast->count, cast->capacity - 1);
  for (; place > 0 && cast->hits[place - 1].distance > hit.distance; place--) {
    cast->hits[place] = cast->hits[place - 1];
  }
  cast->hits[place] = hit;
  cast->count = nbMinInt(cast->count + 1, cast->capacity);
  if (cast->count == cast->capacity) {
    cast->path.limit = cast->hits[cast->count - 1].distance;
  }
}

/* Two triangles compute the same number for the edge that they share, with opposite signs, so no ray slips between. */
static bool castAtTriangle(void *data, const nbTriangle *triangle) {
  Cast *cast = data;
  if (!nbKeepsTriangle(cast->query, cast->side, triangle)) {
    return true;
  }
  nbPrecise corners[3], direction = cast->ray.direction;
  double weights[3];
  for (int i = 0; i < 3; i++) {
    corners[i] = nbPreciseSub(nbPreciseFrom(triangle->corners[i]), cast->ray.start);
  }
  for (int i = 0; i < 3; i++) {
    weights[i] = nbPreciseDot(nbPreciseCross(corners[(i + 1) % 3], corners[(i + 2) % 3]), direction);
  }
  double total = weights[0] + weights[1] + weights[2], distance = 0;
  bool fromBehind = total > 0;
  if (total == 0 || (fromBehind && (cast->options & nbRayBackfaceCull))) {
    return true;
  }
  for (int i = 0; i < 3; i++) {
    weights[i] /= total;
    distance += weights[i] * nbPreciseDot(corners[i], direction);
  }
  const nbTriangleFilter *filter = cast->query->filter;
  if (!(weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 && distance >= 0 && distance <= cast->path.limit) ||
      (filter && !filter->keepsHit(filter->data, cast->side, triangle->index, (dReal)weights[1], (dReal)weights[2]))) {
    return true;
  }
  keepNearest(cast,
              (nbRayHit){(dReal)distance, fromBehind ? nbNegate(triangle->normal) : triangle->normal, triangle->index});
  return (cast->options & (nbRayFirstContact | nbRayClosestHit)) != nbRayFirstContact;
}

int nbCastRay(const nbNarrowQuery *query, nbRayHit *hits, int capacity) {
  int side = query->shape1->type == dRayClass;
  const nbShape *ray = side ? query->shape1 : query->shape2, *target = side ? query->shape2 : query->shape1;
  const nbPose *rayPose = side ? query->pose1 : query->pose2, *pose = side ? query->pose2 : query->pose1;
  nbVec3 start = nbPointToLocal(pose, nbPosition(rayPose)), direction = nbVectorToLocal(pose, nbAxis(rayPose, 2));
  unsigned options = ray->ray.options;
  Cast cast = {query,
               side,
               options,
               {nbPreciseFrom(start), nbPreciseFrom(direction)},
               {start, direction, {0, 0, 0}, ray->ray.length},
               hits,
               0,
               options & nbRayClosestHit ? 1 : capacity};
  if (nbIsTriangleShape(target)) {
    nbVisitSurfaceAlong(target, &cast.path, castAtTriangle, &cast);
  } else {
    castAtSolid(&cast, target);
  }
  for (int i = 0; i < cast.count; i++) {
    hits[i].normal = nbVectorToWorld(pose, hits[i].normal);
  }
  return cast.count;
}
