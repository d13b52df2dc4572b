/* The nearest geom along a ray. No space is repaired for it, since an early repair would reorder the pairs of the next
 * step: the index serves for members that have not moved, and the others are tested one by one. */
#include "geom/classes.h"
#include "math/precise.h"
#include "space/space.h"

typedef struct Cast {
  const nbRayQuery *query;
  nbPose pose;
  dReal start[4], direction[4];
  nbShape ray; /* It ends at the nearest hit so far. */
  nbGeom *nearest;
  nbRayHit hit;
} Cast;

/* What rounding can move a point of the ray by, generously. */
static dReal slackAt(const Cast *cast, dReal distance) { return 1e-5F * (distance + nbLength(nbVecFrom(cast->start))); }

/* How far along the ray it enters a geom's bounds, or infinity if it does not. */
static dReal entryOf(const Cast *cast, const nbGeom *geom) {
  dReal entry = 0, exit = NB_INFINITY;
  nbBounds bounds = nbBoundsGrow(geom->bounds, slackAt(cast, 0));
  for (int axis = 0; axis < 3; axis++) {
    dReal low = bounds.low[axis] - cast->start[axis], high = bounds.high[axis] - cast->start[axis];
    dReal rate = cast->direction[axis];
    if (rate != 0) {
      entry = nbMax(entry, (rate > 0 ? low : high) / rate * 0.99999F);
      exit = nbMin(exit, (rate > 0 ? high : low) / rate);
    } else if (low > 0 || high < 0) {
      return NB_INFINITY;
    }
  }
  return entry <= exit ? entry : NB_INFINITY;
}

static bool isTarget(const nbRayQuery *query, const nbGeom *geom) {
  return geom->shape.type != dRayClass && (!nbOnlySenses(geom) || query->hitsSensors) &&
         (geom->category & ~query->ignoredBits) && !(geom->body && geom->body == query->ignoredBody);
}

static void castAtShape(Cast *cast, nbGeom *geom) {
  nbPose place;
  nbNarrowQuery query = {.shape1 = &cast->ray, .pose1 = &cast->pose, .shape2 = &geom->shape, .pose2 = nbGeomPose(geom)};
  if (geom->shape.type == dGeomTransformClass) {
    query.shape2 = nbOpenTransform(query.shape2, query.pose2, &place);
    query.pose2 = &place;
  }
  nbRayHit hit;
  if (!query.shape2 || query.shape2->type > dHeightfieldClass || nbCastRay(&query, &hit, 1) == 0) {
    return;
  }
  // A tie goes to the older geom, so that the kind of space does not decide it.
  if (!cast->nearest || hit.distance < cast->hit.distance ||
      (hit.distance == cast->hit.distance && geom->object.serial < cast->nearest->object.serial)) {
    cast->nearest = geom;
    cast->hit = hit;
    cast->ray.ray.length = nbMin(hit.distance + slackAt(cast, hit.distance), cast->query->length);
  }
}

static bool castIntoSpace(Cast *cast, nbSpace *space);

/* Returns false when out of memory. */
static bool castAtMember(Cast *cast, nbGeom *geom) {
  if (geom->flags & nbGeomDisabled) {
    return true;
  }
  if (nbIsSpace(geom)) {
    return castIntoSpace(cast, nbAsSpace(geom));
  }
  nbGeomRefresh(geom);
  if (isTarget(cast->query, geom) && entryOf(cast, geom) <= cast->ray.ray.length) {
    castAtShape(cast, geom);
  }
  return true;
}

/* The box around a long ray holds most of a scene, so the index is searched in stretches that double. */
static bool castIntoIndex(Cast *cast, const nbSpace *space, nbHits *hits) {
  nbVec3 direction = nbVecFrom(cast->direction);
  for (dReal from = 0; from <= cast->ray.ray.length;) {
    dReal to = 2 * from + 1;
    nbVec3 first = nbAddScaled(nbVecFrom(cast->start), direction, from);
    nbBounds stretch = nbBoundsSweep(nbBoundsFrom(first, first), nbWiden(nbScale(direction, to - from)));
    nbQuerySpace(space, nbBoundsGrow(stretch, 4 * slackAt(cast, to)), hits);
    for (int i = 0; i < hits->count; i++) {
      nbGeom *geom = space->geoms.items[hits->items[i]];
      dReal entry = geom->flags & nbGeomQueued ? NB_INFINITY : entryOf(cast, geom);
      if (entry >= from && entry < to && !castAtMember(cast, geom)) {
        return false;
      }
    }
    from = to;
  }
  return true;
}

static bool castIntoSpace(Cast *cast, nbSpace *space) {
  const nbContainer *container = &space->container;
  bool indexed = !space->unsettled && !space->pairsMissing && container->changed.count < container->members.count;
  for (int i = 0; i < (indexed ? container->changed.count : container->members.count); i++) {
    if (!castAtMember(cast, indexed ? container->changed.items[i] : container->members.items[i])) {
      return false;
    }
  }
  if (!indexed) {
    return true;
  }
  nbScratch *scratch = nbBorrowScratch(space->index->context);
  nbHits hits = {.items = nbScratchArray(scratch, int, space->geoms.count)};
  bool searched = hits.items && castIntoIndex(cast, space, &hits);
  nbReturnScratch(scratch);
  return searched;
}

static bool readQuery(const char *function, const nbRayQuery *query, nbPose *pose) {
  const dReal *start = query->start, *heading = query->direction;
  if (!nbCheckFinite3(function, "the start", start[0], start[1], start[2]) ||
      !nbCheckRange(function, "the length", query->length, 0, 1e18F)) {
    return false;
  }
  nbVec3 direction;
  if (!nbDirectionOf(nbPreciseFrom(nbVecFrom(heading)), &direction)) {
    nbReportError(function, "the direction is (%g, %g, %g); it must be finite and not zero", heading[0], heading[1],
                  heading[2]);
    return false;
  }
  nbVec3 across = nbTangent(direction);
  *pose = nbPoseFromAxes(nbVecFrom(start), across, nbCross(direction, across), direction);
  return true;
}

int nbSpaceCastRay(dSpaceID space, const nbRayQuery *query, dContactGeom *hit) {
  Cast cast = {.query = query, .ray = {.type = dRayClass, .ray = {0, nbRayClosestHit}}};
  if (!nbCheckSpace(__func__, space) || !nbCheckGiven(__func__, "query", query) ||
      !nbCheckGiven(__func__, "hit", hit) || !readQuery(__func__, query, &cast.pose)) {
    return 0;
  }
  nbVec3 start = nbPosition(&cast.pose), direction = nbAxis(&cast.pose, 2);
  nbVecTo(cast.start, start);
  nbVecTo(cast.direction, direction);
  cast.ray.ray.length = query->length;
  if (!castIntoSpace(&cast, space)) {
    nbReportNoMemory(__func__);
    return 0;
  }
  if (cast.nearest) {
    *hit = (dContactGeom){.depth = cast.hit.distance, .g2 = cast.nearest, .side1 = -1, .side2 = cast.hit.triangle};
    nbVecTo(hit->pos, nbAddScaled(start, direction, cast.hit.distance));
    nbVecTo(hit->normal, cast.hit.normal);
  }
  return cast.nearest != NULL;
}
