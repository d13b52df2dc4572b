/* From an island's measured error to the effort that it needs.
 *
 * There are three remedies. Twice the sub-steps make the iterative solver four times as stiff, at twice the price. The
 * direct solver leaves no error at all, but its price grows faster than the island does. A core is the direct solver
 * for just the few constraints of a large island that bear a great load. */
#include "solver/cholesky.h"
#include "stepping/solving.h"

/* A share of the kinetic energy, in one step. A smaller error is put right by scaling the velocities. */
static const double energyTolerance = 1e-3;

/* Times the tolerance: an error that cannot wait for the next step. */
static const dReal severe = 4;

/* Steps. A choice lasts, so that an island on the edge does not go to and fro. */
enum { holdSteps = 30, cooldownSteps = 60, stepsToRaise = 3, stepsToLower = 30 };

enum {
  fewLoaded = 24,      /* Constraints that one core can take. */
  mostTracked = 32,    /* Bodies in an island that is solved directly merely because one has changed course. */
  cheapDoublings = 2,  /* Up to here they cost less than the direct solver. */
  crowdExceptions = 20 /* In a crowd, one constraint in so many may be over the tolerance. */
};

/* A few loaded constraints are held to the tolerance, however many idle ones are around them. */
static dReal toleranceFor(const nbOutcome *outcome) {
  return nbClamp(nbTolerance * nbSqrt((dReal)outcome->loaded / fewLoaded), nbTolerance, nbCrowdTolerance);
}

static int doublingsFor(dReal sag, dReal tolerance) {
  int doublings = 0;
  for (; doublings < nbMostDoublings && sag > tolerance; doublings++) {
    sag /= 4;
  }
  return doublings;
}

static int doublingsForCrowd(const nbOutcome *outcome) {
  int doublings = 0;
  while (doublings < nbMostDoublings && outcome->overloaded[doublings] > outcome->loaded / crowdExceptions) {
    doublings++;
  }
  return doublings;
}

/* Blows come and go, so a large island must ask for more a few times running. */
static void moveDoublings(nbEffort *effort, int wanted, bool atOnce) {
  if (wanted > effort->doublings) {
    effort->streak = (int8_t)(nbMaxInt(effort->streak, 0) + 1);
  } else {
    effort->streak =
        (int8_t)(wanted < effort->doublings ? nbMinInt(effort->streak, 0) - (effort->doublings - wanted) : 0);
  }
  if (effort->streak >= (atOnce ? 1 : stepsToRaise)) {
    effort->doublings = (uint8_t)(atOnce ? wanted : effort->doublings + 1);
    effort->streak = 0;
  } else if (effort->streak <= -stepsToLower) {
    effort->doublings--;
    effort->streak = 0;
  }
}

static dReal sagAt(dReal sag, int doublings) { return sag / (dReal)(1 << 2 * doublings); }

/* An island that the direct solver can take. Returns false if that is not worth its price. */
static bool preferDirect(const nbIsland *island, nbPlan *plan, const nbOutcome *outcome) {
  dReal tolerance = toleranceFor(outcome);
  bool isSmall = island->bodies.count <= nbSmallIsland;
  bool isStrained = nbMax(outcome->error, sagAt(outcome->sag, plan->doublings)) > tolerance;
  bool isTooSoft =
      isSmall ? isStrained || outcome->sag > tolerance : doublingsFor(outcome->sag, tolerance) > cheapDoublings;
  bool lasts = isTooSoft || outcome->energyError > energyTolerance * (isSmall ? 1 : severe) || outcome->hasSampledForce;
  bool passes = outcome->error > severe * tolerance || (outcome->hasStrayed && island->bodies.count <= mostTracked);
  plan->effort.hold = lasts ? holdSteps : 0;
  return lasts || passes;
}

void nbJudgeIterative(const nbSolving *solving, int at, const nbOutcome *outcome) {
  const nbIsland *island = &solving->step->islands[at];
  nbPlan *plan = &solving->plans[at];
  nbEffort *effort = &plan->effort;
  dReal tolerance = toleranceFor(outcome);
  bool isLarge = island->bodies.count > 4 * nbSmallIsland, isCrowd = outcome->loaded > 4 * fewLoaded;
  bool needsCore =
      isLarge && (isCrowd ? sagAt(outcome->sag, plan->doublings) > 2 * severe * tolerance : outcome->sag > tolerance);

  int wanted = isCrowd ? doublingsForCrowd(outcome)
                       : (isLarge && outcome->loaded <= fewLoaded ? 0 : doublingsFor(outcome->sag, tolerance));
  if (outcome->energyError > severe * energyTolerance) {
    wanted = nbMaxInt(wanted, nbMinInt(plan->doublings + 1, nbMostDoublings));
  }
  moveDoublings(effort, wanted, !isLarge);
  effort->coreSag = needsCore ? (isCrowd ? severe : 0.5F) * tolerance : 0;
  effort->cooldown -= effort->cooldown > 0;
  effort->work *= 0.98F; // The direct solver may be cheaper by the time that it is tried again.

  plan->error = outcome->error;
  plan->isPoor = outcome->error > (isCrowd ? severe : 1) * tolerance || wanted > plan->doublings;
  plan->needsRedo = outcome->error > 2 * severe * tolerance &&
                    ((needsCore && plan->coreSag == 0) || effort->doublings > plan->doublings);
  if (island->bodies.count <= nbMaxFactoredBodies && preferDirect(island, plan, outcome)) {
    plan->wasDenied |= effort->cooldown > 0 && wanted == nbMostDoublings;
    plan->method = effort->cooldown == 0 ? nbIslandDirect : plan->method;
    plan->needsRedo |= effort->cooldown == 0;
  }
}

void nbJudgeDirect(const nbSolving *solving, int at, dReal sag, bool finished, int work) {
  nbPlan *plan = &solving->plans[at];
  nbEffort *effort = &plan->effort;
  int wanted = doublingsFor(sag, nbTolerance);
  bool isSmall = solving->step->islands[at].bodies.count <= nbSmallIsland;
  bool stillNeeds = isSmall ? sag > nbTolerance / 2 : wanted > cheapDoublings + 1;
  moveDoublings(effort, isSmall ? wanted : nbMinInt(wanted, cheapDoublings), false);
  effort->hold = stillNeeds && effort->hold > 0 ? holdSteps : effort->hold - (effort->hold > 0);
  effort->work = effort->work > 0 ? (effort->work + (dReal)work) / 2 : (dReal)work;
  if (!finished) {
    effort->cooldown = isSmall ? 0 : cooldownSteps;
  }
}
