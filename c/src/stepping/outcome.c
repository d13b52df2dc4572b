/* What an iterative solve has done to an island, measured after the fact. */
#include "math/precise.h"
#include "solver/energy.h"
#include "solver/flight.h"
#include "stepping/solving.h"

/* A share of a geom's scale. A body that ends nearer than this to where it was foreseen cannot have passed through
 * anything that the narrow phase did not find. */
static const dReal strayDistance = 0.5F;

/* Shares of the kinetic energy. A smaller loss than the first, in a step without friction, is the integrator's, and is
 * given back. Up to the second, the motion pays for lifting bodies out of an overlap, which the solver may have made.
 */
static const double mostRefund = 0.02, payableLift = 0.05;

/* In joules, summed over the island. */
typedef struct Budget {
  double kinetic, gain, ownGain;
  double supplied; /* By motors, springs and moving supports: no less than this. */
  double stored;   /* In the solver's own springs. */
  double load;     /* The work of the outside forces over the sizes of their bodies. */
  bool dissipates; /* Friction or a blow has acted. */
  bool mayLose, mayGain;
} Budget;

/* ---- Constraints ---- */

NB_INLINE void addStrain(nbOutcome *outcome, Budget *budget, const nbStrain *strain) {
  dReal sag = strain->sag, limit = nbCrowdTolerance;
  outcome->error = nbMax(outcome->error, strain->error);
  outcome->sag = nbMax(outcome->sag, sag);
  outcome->loaded += sag > nbTolerance;
  for (int doublings = 0; doublings <= nbMostDoublings && sag > limit; doublings++, limit *= 4) {
    outcome->overloaded[doublings]++;
  }
  budget->supplied += strain->work;
  budget->stored += strain->stored;
  budget->dissipates |= strain->dissipates;
  outcome->hasImpact |= strain->isNew && strain->dissipates;
  budget->mayLose |= strain->isNew; // It may have caught bodies that were moving apart.
}

/* Notes what holds the island, if this constraint does. */
NB_INLINE void noteSupport(nbAssembly *assembly, const nbEnds *ends) {
  if (!assembly->isHeld && !(ends->index[0] && ends->index[1])) {
    assembly->isHeld = true;
    assembly->supportVelocity = nbVelocityOf(ends->motion[ends->index[0] != 0]);
  }
}

static bool bearsLoad(const nbContact *contact) {
  bool bears = false;
  for (int i = 0; i < contact->count; i++) {
    bears |= contact->manifold->points[i].normalForce > 0 || contact->manifold->points[i].normalImpulse > 0;
  }
  return bears;
}

static void findSupport(nbAssembly *assembly, const nbContact *contacts, int contactCount, const nbJointLink *joints,
                        int jointCount) {
  for (int i = 0; i < jointCount && !assembly->isHeld; i++) {
    noteSupport(assembly, &joints[i].ends);
  }
  for (int i = 0; i < contactCount && !assembly->isHeld; i++) {
    if (!contacts[i].ends.index[1] && bearsLoad(&contacts[i])) {
      noteSupport(assembly, &contacts[i].ends);
    }
  }
}

void nbCorrectEnergy(const nbProblem *problem, double excess) {
  nbAssembly assembly = {.bodies = problem->bodies + 1, .count = problem->bodyCount - 1};
  findSupport(&assembly, problem->contacts, problem->contactCount, problem->joints, problem->jointCount);
  nbRemoveEnergy(&assembly, excess);
}

/* A load takes many steps to reach the foot of a tall island, which sinks all the while. But its whole weight must come
 * to rest on the bodies that stand on something, and the constraints on the way down bear all shares of that. */
static void anticipateWeight(const nbStep *step, const nbSolvedIsland *solved, dReal mass, dReal usualSubstep,
                             nbOutcome *outcome) {
  const nbIsland *island = &step->islands[solved->island];
  dReal footMass = 0, scale = 0;
  int feet = 0;
  for (int i = 0; i < island->joints.count; i++) {
    if (!solved->joints[i].ends.index[0] || !solved->joints[i].ends.index[1]) {
      return;
    }
  }
  for (const nbContact *contact = solved->contacts; contact < solved->contacts + solved->contactCount; contact++) {
    if (!contact->ends.index[1] && contact->strain.error > 0) {
      footMass += 1 / contact->ends.motion[0]->inverseMass;
      feet++;
      scale = nbMax(scale, contact->scale);
    }
  }
  // A contact between two equal bodies gives twice as much as one of them would.
  dReal acceleration = footMass > 0 ? 2 * nbLength(step->world->solver.gravity) * (mass / footMass - 1) : 0;
  dReal sag = acceleration > 0 ? nbSagUnder(acceleration, nbDynamicContactPeriod, usualSubstep) / scale : 0;
  if (sag <= nbMax(2 * outcome->sag, nbTolerance)) {
    return;
  }
  dReal bodies = (dReal)nbMaxInt(island->bodies.count - feet, 0), limit = nbCrowdTolerance;
  outcome->isTakingWeight = true;
  outcome->sag = sag;
  outcome->loaded = nbMaxInt(outcome->loaded, (int)(bodies * (1 - nbTolerance / sag)));
  for (int doublings = 0; doublings <= nbMostDoublings && sag > limit; doublings++, limit *= 4) {
    outcome->overloaded[doublings] = nbMaxInt(outcome->overloaded[doublings], (int)(bodies * (1 - limit / sag)));
  }
}

