/* Fast bodies. One that has moved most of its own size in a step is taken back to where it first met a static geom,
 * and the next step's contact does the rest. */
#include "collision/pass.h"
#include "geom/waking.h"

typedef struct Sweep {
  const nbCollision *pass;
  nbGeom *mover;
  nbSweepQuery query;
  nbBounds bounds;
  dReal fraction;
  const nbGeom *hit, *hitter;
} Sweep;

static void sweepAgainst(void *data, nbGeom *obstacle) {
  Sweep *sweep = data;
  nbWorld *world = sweep->pass->step->world;
  // A kinematic body at rest is as good as static.
  const nbBody *body = obstacle->body;
  if ((body && (nbIsDynamic(body) || nbIsMoving(&body->motion))) || nbOnlySenses(obstacle) ||
      !nbBoundsOverlap(sweep->bounds, obstacle->bounds) ||
      nbFindRoute(world, sweep->pass->root, sweep->mover, obstacle).reason != nbReasonTouching) {
    return;
  }
  sweep->query.obstacle = &obstacle->shape;
  sweep->query.obstaclePose = obstacle->pose;
  dReal fraction = nbSweepShape(&sweep->query);
  world->stats.sweeps++;
  if (fraction < sweep->fraction ||
      (fraction == sweep->fraction && sweep->hit && obstacle->object.serial < sweep->hit->object.serial)) {
    sweep->fraction = fraction;
    sweep->hit = obstacle;
    sweep->hitter = sweep->mover;
  }
}

static void takeBack(const nbStep *step, const nbFastBody *fast, dReal fraction) {
  nbMotion *motion = &fast->body->motion;
  nbFrame end = nbFrameOf(motion);
  nbQuat from = fast->start.rotation, to = end.rotation;
  dReal stay = 1 - fraction, go = nbQuatDot(from, to) < 0 ? -fraction : fraction;
  nbQuat rotation = nbQuatNormalize((nbQuat){stay * from.w + go * to.w, stay * from.x + go * to.x,
                                             stay * from.y + go * to.y, stay * from.z + go * to.z});
  nbVec3 back = nbScale(nbSub(fast->start.position, end.position), stay), velocity = nbVecFrom(motion->velocity);
  motion->pose = nbPoseFromQuat(nbAdd(end.position, back), rotation);
  nbQuatTo(motion->quaternion, rotation);

  // It must not keep the speed of a fall that it has not made, or each bounce would rise higher than the last.
  dReal energy = nbLengthSquared(velocity) + 2 * nbDot(fast->acceleration, back);
  velocity = nbAddScaled(velocity, fast->acceleration, -stay * step->dt);
  nbVecTo(motion->velocity, nbScale(nbNormalizeOr(velocity, velocity), nbSqrt(nbMax(energy, 0))));
  nbPublishPose(fast->body);
  nbQueueGeoms(fast->body);
}

static Sweep sweepBody(const nbCollision *pass, const nbFastBody *fast) {
  Sweep sweep = {.pass = pass, .fraction = 1};
  nbPose bodyStart = nbPoseFromQuat(fast->start.position, fast->start.rotation);
  for (nbGeom *geom = fast->body->geoms; geom; geom = geom->nextOnBody) {
    if (nbOnlySenses(geom)) {
      continue;
    }
    nbGeomRefresh(geom);
    nbPose start = geom->flags & nbGeomHasOffset ? nbPoseToWorld(&bodyStart, &geom->extras->offset) : bodyStart;
    sweep.mover = geom;
    sweep.bounds = nbBoundsUnion(nbShapeBounds(&geom->shape, &start), geom->bounds);
    sweep.query = (nbSweepQuery){
        .mover = &geom->shape, .start = &start, .end = geom->pose, .gap = nbRestingReach * nbContactScale(geom)};
    // The bodies have moved, so the step cannot fail now. Without memory the rest of this geom's sweep is left out.
    if (!nbVisitNear(pass->root, sweep.bounds, sweepAgainst, &sweep)) {
      nbReportNoMemory("nbWorldAdvance");
    }
  }
  sweep.query.start = NULL;
  return sweep;
}

void nbSweepFastBodies(nbCollision *pass) {
  const nbStep *step = pass->step;
  // All are swept before any is taken back, so that the spaces are repaired once.
  for (nbFastBody *fast = step->fast; fast < step->fast + step->fastCount; fast++) {
    Sweep sweep = sweepBody(pass, fast);
    fast->fraction = sweep.fraction;
    if (sweep.hit && step->trace) {
      float *values = nbTraceAdd(step->trace, nbTraceSweep, 0, sweep.hitter->object.id, sweep.hit->object.id);
      nbVecTo(values, fast->start.position);
      nbVecTo(values + 3, nbPosition(&fast->body->motion.pose));
      values[6] = sweep.fraction;
    }
  }
  for (const nbFastBody *fast = step->fast; fast < step->fast + step->fastCount; fast++) {
    if (fast->fraction < 1) {
      takeBack(step, fast, fast->fraction);
    }
  }
}
