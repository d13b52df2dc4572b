/* Sweeps, by conservative advancement: the mover goes forward by as much as cannot close the gap, again and again.
 * Everything is in the frame of the obstacle. */
#include "narrow/surface.h"

enum { maxAdvances = 40 };

typedef struct Sweep {
  const nbShape *mover;
  nbVec3 start, travel;
  nbQuat from, to;
  nbPose offset; /* Of the mover within the frame that moves. */
  dReal spin;    /* The most that turning can move any point of it, over the whole sweep. */
  dReal inner, gap;
  nbConvex atStart, atEnd;
  nbPath path; /* Its limit is the earliest hit so far. */
} Sweep;

/* A convex shape, or a plane if there is none. */
typedef struct Obstacle {
  const nbConvex *convex;
  const nbShape *plane;
} Obstacle;

static nbConvex moverAt(const Sweep *sweep, dReal fraction) {
  nbQuat a = sweep->from, b = sweep->to;
  dReal rest = 1 - fraction;
  nbQuat turn = {a.w * rest + b.w * fraction, a.x * rest + b.x * fraction, a.y * rest + b.y * fraction,
                 a.z * rest + b.z * fraction};
  nbPose frame = nbPoseFromQuat(nbAddScaled(sweep->start, sweep->travel, fraction), nbQuatNormalize(turn));
  nbPose pose = nbPoseToWorld(&frame, &sweep->offset);
  return nbPlaceConvex(sweep->mover, &pose);
}

static nbGap gapTo(const nbConvex *mover, Obstacle obstacle, nbVec3 guess) {
  if (obstacle.convex) {
    return nbFindGap(
        &(nbConvexPair){mover, obstacle.convex, NULL, NB_INFINITY, nbMin(mover->size, obstacle.convex->size), NULL},
        guess, NULL);
  }
  nbVec3 normal = obstacle.plane->plane.normal, lowest = nbSupport(mover, nbNegate(normal));
  return (nbGap){normal, nbDot(lowest, normal) - obstacle.plane->plane.offset, lowest};
}

/* The sweep of a ball at the mover's centre, which lets the mover slide along what it touches but never pass through.
 */
static dReal advanceCore(const Sweep *sweep, Obstacle obstacle) {
  nbVec3 start = nbConvexCentre(&sweep->atStart), travel = nbSub(nbConvexCentre(&sweep->atEnd), start);
  nbConvex centre = {.core = nbCorePoint, .size = sweep->atStart.size, .origin = start};
  nbGap gap = gapTo(&centre, obstacle, nbNegate(travel));
  dReal radius = nbMin(sweep->inner, gap.distance) / 2, fraction = 0; // Smaller, if the mover is deep in it already.
  for (int i = 0; i < maxAdvances && radius > 0; i++) {
    dReal closing = -nbDot(travel, gap.normal);
    if (closing * (sweep->path.limit - fraction) <= gap.distance - radius) {
      break;
    }
    if (gap.distance <= 1.05F * radius || i == maxAdvances - 1) {
      return fraction;
    }
    fraction += (gap.distance - radius) / closing;
    centre.origin = nbAddScaled(start, travel, fraction);
    gap = gapTo(&centre, obstacle, gap.normal);
  }
  return 1;
}

static dReal advance(const Sweep *sweep, Obstacle obstacle) {
  nbGap gap = gapTo(&sweep->atStart, obstacle, nbNegate(sweep->travel));
  dReal fraction = 0;
  for (int i = 0; i < maxAdvances && gap.distance > sweep->gap; i++) {
    dReal closing = sweep->spin - nbDot(sweep->travel, gap.normal), room = gap.distance - sweep->gap / 2;
    if (closing * (sweep->path.limit - fraction) <= room) {
      return 1;
    }
    fraction += room / closing;
    nbConvex mover = moverAt(sweep, fraction);
    gap = gapTo(&mover, obstacle, gap.normal);
    if (gap.distance <= sweep->gap) {
      return fraction;
    }
  }
  return advanceCore(sweep, obstacle); // It touched from the start, or spins too near for the advances to get anywhere.
}

