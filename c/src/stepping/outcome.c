/* What an iterative solve has done to an island, measured after the fact. */
#include "math/precise.h"
#include "solver/energy.h"
#include "solver/flight.h"
#include "stepping/solving.h"

/* A share of a geom's scale. A body that ends nearer than this to where it was foreseen cannot have passed through
 * anything that the narrow phase did not find. */
static const dReal strayDistance = 0.5F;

/* A share of the kinetic energy. A smaller loss in a step without friction is the integrator's, and is given back. */
static const double mostRefund = 5e-3;

/* In joules, summed over the island. */
typedef struct Budget {
  double kinetic, gain, ownGain;
  double supplied; /* By motors, springs and moving supports: no less than this. */
  double noise;    /* What rounding and the solver's own springs stir up in a body at rest. */
  bool mayLose, mayGain;
} Budget;

/* ---- Constraints ---- */

NB_INLINE void addStrain(nbOutcome *outcome, Budget *budget, const nbStrain *strain, dReal weight) {
  dReal sag = strain->sag * weight, limit = nbCrowdTolerance;
  outcome->error = nbMax(outcome->error, strain->error);
  outcome->sag = nbMax(outcome->sag, sag);
  outcome->loaded += sag > nbTolerance;
  for (int doublings = 0; doublings <= nbMostDoublings && sag > limit; doublings++, limit *= 4) {
    outcome->overloaded[doublings]++;
  }
  budget->supplied += strain->work;
  budget->mayLose |= strain->dissipates;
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
    bears |= contact->manifold->points[i].normalForce > 0;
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

/* ---- Bodies ---- */

static const nbSavedMotion *startOf(const nbStep *step, const nbSolvedIsland *solved, int at) {
  return solved->starts ? &solved->starts[step->bodies[at].index] : step->bodies[at].start;
}

NB_INLINE void addEnergy(Budget *budget, const nbBody *body, const nbBodyEnergy *energy, dReal weightNoise) {
  budget->kinetic += energy->kinetic;
  budget->gain += energy->gain;
  budget->ownGain += energy->ownGain;
  budget->noise += body->mass * body->motion.size * weightNoise;
  budget->mayGain |= nbBreaksEnergyLaw(&body->motion);
  budget->mayLose |= (body->flags & (nbBodyKicked | nbBodyTeleported)) || (body->motion.flags & nbMotionSpinLimited);
}

/* The solver takes each contact as a flat wall that stays as it is. That is wrong by as much as the body has left its
 * foreseen way, and by the curve that its surface follows as it turns. */
static bool hasStrayed(const nbBody *body, const nbSavedMotion *start, nbVec3 gravity, dReal duration) {
  const nbMotion *motion = &body->motion;
  nbWide shift = (nbLoad(motion->pose.position) - nbLoad(start->pose.position)) +
                 (nbLoad(motion->residual) - nbLoad(start->residual));
  nbWide surprise = shift - nbLoad(start->velocity) * duration;
  nbWide falling = surprise - nbWiden(nbAcceleration(motion, gravity)) * (duration * duration / 2);
  dReal distance = nbSqrt(nbMin(nbSum3(surprise * surprise), nbSum3(falling * falling)));
  nbVec3 spin = nbVecFrom(start->spin), change = nbSub(nbSpinOf(motion), spin);
  dReal turn = nbLength(spin) * duration, turnChange = nbLength(change) * duration, curve = nbMin(turn / 2, 1);
  for (const nbGeom *geom = body->geoms; geom; geom = geom->nextOnBody) {
    dReal room = strayDistance * nbContactScale(geom) - distance;
    bool mayStray = (turnChange + turn * curve) * nbGeomSwingRadius(geom) > room;
    if (mayStray && !nbOnlySenses(geom) &&
        (nbGeomSwingSpeed(geom, change) + nbGeomSwingSpeed(geom, spin) * curve) * duration > room) {
      return true;
    }
  }
  return false;
}

static bool addUnchecked(nbSolving *solving, const nbSolvedIsland *solved, int at, nbOutcome *outcome) {
  const nbStep *step = solving->step;
  outcome->hasStrayed = true;
  if (!nbRoomForOne(step->scratch, solving->unchecked)) {
    return false;
  }
  solving->unchecked.items[solving->unchecked.count++] =
      (nbUncheckedMove){step->world->awake.items[at], startOf(step, solved, at)};
  return true;
}

static void markFastBodies(const nbStep *step, const nbContactSource *source) {
  for (int side = 0; side < 2 && source->isFast; side++) {
    const nbBody *body = source->pair->geoms[side]->body;
    if (nbIsDynamic(body)) {
      step->bodies[body->awakeIndex].isFast = true;
    }
  }
}

static bool listUnchecked(nbSolving *solving, const nbSolvedIsland *solved, const nbContactSource *sources,
                          nbOutcome *outcome) {
  const nbStep *step = solving->step;
  const nbIsland *island = &step->islands[solved->island];
  for (int i = 0; sources && i < solved->contactCount; i++) {
    markFastBodies(step, &sources[i]);
  }
  if (!sources) {
    NB_EACH_CONTACT(at, step, island) { markFastBodies(step, &step->sources[at]); }
  }
  bool listed = true;
  NB_EACH_BODY(at, step, island) {
    if (step->bodies[at].isFast || hasStrayed(step->world->awake.items[at], startOf(step, solved, at),
                                              step->world->solver.gravity, solved->duration)) {
      listed &= addUnchecked(solving, solved, at, outcome);
    }
    step->bodies[at].isFast = false;
  }
  return listed;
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

/* The energy that the solver has made, or if negative, has lost for no reason. Undoing an overlap lifts bodies, which
 * is no gain of kinetic energy. So of the two ways to reckon the gain, the one that blames the solver less counts. */
static double excessOf(const Budget *budget) {
  double gained = nbMinDouble(budget->gain, budget->ownGain) - budget->supplied;
  double lost = budget->supplied - nbMaxDouble(budget->gain, budget->ownGain);
  if (budget->mayGain) {
    return 0;
  }
  if (budget->mayLose) {
    return nbMaxDouble(gained, 0);
  }
  double error = budget->gain - budget->supplied;
  return nbAbsDouble(error) <= mostRefund * budget->kinetic ? error : nbMaxDouble(gained, 0) - nbMaxDouble(lost, 0);
}

static bool removeExcess(const nbStep *step, const nbSolvedIsland *solved, double excess) {
  const nbIsland *island = &step->islands[solved->island];
  nbMotion **bodies = nbScratchArray(step->scratch, nbMotion *, island->bodies.count);
  if (!bodies) {
    return false;
  }
  nbAssembly assembly = {.bodies = bodies};
  NB_EACH_BODY(at, step, island) { bodies[assembly.count++] = &step->world->awake.items[at]->motion; }
  findSupport(&assembly, solved->contacts, solved->contactCount, solved->joints, island->joints.count);
  nbRemoveEnergyAtAnyPrice(&assembly, excess);
  return true;
}

bool nbConcludeSolve(nbSolving *solving, const nbSolvedIsland *solved, const nbContactSource *sources,
                     nbOutcome *outcome) {
  const nbStep *step = solving->step;
  const nbIsland *island = &step->islands[solved->island];
  Budget budget = {0};
  *outcome = (nbOutcome){0};
  for (int i = 0; i < solved->contactCount; i++) {
    addStrain(outcome, &budget, &solved->contacts[i].strain, 1);
  }
  for (int i = 0; i < island->joints.count; i++) {
    addStrain(outcome, &budget, &solved->joints[i].strain, 2); // A gap in a joint shows more than an overlap does.
  }
  dReal weightNoise = 1e-6F * nbLength(step->world->solver.gravity);
  NB_EACH_BODY(at, step, island) {
    const nbBody *body = step->world->awake.items[at];
    addEnergy(&budget, body, &solved->energies[step->bodies[at].index], weightNoise);
    outcome->hasSampledForce |= (body->motion.flags & nbMotionSampled) != 0;
  }

  double excess = excessOf(&budget), scale = budget.kinetic + 1e3 * budget.noise;
  outcome->energyError = scale > 0 ? nbAbsDouble(excess) / scale : 0;
  bool matters =
      nbAbsDouble(excess) > 3e-7 * budget.kinetic + 1e-2 * budget.noise && -excess <= mostRefund * budget.kinetic;
  if (matters && !removeExcess(step, solved, excess)) {
    return false;
  }
  if (outcome->hasSampledForce) {
    leadSampledForces(step, solved);
  }
  return !nbSweeps(solving) || listUnchecked(solving, solved, sources, outcome);
}
