/* What each body needs once it has moved. */
#include "base/team.h"
#include "geom/waking.h"
#include "world/step.h"

/* Whether the geom may have crossed something in a step in which its body's centre moved by `shift`. */
NB_INLINE bool isFast(const nbStep *step, const nbGeom *geom, nbWide shift) {
  dReal allowed = nbSweptTravel * nbContactScale(geom);
  if (geom->flags & nbGeomHasOffset) {
    nbVec3 arm = nbVectorToWorld(&geom->body->motion.pose, nbPosition(&geom->extras->offset));
    allowed -= nbLength(nbCross(nbVecFrom(geom->body->motion.spin), arm)) * step->dt;
  }
  return allowed < 0 || nbSum3(shift * shift) > allowed * allowed;
}

/* Threads share this. It leaves the geoms that the spaces must hear of, so that nobody need visit the bodies again. */
typedef struct Finishing {
  nbStep *step;
  nbGeom **geoms; /* By awake index: a body's only geom. NULL if it needs a second look. */
  _Atomic bool maySleep, needsCare;
} Finishing;

NB_INLINE void closeStep(nbBody *body) {
  nbStore(body->motion.force, nbSplat(0));
  nbStore(body->motion.torque, nbSplat(0));
  nbPublishPose(body);
}

NB_INLINE bool hasFastGeom(const nbStep *step, const nbBody *body) {
  nbWide shift = nbLoad(body->motion.pose.position) - step->world->poses.items[body->slot].position;
  bool fast = false;
  for (const nbGeom *geom = step->fast ? body->geoms : NULL; geom; geom = geom->nextOnBody) {
    fast |= isFast(step, geom, shift);
  }
  return fast && nbIsDynamic(body);
}

/* The quick stepper undoes overlap and joint error without leaving any velocity, so only the pose shows that motion.
 * Under a centimetre a second, or rounding, it is a stack settling, which need not keep anything awake. */
NB_INLINE bool isDrifting(const nbStep *step, const nbBody *body) {
  const nbWide position = nbLoad(body->motion.pose.position);
  nbWide shift = nbWideAbs(position - step->world->poses.items[body->slot].position);
  nbWide speed = nbWideAbs(nbLoad(body->motion.velocity)) + nbMax(body->sleep.linearThreshold, 0.01F);
  return (nbMaskBits(shift > speed * step->dt + nbWideAbs(position) * 4e-7F) & 7) != 0;
}

static void finishSome(void *argument, int begin, int end) {
  enum { burst = 16 };
  Finishing *finishing = argument;
  nbBody **bodies = finishing->step->world->awake.items;
  bool maySleep = false, needsCare = false;
  for (int i = begin; i < end; i++) {
    for (int ahead = i; (i - begin) % burst == 0 && ahead < nbMinInt(i + burst, end); ahead++) {
      nbPrefetch(bodies[ahead]->motion.quaternion);
      nbPrefetch(bodies[ahead]->motion.force);
      nbPrefetch(bodies[ahead]->geoms ? (const void *)&bodies[ahead]->geoms->size : bodies[ahead]);
    }
    nbBody *body = bodies[i];
    if (body->flags & nbBodyDamped) {
      nbDampAfterStep(body, finishing->step->dt);
    }
    body->flags &= ~(uint32_t)(nbBodyTeleported | nbBodyDrifting);
    if (body->sleep.enabled) {
      maySleep = true;
      body->flags |= isDrifting(finishing->step, body) ? nbBodyDrifting : 0;
    }
    needsCare |= body->moved || (body->motion.flags & nbMotionFailed);
    finishing->geoms[i] =
        body->geoms && !body->geoms->nextOnBody && !hasFastGeom(finishing->step, body) ? body->geoms : NULL;
    if (finishing->geoms[i]) {
      closeStep(body);
    }
  }
  finishing->maySleep |= maySleep;
  finishing->needsCare |= needsCare;
}

void nbFinishBodies(nbStep *step, nbGeom **geoms) {
  nbWorld *world = step->world;
  Finishing finishing = {.step = step, .geoms = geoms};
  world->lastDt = step->dt;
  nbParallelFor(finishSome, &finishing, world->awake.count, 64);
  step->maySleep = finishing.maySleep;
  step->needsCare = finishing.needsCare;
  for (int i = 0; i < world->awake.count; i++) {
    nbBody *body = world->awake.items[i];
    if (geoms[i]) {
      nbGeomQueue(geoms[i]);
      continue;
    }
    if (step->fast && hasFastGeom(step, body)) {
      nbPoseSlot start = world->poses.items[body->slot];
      nbWide q = start.quaternion;
      step->fast[step->fastCount++] = (nbFastBody){body,
                                                   {nbNarrow(start.position), {q[3], q[0], q[1], q[2]}},
                                                   nbAcceleration(&body->motion, world->solver.gravity),
                                                   1};
    }
    nbQueueGeoms(body);
    closeStep(body);
  }
  if (step->trace) {
    nbTraceAdd(step->trace, nbTraceIntegrate, 0, world->object.id, 0)[0] = world->awake.count;
  }
}