/* Whether the mover only skims the obstacle, as it does the next tile of a floor that it slides on. */
static bool skims(const Sweep *sweep, const nbConvex *obstacle) {
  nbVec3 toObstacle = nbSub(nbConvexCentre(obstacle), nbConvexCentre(&sweep->atStart));
  dReal abreast = nbClamp(nbDot(toObstacle, sweep->travel) / nbMax(nbLengthSquared(sweep->travel), 1e-30F), 0, 1);
  nbConvex mover = moverAt(sweep, abreast);
  nbGap gap = gapTo(&mover, (Obstacle){obstacle, NULL}, nbNegate(toObstacle));
  dReal atStart = nbSeparation(&(nbConvexPair){.a = &sweep->atStart, .b = obstacle}, gap.normal);
  dReal atEnd = nbSeparation(&(nbConvexPair){.a = &sweep->atEnd, .b = obstacle}, gap.normal);
  return atStart <= sweep->gap &&
         nbMin(gap.distance, nbMin(atStart, atEnd)) >= -nbMax(sweep->gap, 0.05F * sweep->inner);
}

static bool sweepToTriangle(void *data, const nbTriangle *triangle) {
  Sweep *sweep = data;
  nbVec3 normal = triangle->normal, corner = triangle->corners[0], down = nbNegate(normal);
  dReal centreHeight = nbDot(nbSub(nbConvexCentre(&sweep->atStart), corner), normal);
  dReal atStart = nbDot(nbSub(nbSupport(&sweep->atStart, down), corner), normal),
        atEnd = nbDot(nbSub(nbSupport(&sweep->atEnd, down), corner), normal);
  if (centreHeight < 0 || nbMin(atStart, atEnd) - sweep->spin / 2 > sweep->gap) {
    return true;
  }
  // A mover that is at the triangle's plane already is sliding towards it over its neighbours.
  nbConvex face = nbConvexFromTriangle(triangle);
  Obstacle obstacle = {&face, NULL};
  sweep->path.limit =
      nbMin(sweep->path.limit, atStart <= sweep->gap ? advanceCore(sweep, obstacle) : advance(sweep, obstacle));
  return true;
}

static bool startSweep(Sweep *sweep, const nbSweepQuery *query, const nbPose *frame) {
  sweep->mover = query->mover;
  sweep->offset = NB_IDENTITY_POSE;
  while (sweep->mover && sweep->mover->type == dGeomTransformClass) {
    sweep->mover = nbOpenTransform(sweep->mover, &sweep->offset, &sweep->offset);
  }
  if (!sweep->mover || !nbIsConvex(sweep->mover)) {
    return false;
  }
  nbPose start = nbPoseToLocal(frame, query->start), end = nbPoseToLocal(frame, query->end);
  nbQuat from = nbQuatFromMatrix(start.rotation), to = nbQuatFromMatrix(end.rotation);
  sweep->from = from;
  sweep->to = nbQuatDot(from, to) < 0 ? (nbQuat){-to.w, -to.x, -to.y, -to.z} : to;
  sweep->start = nbPosition(&start);
  sweep->travel = nbSub(nbPosition(&end), sweep->start);
  sweep->atStart = moverAt(sweep, 0);
  sweep->atEnd = moverAt(sweep, 1);

  // Blended quaternions turn fastest halfway, at 4 tan(angle / 4). The rounding of a sphere or a capsule has no part.
  nbQuat turn = nbQuatMul(sweep->to, nbConjugate(from));
  nbShapeSize size = nbMeasureShape(sweep->mover);
  dReal reach = size.outer + nbLength(nbPosition(&sweep->offset));
  sweep->spin = 4 * nbLength(nbVec(turn.x, turn.y, turn.z)) / (1 + turn.w) * (reach - sweep->atStart.radius);
  sweep->inner = nbMax(size.inner, sweep->atStart.size);
  sweep->gap = nbMax(query->gap, 1e-3F * sweep->inner);
  reach += sweep->gap;
  sweep->path = (nbPath){sweep->start, sweep->travel, {reach, reach, reach}, 1};
  return true;
}

dReal nbSweepShape(const nbSweepQuery *query) {
  const nbShape *shape = query->obstacle;
  nbPose frame = *query->obstaclePose;
  while (shape && shape->type == dGeomTransformClass) {
    shape = nbOpenTransform(shape, &frame, &frame);
  }
  Sweep sweep;
  if (!shape || !startSweep(&sweep, query, &frame)) {
    return 1;
  }
  if (nbIsTriangleShape(shape)) {
    nbVisitSurfaceAlong(shape, &sweep.path, sweepToTriangle, &sweep);
    return sweep.path.limit;
  }
  if (!nbIsConvex(shape)) {
    return shape->type == dPlaneClass ? advance(&sweep, (Obstacle){NULL, shape}) : 1;
  }
  nbConvex convex = nbPlaceConvex(shape, &NB_IDENTITY_POSE);
  dReal fraction = advance(&sweep, (Obstacle){&convex, NULL});
  return fraction < 1 && skims(&sweep, &convex) ? 1 : fraction;
}
