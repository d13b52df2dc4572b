/* A step from start to finish. */
#include "world/step.h"

#include "geom/waking.h"

/* A shorter step changes nothing that a float can hold, and would overflow the forces. */
static const dReal shortestStep = 1e-12F;

bool nbBeginStep(const char *function, nbStep *step, nbWorld *world, dReal dt, int *result) {
  *result = 0;
  if (!nbCheckGiven(function, "world", world) || !nbCheckRange(function, "the timestep", dt, 0, nbLongestStep) ||
      !nbCheckNotStepping(function, world)) {
    return false;
  }
  *result = 1;
  if (dt < shortestStep) {
    return false;
  }
  nbContext *context = world->object.context;
  *step = (nbStep){.world = world,
                   .scratch = nbBorrowScratch(context),
                   .trace = nbTraceOf(context),
                   .dt = dt,
                   .clock = nbNow(context)};
  world->stats = (nbWorldStats){.bodies = nbBodyCount(world)};
  world->stepCount = world->stepCount % UINT32_MAX + 1;
  world->stepping = true;
  nbEnterCallbacks(context);
  return true;
}

void nbEndPhase(nbStep *step, float *time) {
  double now = nbNow(step->world->object.context);
  *time += (float)(now - step->clock);
  step->clock = now;
}

bool nbReserveContacts(nbStep *step, int more) {
  if (step->contacts && step->contactCount + more <= step->contactCapacity) {
    return true;
  }
  step->contactCapacity = step->contactCount + more;
  nbContact *contacts = nbScratchArray(step->scratch, nbContact, step->contactCapacity);
  nbContactSource *sources = nbScratchArray(step->scratch, nbContactSource, step->contactCapacity);
  if (nbScratchFailed(step->scratch)) {
    return false;
  }
  if (step->contacts) {
    memcpy(contacts, step->contacts, (size_t)step->contactCount * sizeof *contacts);
    memcpy(sources, step->sources, (size_t)step->contactCount * sizeof *sources);
  }
  step->contacts = contacts;
  step->sources = sources;
  return true;
}

static bool keepAwakeConstraints(nbStep *step) {
  nbWorld *world = step->world;
  int kept = 0;
  for (int i = 0; i < step->contactCount; i++) {
    if (!step->stale || nbNumberEnds(&step->contacts[i].ends)) {
      world->stats.contacts += step->contacts[i].count;
      if (kept < i) {
        step->contacts[kept] = step->contacts[i];
        step->sources[kept] = step->sources[i];
      }
      kept++;
    }
  }
  step->contactCount = world->stats.manifolds = kept;
  step->joints = nbScratchArray(step->scratch, nbJointLink, world->joints.count);
  for (int i = 0; step->joints && i < world->joints.count; i++) {
    nbPersistentJoint *persistent = world->joints.items[i];
    const nbJointClass *type = persistent->joint.type;
    nbEnds ends = nbEndsOf(persistent->joint.bodies[0], persistent->joint.bodies[1]);
    if (!(persistent->joint.flags & nbJointDisabled) && nbNumberEnds(&ends)) {
      if (type->beforeStep) {
        type->beforeStep(persistent, step->dt, step->exact);
      }
      step->joints[step->jointCount++] =
          (nbJointLink){ends, persistent, type->buildRows, &persistent->state, type->type == dJointTypeBall, NULL};
    }
  }
  world->stats.joints = step->jointCount;
  world->stats.awakeBodies = world->awake.count;
  return step->joints != NULL;
}

bool nbSolveStep(nbStep *step) {
  nbWorld *world = step->world;
  if (!nbReserveContacts(step, 0) || !nbGatherContactJoints(step) ||
      ((!step->builtIn || world->contactJoints.count > 0) && !nbSpreadWaking(step)) || !keepAwakeConstraints(step)) {
    return false;
  }
  for (int i = 0; i < world->awake.count && world->checksSpeeds; i++) {
    nbDampBeforeStep(world->awake.items[i], step->dt);
  }
  if (step->builtIn && world->pass.sweeping) {
    step->fast = nbScratchArray(step->scratch, nbFastBody, world->awake.count);
  }
  if (step->trace) {
    const float values[] = {step->dt, world->awake.count, step->contactCount, step->jointCount};
    memcpy(nbTraceAdd(step->trace, nbTraceStep, step->exact, world->object.id, 0), values, sizeof values);
  }
  nbGeom **geoms = nbScratchArray(step->scratch, nbGeom *, world->awake.count);
  if (!geoms || !nbPrepareReports(step) || !nbFindIslands(step, step->exact) || !nbSolveIslands(step)) {
    return false;
  }
  nbEndPhase(step, &world->stats.solveTime);
  nbDeliverReports(step);
  nbFinishBodies(step, geoms);
  nbEndPhase(step, &world->stats.finishTime);
  return true;
}

/* Runs last, and by slot, since the user's handlers may create and destroy bodies. */
static void careForBodies(nbWorld *world) {
  for (int slot = 0; slot < world->bodies.count; slot++) {
    nbBody *body = world->bodies.items[slot];
    if (body && (body->motion.flags & nbMotionFailed)) {
      body->motion.flags &= ~(uint32_t)nbMotionFailed;
      world->stoppedCount += !(body->flags & nbBodyStopped);
      body->flags |= nbBodyStopped;
      dBodyDisable(body);
      dMessage(nbErrorBadInput, "the body in slot %d was stopped, because its state would no longer be finite", slot);
    } else if (body && body->moved && nbIsAwake(body)) {
      body->moved(body);
    }
  }
}

int nbEndStep(const char *function, nbStep *step, bool solved) {
  nbWorld *world = step->world;
  if (solved) {
    nbPutToSleep(step);
    nbEndPhase(step, &world->stats.finishTime);
  }
  nbReturnScratch(step->scratch);
  if (step->needsCare) {
    careForBodies(world);
  }
  world->stepping = false;
  nbLeaveCallbacks(world->object.context);
  if (!solved) {
    nbReportNoMemory(function);
  }
  return solved;
}

static int stepWorld(const char *function, nbWorld *world, dReal dt, bool exact) {
  nbStep step;
  int result;
  if (!nbBeginStep(function, &step, world, dt, &result)) {
    return result;
  }
  step.exact = exact;
  return nbEndStep(function, &step, nbSolveStep(&step));
}

int dWorldQuickStep(dWorldID world, dReal seconds) { return stepWorld(__func__, world, seconds, false); }
int dWorldStep(dWorldID world, dReal seconds) { return stepWorld(__func__, world, seconds, true); }
