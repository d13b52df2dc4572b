/* What the solver did, for joint feedback and for the trace. */
#include "world/step.h"

static void fetchContacts(const nbStep *step, int first) {
  enum { burst = 16 };
  for (int i = first; step->trace && first % burst == 0 && i < nbMinInt(first + burst, step->contactCount); i++) {
    nbPrefetch(step->sources[i].pair->motions);
    nbPrefetch(step->contacts[i].manifold);
    nbPrefetch(step->contacts[i].manifold->points);
  }
}

static bool wantsFeedback(const nbContact *contact, const nbContactSource *source) {
  for (int point = 0; source->joints && point < contact->count; point++) {
    if (source->joints[point]->joint.feedback) {
      return true;
    }
  }
  return false;
}

static void *takeZeroed(nbStep *step, int count, size_t size) {
  void *block = nbScratchTake(step->scratch, (size_t)count, size);
  return block ? memset(block, 0, (size_t)count * size) : NULL;
}

bool nbPrepareReports(nbStep *step) {
  nbPointImpulse *next = NULL;
  if (step->trace) {
    next = takeZeroed(step, step->world->stats.contacts, sizeof *next);
    step->before = nbScratchArray(step->scratch, nbVec3, step->world->stats.contacts);
  }
  nbVec3 *before = step->before;
  for (int i = 0; i < step->contactCount && (step->trace || step->world->contactJoints.count > 0); i++) {
    nbContact *contact = &step->contacts[i];
    fetchContacts(step, i);
    if (next && before) {
      contact->report = next;
      next += contact->count;
      for (int point = 0; point < contact->count; point++) {
        *before++ = nbSlip(contact->ends.motion, &contact->manifold->points[point]);
      }
    } else if (wantsFeedback(contact, &step->sources[i])) {
      contact->report = takeZeroed(step, contact->count, sizeof *contact->report);
    }
    step->reportsContacts |= contact->report != NULL;
  }
  for (nbJointLink *link = step->joints; link < step->joints + step->jointCount; link++) {
    if (step->trace || ((const nbJoint *)link->joint)->feedback) {
      link->report = takeZeroed(step, 1, sizeof *link->report);
    }
  }
  return !nbScratchFailed(step->scratch);
}

/* As in ODE, a joint attached as (0, body) reports its only body in f1 and t1. */
static void deliver(const nbJoint *joint, const dJointFeedback *report, bool swapped) {
  dJointFeedback *out = joint->feedback;
  bool alone = !joint->bodies[0] || !joint->bodies[1];
  nbVecTo(out->f1, nbVecFrom(swapped ? report->f2 : report->f1));
  nbVecTo(out->t1, nbVecFrom(swapped ? report->t2 : report->t1));
  nbVecTo(out->f2, alone ? nbVec(0, 0, 0) : nbVecFrom(swapped ? report->f1 : report->f2));
  nbVecTo(out->t2, alone ? nbVec(0, 0, 0) : nbVecFrom(swapped ? report->t1 : report->t2));
}

static void feedBack(const nbStep *step, const nbContact *contact, int point, const nbJoint *joint) {
  const nbManifold *manifold = contact->manifold;
  const nbPointImpulse *impulse = &contact->report[point];
  nbVec3 force =
      nbScale(nbAddScaled(impulse->friction, manifold->normal, manifold->normalImpulses[point]), 1 / step->dt);
  nbVec3 rolling = nbScale(impulse->rolling, 1 / step->dt);
  dJointFeedback report;
  nbVecTo(report.f1, force);
  nbVecTo(report.t1, nbAdd(nbCross(manifold->points[point].arm1, force), rolling));
  nbVecTo(report.f2, nbNegate(force));
  nbVecTo(report.t2, nbSub(nbCross(force, manifold->points[point].arm2), rolling));
  deliver(joint, &report, joint->bodies[0] && joint->bodies[0] != nbBodyOf(contact->ends.motion[0]));
}

static void tracePoint(const nbStep *step, const nbContact *contact, const nbContactSource *source, int point,
                       nbVec3 before) {
  const nbManifold *manifold = contact->manifold;
  const nbContactPoint *at = &manifold->points[point];
  const dSurfaceParameters *is = &contact->surface->is;
  const nbBody *second = nbBodyOf(contact->ends.motion[1]);
  uint32_t a = source->joints ? nbBodyOf(contact->ends.motion[0])->object.id : source->pair->geomIds[0];
  uint32_t b = source->joints ? (second ? second->object.id : 0) : source->pair->geomIds[1];
  nbVec3 after = nbSlip(contact->ends.motion, &contact->manifold->points[point]);
  dReal impulse = manifold->normalImpulses[point];
  uint32_t flags = nbPointFlags(source->pair, manifold, point, after) | (source->joints ? nbImpulseBodies : 0);

  float *values = nbTraceAdd(step->trace, nbTraceImpulse, flags, a, b);
  nbVecTo(values, source->joints ? source->joints[point]->position : nbAdd(source->pair->origin, at->arm1));
  nbVecTo(values + 3, manifold->normal);
  values[6] = -at->separation;
  values[7] = impulse;
  nbVecTo(values + 8, contact->report[point].friction);
  values[11] = is->mu * ((is->mode & dContactApprox1_1) && nbIsFinite(is->mu) ? impulse : step->dt);

  values = nbTraceAdd(step->trace, nbTraceResponse, (uint32_t)is->mode, a, b);
  nbVecTo(values, before);
  nbVecTo(values + 3, after);
  nbVecTo(values + 6, nbVec(is->mu, is->bounce, is->bounce_vel));
  values[9] = is->mu2;
}

void nbDeliverReports(const nbStep *step) {
  const nbVec3 *before = step->before;
  for (int i = 0; i < step->contactCount && step->reportsContacts; i++) {
    const nbContact *contact = &step->contacts[i];
    const nbContactSource *source = &step->sources[i];
    fetchContacts(step, i);
    for (int point = 0; contact->report && point < contact->count; point++) {
      if (source->joints && source->joints[point]->joint.feedback) {
        feedBack(step, contact, point, &source->joints[point]->joint);
      }
      if (before) {
        tracePoint(step, contact, source, point, *before++);
      }
    }
  }
  for (const nbJointLink *link = step->joints; link < step->joints + step->jointCount; link++) {
    const nbJoint *joint = link->joint;
    if (link->report && joint->feedback) {
      deliver(joint, link->report, !joint->bodies[0]);
    }
    if (link->report && step->trace) {
      const dReal *parts[] = {link->report->f1, link->report->t1, link->report->f2, link->report->t2};
      float *values = nbTraceAdd(step->trace, nbTraceJoint, 0, joint->object.id, 0);
      for (int part = 0; part < 4; part++) {
        nbVecTo(values + 3 * part, nbVecFrom(parts[part]));
      }
    }
  }
}