/* ---- Bodies ---- */

static const nbSavedMotion *startOf(const nbStep *step, const nbSolvedIsland *solved, int at) {
  return solved->starts ? &solved->starts[step->bodies[at].index] : step->bodies[at].start;
}

NB_INLINE void addEnergy(Budget *budget, const nbBody *body, const nbBodyEnergy *energy, dReal gravity) {
  budget->kinetic += energy->kinetic;
  budget->gain += energy->gain;
  budget->ownGain += energy->ownGain;
  dReal force = body->mass * gravity + (body->flags & nbBodyPushed ? nbLength(nbVecFrom(body->motion.force)) : 0);
  budget->load += force * body->motion.size;
  budget->mayGain |= nbBreaksEnergyLaw(&body->motion);
  budget->mayLose |= (body->flags & (nbBodyKicked | nbBodyTeleported)) || (body->motion.flags & nbMotionSpinLimited);
}

/* The solver takes each contact as a flat wall that stays as it is, and meets it at fixed arms. These are shares of a
 * geom's scale by which that is wrong. */
typedef struct Straying {
  dReal curve; /* As its surface turns. */
  dReal whole; /* That, and how far the body has left its foreseen way. */
} Straying;

static Straying strayingOf(const nbBody *body, const nbSavedMotion *start, bool wasHeld, dReal duration) {
  const nbMotion *motion = &body->motion;
  nbWide shift = (nbLoad(motion->pose.position) - nbLoad(start->pose.position)) +
                 (nbLoad(motion->residual) - nbLoad(start->residual));
  nbVec3 acceleration = nbAcceleration(motion, wasHeld ? nbVec(0, 0, 0) : body->world->solver.gravity);
  nbWide surprise = shift - nbLoad(start->velocity) * duration - nbWiden(acceleration) * (duration * duration / 2);
  dReal distance = nbSqrt(nbSum3(surprise * surprise));
  nbVec3 spin = nbVecFrom(start->spin), change = nbSub(nbSpinOf(motion), spin);
  dReal turn = nbLength(spin) * duration, turnChange = nbLength(change) * duration, bend = nbMin(turn / 2, 1);
  Straying worst = {0, 0};
  for (const nbGeom *geom = body->geoms; geom; geom = geom->nextOnBody) {
    dReal scale = nbContactScale(geom), radius = nbGeomSwingRadius(geom), curve = turn * bend * radius,
          swerve = turnChange * radius;
    if (curve > 1e-3F * scale || swerve > 0.1F * scale) { // Those were quick bounds, which a wheel does not reach.
      curve = nbGeomSwingSpeed(geom, spin) * duration * bend;
      swerve = nbGeomSwingSpeed(geom, change) * duration;
    }
    if (!nbOnlySenses(geom)) {
      worst = (Straying){nbMax(worst.curve, curve / scale), nbMax(worst.whole, (distance + swerve + curve) / scale)};
    }
  }
  return worst;
}

static void markFastBodies(const nbStep *step, const nbContactSource *source) {
  for (int side = 0; side < 2 && source->isFast; side++) {
    const nbBody *body = source->pair->geoms[side]->body;
    if (nbIsDynamic(body)) {
      step->bodies[body->awakeIndex].isUnchecked = true;
    }
  }
}

static void measureStraying(const nbSolving *solving, const nbSolvedIsland *solved, const nbContactSource *sources,
                            nbOutcome *outcome) {
  const nbStep *step = solving->step;
  const nbIsland *island = &step->islands[solved->island];
  for (int i = 0; sources && i < solved->contactCount; i++) {
    markFastBodies(step, &sources[i]);
  }
  for (int i = 0; outcome->error > strayDistance && i < solved->contactCount; i++) {
    const nbContact *contact = &solved->contacts[i];
    if (!contact->ends.index[1] && contact->strain.error > strayDistance) { // A wall has failed to stop it.
      step->bodies[nbBodyOf(contact->ends.motion[0])->awakeIndex].isUnchecked = true;
    }
  }
  if (!sources) {
    NB_EACH_CONTACT(at, step, island) { markFastBodies(step, &step->sources[at]); }
  }
  NB_EACH_BODY(at, step, island) {
    nbStepBody *body = &step->bodies[at];
    const nbBody *moved = step->world->awake.items[at];
    Straying straying =
        strayingOf(moved, startOf(step, solved, at), solved->starts || (moved->flags & nbBodyHeld), solved->duration);
    body->isUnchecked = nbSweeps(solving) && (body->isUnchecked || straying.whole > strayDistance);
    outcome->hasStrayed |= body->isUnchecked;
    outcome->curve = solved->contactCount > 0 ? nbMax(outcome->curve, straying.curve) : 0;
  }
}

