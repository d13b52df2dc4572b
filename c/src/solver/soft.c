/* The order of the soft step, and which kernel serves which constraint. */
#include "solver/soft_state.h"

/* A damped spring that swings once in `period` sub-steps, solved implicitly. */
static nbSoftness softness(dReal h, dReal period, dReal dampingRatio) {
  dReal angle = 2 * NB_PI / period, omega = angle / h, a = angle * (2 * dampingRatio + angle);
  return (nbSoftness){omega / (2 * dampingRatio + angle), a / (1 + a), omega * omega};
}

static bool isDriven(const nbEnds *ends, int side) {
  return !ends->index[side] && ends->motion[side] && nbIsMoving(ends->motion[side]);
}

static bool isWideContact(const nbSoft *soft, const nbContact *contact) {
  const dSurfaceParameters *is = &contact->surface->is;
  dReal erp = is->mode & dContactSoftERP ? is->soft_erp : soft->problem.settings.erp;
  dReal cfm = is->mode & dContactSoftCFM ? is->soft_cfm : soft->problem.settings.cfm;
  return nbIsPlainMaterial(contact->surface) && !isDriven(&contact->ends, 1) &&
         ((erp > 0 && cfm <= nbRigidCfm) ||
          !nbIsSprung(soft, contact->ends.index[1] ? &soft->dynamicContact : &soft->staticContact, erp, cfm,
                      nbInverseMassOf(&contact->ends)));
}

static bool isWideBall(const nbSoft *soft, const nbJointLink *link) {
  const nbJointState *state = link->state;
  return link->isBall && !isDriven(&link->ends, 0) && !isDriven(&link->ends, 1) &&
         ((state->erp > 0 && state->cfm <= nbRigidCfm) ||
          !nbIsSprung(soft, &soft->joint, state->erp, state->cfm, nbInverseMassOf(&link->ends)));
}

static bool arrange(nbSoft *soft) {
  const nbProblem *problem = &soft->problem;
  nbColourItem *items =
      nbScratchArray(soft->scratch, nbColourItem, nbMaxInt(problem->contactCount, problem->jointCount));
  int *otherJoints = nbScratchArray(soft->scratch, int, problem->jointCount), jointCount = 0, wide = 0;
  int *otherContacts = nbScratchArray(soft->scratch, int, problem->contactCount), contactCount = 0;
  if (nbScratchFailed(soft->scratch)) {
    return false;
  }
  for (int i = 0; i < problem->jointCount; i++) {
    const nbJointLink *link = &problem->joints[i];
    if (isWideBall(soft, link)) {
      items[wide++] = (nbColourItem){i, link->ends.index[0], link->ends.index[1], 1};
    } else {
      otherJoints[jointCount++] = i;
    }
  }
  if (!nbColourItems(soft->scratch, items, wide, problem->bodyCount, false, &soft->balls)) {
    return false;
  }
  wide = 0;
  for (int i = 0; i < problem->contactCount; i++) {
    const nbContact *contact = &problem->contacts[i];
    if (isWideContact(soft, contact)) {
      items[wide++] = (nbColourItem){i, contact->ends.index[0], contact->ends.index[1], contact->count};
    } else {
      otherContacts[contactCount++] = i;
    }
  }
  return nbColourItems(soft->scratch, items, wide, problem->bodyCount, true, &soft->contacts) && nbLoadBodies(soft) &&
         nbAllocateBallBatches(soft) && nbAllocateContactBatches(soft) &&
         nbAllocateBlocks(soft, otherJoints, jointCount, otherContacts, contactCount);
}

/* Contacts come after joints, and those with the static world last, since the last word is the one that holds. */
static void passAll(nbSoft *soft, nbPass pass) {
  nbPassBalls(soft, pass);
  nbPassBlocks(soft, pass);
  nbPassContacts(soft, pass);
}

nbSoft *nbSolveSoft(const nbProblem *problem, nbScratch *scratch) {
  nbSoft *soft = nbScratchArray(scratch, nbSoft, 1);
  if (!soft) {
    return NULL;
  }
  const dReal h = problem->dt / problem->substeps, fastestPush = 3;
  *soft = (nbSoft){.problem = *problem,
                   .scratch = scratch,
                   .h = h,
                   .inverseH = 1 / h,
                   .dynamicContact = softness(h, 8, 10),
                   .staticContact = softness(h, 4, 5),
                   .joint = softness(h, 4, 2),
                   .pushSpeed = nbMin(fastestPush, problem->settings.maxCorrectingSpeed)};
  if (!arrange(soft)) {
    return NULL;
  }
  passAll(soft, nbPassPrepare);
  if (!nbFindBouncers(soft)) {
    return NULL;
  }
  for (; soft->substep < problem->substeps; soft->substep++) {
    if (soft->substep > 0) {
      nbCarryImpulses(soft);
    }
    if (soft->impacts && !nbResolveImpacts(soft)) {
      return NULL;
    }
    passAll(soft, nbPassPush);
    nbMoveBodies(soft);
    passAll(soft, nbPassRelax);
  }
  return soft;
}

int nbCommitSoft(nbSoft *soft) {
  passAll(soft, nbPassStore);
  nbStoreBodies(soft);
  return soft->balls.colourCount + soft->contacts.colourCount;
}
