/* An island sleeps once every body in it has been still for its own number of steps and length of time. */
#include "geom/waking.h"
#include "world/step.h"

static bool isStill(nbBody *body) {
  const nbSleepRule *rule = &body->sleep;
  nbVec3 velocity = nbVecFrom(body->motion.velocity), spin = nbVecFrom(body->motion.spin);
  if (rule->samples > 1) { // A running mean, which forgets at the same pace as a window of that many samples.
    dReal weight = 2.0F / ((dReal)rule->samples + 1);
    velocity = body->meanVelocity = nbAddScaled(body->meanVelocity, nbSub(velocity, body->meanVelocity), weight);
    spin = body->meanSpin = nbAddScaled(body->meanSpin, nbSub(spin, body->meanSpin), weight);
  }
  return !(body->flags & nbBodyDrifting) &&
         nbLengthSquared(velocity) <= rule->linearThreshold * rule->linearThreshold &&
         nbLengthSquared(spin) <= rule->angularThreshold * rule->angularThreshold;
}

/* The second step at least, so that islands need finding only while some body is still. */
static bool isDrowsy(const nbBody *body) {
  return body->idleSteps >= nbMaxInt(body->sleep.steps, 2) && body->idleTime >= body->sleep.time;
}

static void keepCarriedAwake(const nbEnds *ends) {
  for (int side = 0; side < 2; side++) {
    if (!ends->index[side] && ends->motion[side] && nbIsMoving(ends->motion[side])) {
      nbBody *carried = nbBodyOf(ends->motion[1 - side]);
      carried->idleSteps = 0;
      carried->idleTime = 0;
    }
  }
}

static void fallAsleep(const nbStep *step, nbBody *ring) {
  int count = 0;
  nbBody *body = ring;
  do {
    count++;
    nbStore(body->motion.velocity, nbSplat(0));
    nbStore(body->motion.spin, nbSplat(0));
    nbSuspend(body);
    body = body->nextAsleep;
  } while (body != ring);
  if (step->trace) {
    nbTraceAdd(step->trace, nbTraceSleep, 0, ring->object.id, 0)[0] = count;
  }
}

void nbPutToSleep(nbStep *step) {
  nbWorld *world = step->world;
  int drowsy = 0, count = world->awake.count;
  for (int i = 0; i < count && step->maySleep; i++) {
    nbBody *body = world->awake.items[i];
    // As in ODE, a body that nothing holds stays awake. The built-in pass lets one sleep that does not move at all.
    bool held = step->islandOf[i] >= 0 || (step->builtIn && nbIsDynamic(body) && !nbIsMoving(&body->motion));
    bool idle = body->sleep.enabled && body->sleep.samples > 0 && isStill(body) && held;
    body->idleSteps = idle ? body->idleSteps + (body->idleSteps < INT32_MAX) : 0;
    body->idleTime = idle ? body->idleTime + step->dt : 0;
    drowsy += isDrowsy(body);
  }
  if (drowsy == 0) {
    return;
  }
  for (int i = 0; i < step->contactCount; i++) {
    keepCarriedAwake(&step->contacts[i].ends);
  }
  for (int i = 0; i < step->jointCount; i++) {
    keepCarriedAwake(&step->joints[i].ends);
  }
  for (int i = 0; i < count && step->islands; i++) {
    if (step->islandOf[i] >= 0 && !isDrowsy(world->awake.items[i])) {
      step->islands[step->islandOf[i]].restless = true;
    }
  }
  for (int i = 0; i < count; i++) {
    nbBody *body = world->awake.items[i];
    nbIsland *island = step->islandOf[i] >= 0 && step->islands ? &step->islands[step->islandOf[i]] : NULL;
    if (island && !island->restless) {
      island->ring = island->ring ? island->ring : (body->nextAsleep = body);
      body->nextAsleep = island->ring->nextAsleep;
      island->ring->nextAsleep = body;
    } else if (step->islandOf[i] < 0 && isDrowsy(body)) {
      body->nextAsleep = body;
    }
  }
  // Suspending a body moves the last awake one into its place, so the list is read from the end.
  for (int i = count - 1; i >= 0; i = nbMinInt(i, world->awake.count) - 1) {
    if (world->awake.items[i]->nextAsleep) {
      fallAsleep(step, world->awake.items[i]);
    }
  }
}