/* The lead of body/applied_forces.c is half a step times the change of velocity that the sampled forces make. The
 * island's whole change is one that its constraints allow, so the share of it that those forces explain stands in. */
static void leadSampledForces(const nbStep *step, const nbSolvedIsland *solved) {
  const nbIsland *island = &step->islands[solved->island];
  double explained = 0, whole = 0;
  NB_EACH_BODY(at, step, island) {
    const nbBody *body = step->world->awake.items[at];
    const nbSavedMotion *start = step->bodies[at].start;
    nbVec3 linear = nbSub(nbVelocityOf(&body->motion), nbVecFrom(start->velocity));
    nbVec3 angular = nbSub(nbSpinOf(&body->motion), nbVecFrom(start->spin)),
           local = nbUnrotate(nbPrincipalFrame(&body->motion), angular);
    const dReal *inverses = body->motion.inverseMoments;
    whole += body->mass * nbLengthSquared(linear) +
             nbDot(local, nbVec(local.x / inverses[0], local.y / inverses[1], local.z / inverses[2]));
    if (body->motion.flags & nbMotionSampled) {
      explained += step->dt * (nbDot(body->motion.sampledForce, linear) + nbDot(body->motion.sampledTorque, angular));
    }
  }
  dReal time = whole > 0 ? (dReal)nbClampDouble(explained / whole, -4, 4) * step->dt / 2 : 0;
  NB_EACH_BODY(at, step, island) {
    nbMotion *motion = &step->world->awake.items[at]->motion;
    const nbSavedMotion *start = step->bodies[at].start;
    nbVec3 turn = nbScale(nbSub(nbSpinOf(motion), nbVecFrom(start->spin)), time);
    nbDisplaceBy(motion, nbScale(nbSub(nbVelocityOf(motion), nbVecFrom(start->velocity)), time), nbQuatOfTurn(turn));
  }
}

/* ---- Energy ---- */

/* What the step may be judged by: the kinetic energy as far as it is honestly come by, and a little for a body at rest.
 */
static double scaleOf(const Budget *budget) {
  return nbMaxDouble(budget->kinetic - nbMaxDouble(budget->gain, 0), 0) + 0.03 * budget->load;
}

/* The kinetic energy beyond a tremor. Slower motion is small beside what the solver's springs hold, so it must neither
 * pay for what they do nor be paid, unless it is a rattle that they keep going. */
static double briskEnergyOf(const Budget *budget) { return nbMaxDouble(budget->kinetic - 2e-3 * budget->load, 0); }

/* The solver's springs lend and borrow energy as they flex, so a gain or a loss of up to this proves nothing. */
static double playOf(const Budget *budget) {
  return nbMinDouble(budget->stored, budget->load + 0.01 * scaleOf(budget)) + 3e-7 * scaleOf(budget);
}

/* The energy that the solver has made in this step, or if negative, that has gone. */
static double gainOf(const Budget *budget, bool isRattling) {
  double payable = briskEnergyOf(budget) > 0 || isRattling ? playOf(budget) + payableLift * scaleOf(budget) : 0;
  double gain = nbMinDouble(budget->gain, budget->ownGain + payable) - budget->supplied;
  return budget->mayGain || !(nbAbsDouble(gain) < 1e30) ? 0 : gain;
}

static bool removeExcess(const nbStep *step, const nbSolvedIsland *solved, double *excess) {
  const nbIsland *island = &step->islands[solved->island];
  nbMotion **bodies = nbScratchArray(step->scratch, nbMotion *, island->bodies.count);
  if (!bodies) {
    return false;
  }
  nbAssembly assembly = {.bodies = bodies};
  NB_EACH_BODY(at, step, island) { bodies[assembly.count++] = &step->world->awake.items[at]->motion; }
  findSupport(&assembly, solved->contacts, solved->contactCount, solved->joints, island->joints.count);
  *excess = nbRemoveEnergyAtAnyPrice(&assembly, *excess);
  return true;
}

/* Adds the step's gain to the island's surplus, and settles all of that which goes beyond the play. */
static bool settleEnergy(const nbStep *step, const nbSolvedIsland *solved, const Budget *budget, nbEffort *effort,
                         nbOutcome *outcome) {
  double play = playOf(budget), scale = scaleOf(budget),
         gain = gainOf(budget, budget->dissipates || effort->lossTimer > 0);
  // A blow or a slide that began in the last step may end in this one.
  bool mayLose = budget->mayLose || budget->dissipates || effort->lossTimer == nbLossMemory;
  effort->lossTimer = budget->dissipates ? nbLossMemory : effort->lossTimer - (effort->lossTimer > 0);
  bool forgets =
      mayLose || (solved->contactCount > 0 && briskEnergyOf(budget) == 0) || -gain > mostRefund * scale + play;
  // Slack springs have nothing to give, so the energy can be far under its true value, but not far over.
  double mostSurplus = play / 8;
  double surplus = (forgets ? nbClampDouble(effort->surplus, -play, mostSurplus) : effort->surplus) + gain;
  surplus = forgets ? nbMaxDouble(surplus, -play) : surplus;
  if (outcome->hasImpact && briskEnergyOf(budget) == 0) { // What a rattle loses is gone, however little it is.
    surplus = nbMaxDouble(surplus, mostSurplus);
  }
  double kept = nbClampDouble(surplus, -play, mostSurplus), excess = surplus - kept;
  outcome->isLossless = !budget->dissipates && effort->lossTimer == 0;
  outcome->energyError = scale > 0 ? nbMaxDouble((mayLose ? gain : nbAbsDouble(gain)) - play, 0) / scale : 0;
  outcome->isMoving = briskEnergyOf(budget) > 0;
  double change = nbMinDouble(nbAbsDouble(gain), nbAbsDouble(budget->ownGain - budget->supplied)); // Not by sinking in.
  outcome->energyChange = scale > 0 && outcome->isMoving && !budget->mayLose ? change / scale : 0;
  if (excess != 0 && !removeExcess(step, solved, &excess)) {
    return false;
  }
  effort->surplus = (dReal)(kept + nbClampDouble(excess, -mostRefund * scale, mostRefund * scale));
  return true;
}

bool nbConcludeSolve(nbSolving *solving, const nbSolvedIsland *solved, const nbContactSource *sources,
                     nbOutcome *outcome) {
  const nbStep *step = solving->step;
  const nbIsland *island = &step->islands[solved->island];
  Budget budget = {0};
  *outcome = (nbOutcome){0};
  for (int i = 0; i < solved->contactCount; i++) {
    addStrain(outcome, &budget, &solved->contacts[i].strain);
  }
  for (int i = 0; i < island->joints.count; i++) {
    addStrain(outcome, &budget, &solved->joints[i].strain);
    outcome->jointSag = nbMax(outcome->jointSag, solved->joints[i].strain.sag);
  }
  dReal gravity = nbLength(step->world->solver.gravity), squaredSpin = 0, lightest = NB_INFINITY, heaviest = 0,
        mass = 0;
  NB_EACH_BODY(at, step, island) {
    const nbBody *body = step->world->awake.items[at];
    addEnergy(&budget, body, &solved->energies[step->bodies[at].index], gravity);
    outcome->hasSampledForce |= (body->motion.flags & nbMotionSampled) != 0;
    if (island->joints.count > 0 || nbTumbles(&body->motion)) {
      squaredSpin = nbMax(squaredSpin, nbLengthSquared(nbSpinOf(&body->motion)));
    }
    lightest = nbMin(lightest, body->mass);
    heaviest = nbMax(heaviest, body->mass);
    mass += body->mass;
  }
  if (island->bodies.count > 1) {
    anticipateWeight(step, solved, mass, step->dt / (dReal)solving->leastSubsteps, outcome);
  }
  outcome->massRatio = heaviest / lightest;
  outcome->fastestSpin = nbSqrt(squaredSpin);
  if (!settleEnergy(step, solved, &budget, &solving->plans[solved->island].effort, outcome)) {
    return false;
  }
  if (outcome->hasSampledForce && solved->endsStep) {
    leadSampledForces(step, solved);
  }
  measureStraying(solving, solved, sources, outcome);
  return true;
}

bool nbListUnchecked(const nbStep *step, int island, const nbSavedMotion *starts, nbUncheckedMoves *moves) {
  NB_EACH_BODY(at, step, &step->islands[island]) {
    const nbStepBody *body = &step->bodies[at];
    if (body->isUnchecked && nbRoomForOne(step->scratch, *moves)) {
      moves->items[moves->count++] =
          (nbUncheckedMove){step->world->awake.items[at], starts ? &starts[body->index] : body->start};
    }
  }
  return !nbScratchFailed(step->scratch);
}
