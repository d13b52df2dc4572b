/* The direct solver: Newton's method on the bodies' velocities, with the rows as an augmented Lagrangian.
 *
 * Each row is allowed to give a little around an impulse `anchor`:
 *
 *     u + compliance x + R (x - anchor) = target,  and so  x = (target + R anchor - u) / give,
 *
 * where give = R + compliance, and x is then cut to its bounds. With v = v_free + sum of j x, the rows that hold make
 * a linear system in the velocities,
 *
 *     (I + sum of j j^T / give) v = v_free + sum of j (target + R anchor) / give,
 *
 * whose matrix has the sparsity of the bodies' graph, and is positive definite however redundant the rows are. After
 * each solve the anchors move to the impulses found, which removes what R let slip, and the limits of friction follow
 * the normal impulses.
 *
 * The hard part is to know which rows hold. A guess from the last impulses, revised after each solve, is nearly always
 * right within a few rounds. If it keeps changing, a slower method takes over, which cannot go round in circles. */
#include "solver/system.h"

#include "solver/work.h"

/* R is `slack` over the mass of all the bodies, so one round leaves about that share of a row's error. Long levers make
 * the load heavier than that mass, and then the slack is cut. */
static const double firstSlack = 1e-4, leastSlack = 1e-8, slackCut = 0.01;

/* Shares of the typical speed, and of a sliding contact's friction. */
static const double speedTolerance = 1e-6, limitTolerance = 1e-3;

/* A share of the typical speed, by which redundant rows may disagree. */
static const double disagreement = 1e-3;

/* Redundant rows can push against each other to no effect. Such impulses fade by this factor with each solve. */
static const double memory = 0.9;

enum { mostGuesses = 8, mostRounds = 40, mostDescents = 60, mostLineTrials = 30 };

static void setGive(const nbSystem *system, nbSystemRow *row) {
  int width = nbWidthOf(row);
  double slack = system->slack * row->lever * row->lever / system->totalMass;
  for (int i = 0; i < width; i++) {
    row[i].give = slack + nbMaxDouble(row->compliance, row[width - 1].compliance);
  }
}

/* The speed at which the row has no impulse. */
NB_INLINE double neutralSpeed(const nbSystemRow *row) {
  return row->target + (row->give - row->compliance) * row->anchor;
}

/* ---- One linear solve ---- */

/* A round pair that slides has an impulse of size `bound` in the direction n. Across that, along t, it still answers to
 * the slip, since the impulse turns with it: x = bound n + stiffness t t . (neutral speed - u). */
static void modelSlide(nbSystemRow *pair, const double *impulses, double stiffness, bool mayBeStale) {
  double tangent[2] = {0, 0};
  if (pair->bound > 0) {
    tangent[0] = -impulses[1] / pair->bound;
    tangent[1] = impulses[0] / pair->bound;
  }
  double turned = nbAbsDouble(tangent[0] - pair[0].factoredTangent) + nbAbsDouble(tangent[1] - pair[1].factoredTangent);
  if (mayBeStale && turned < limitTolerance / 3 && nbAbsDouble(stiffness - pair->factoredStiffness) < 0.3 * stiffness) {
    stiffness = pair->factoredStiffness; // Near enough to spare a factorisation.
    tangent[0] = pair[0].factoredTangent;
    tangent[1] = pair[1].factoredTangent;
  }
  double across = tangent[0] * neutralSpeed(&pair[0]) + tangent[1] * neutralSpeed(&pair[1]);
  for (int i = 0; i < 2; i++) {
    pair[i].stiffness = stiffness;
    pair[i].tangent = tangent[i];
    pair[i].offset = impulses[i] + stiffness * tangent[i] * across;
  }
}

/* Sets the row's linear model, x = offset - stiffness u, for a row that holds or that is at the bound in `impulses`. */
static void modelRow(nbSystemRow *row, bool holds, const double *impulses) {
  for (int i = 0; i < nbWidthOf(row); i++) {
    row[i].holds = holds;
    row[i].stiffness = holds ? 1 / row[i].give : 0;
    row[i].tangent = 0;
    row[i].offset = holds ? neutralSpeed(&row[i]) * row[i].stiffness : impulses[i];
  }
}

static bool slides(const nbSystemRow *row) { return row->round && !row->holds; }

static void factorise(nbSystem *system) {
  nbSetToIdentity(&system->matrix);
  NB_EACH_ENABLED(row, system) {
    if (row->stiffness == 0) {
      continue;
    }
    if (slides(row)) {
      nbVec6 across[2];
      for (int side = 0; side < 2; side++) {
        across[side] = nbScale6(&row[0].jacobian[side], row[0].tangent);
        nbAddScaled6(&across[side], &row[1].jacobian[side], row[1].tangent);
      }
      nbAddRankOne(&system->matrix, row->coupling, across, row->stiffness);
    }
    for (int i = 0; i < nbWidthOf(row) && row->holds; i++) {
      nbAddRankOne(&system->matrix, row[i].coupling, row[i].jacobian, row[i].stiffness);
    }
    system->work += nbWorkOfRow * nbWidthOf(row);
  }
  nbFactorise(&system->matrix);
  system->work += nbWorkOfBlockProduct * system->matrix.cost;
}

/* Solves the rows' linear models into `result`. The matrix is factorised again only if a model's stiffness changed. */
static void solveModels(nbSystem *system, nbVec6 *result) {
  memcpy(result, system->freeVelocities, (size_t)system->bodyCount * sizeof *result);
  for (nbSystemRow *row = system->rows.items; row < system->rows.items + system->rows.count; row++) {
    double stiffness = row->enabled ? row->stiffness : 0, tangent = row->enabled ? row->tangent : 0;
    system->isFactored &= stiffness == row->factoredStiffness && tangent == row->factoredTangent;
    row->factoredStiffness = stiffness;
    row->factoredTangent = tangent;
    if (row->enabled && row->offset != 0) {
      nbApplyImpulse(row, row->offset, result);
    }
  }
  if (!system->isFactored) {
    factorise(system);
    system->isFactored = true;
  }
  nbSolveFactorised(&system->matrix, result);
  system->work += nbWorkOfRow * system->rows.count + nbWorkOfBlockProduct * system->bodyCount;
}

/* Sets the impulses to what the models give at the present velocities. */
static void readModels(nbSystem *system) {
  NB_EACH_ENABLED(row, system) {
    double speeds[2] = {nbRowSpeed(row, system->velocities), row->round ? nbRowSpeed(row + 1, system->velocities) : 0};
    double across = row->round ? row[0].tangent * speeds[0] + row[1].tangent * speeds[1] : 0;
    for (int i = 0; i < nbWidthOf(row); i++) {
      row[i].impulse = row[i].offset - row[i].stiffness * (slides(row) ? row[i].tangent * across : speeds[i]);
      row[i].trial = speeds[i];
    }
  }
}

/* ---- Judging a solution ---- */

/* The impulses that one step of Gauss-Seidel would want, before the bounds. Each row's `trial` holds its speed. Returns
 * the mass that it used. */
static double wantedImpulses(const nbSystemRow *row, double *impulses) {
  double mass = 1 / (row->mobility + row->give);
  for (int i = 0; i < nbWidthOf(row); i++) {
    impulses[i] = row[i].impulse + mass * (row[i].target - row[i].trial - row[i].compliance * row[i].impulse);
  }
  return mass;
}

/* How far the rows are from a solution, as multiples of the tolerance. A solution is what Gauss-Seidel leaves alone. */
typedef struct Residual {
  double ofHolding, ofOthers;
} Residual;

static Residual findResidual(const nbSystem *system, double enough) {
  Residual residual = {0, 0};
  NB_EACH_ENABLED(row, system) {
    double wanted[2], mass = wantedImpulses(row, wanted), limit = nbPresentLimit(row), change = 0;
    bool holds = nbProjectImpulses(row, limit, wanted);
    for (int i = 0; i < nbWidthOf(row); i++) {
      change += nbAbsDouble(wanted[i] - row[i].impulse);
    }
    double allowed = enough * row->lever * mass + (holds || !row->normal ? 0 : limitTolerance * limit);
    double *worst = holds && row->holds ? &residual.ofHolding : &residual.ofOthers;
    *worst = change <= *worst * allowed ? *worst : change / allowed; // So written that a NaN is the worst.
  }
  return residual;
}

static bool isSolved(Residual residual) { return residual.ofHolding <= 1 && residual.ofOthers <= 1; }

/* Moves the anchors to the impulses, and the limits of friction to what the normal impulses give. Friction shifts the
 * load that it depends on, so a limit that swings to and fro goes only half the way. */
static void moveAnchors(nbSystem *system, double share) {
  NB_EACH_ENABLED(row, system) {
    double limit = nbPresentLimit(row), change = row->share > 0 ? limit - row->bound : 0;
    row->bound = change * row->boundChange < 0 ? row->bound + change / 2 : limit;
    row->boundChange = change;
    double impulses[2] = {row[0].impulse, row->round ? row[1].impulse : 0};
    nbProjectImpulses(row, row->bound, impulses);
    for (int i = 0; i < nbWidthOf(row); i++) {
      row[i].anchor = share * impulses[i];
    }
  }
}

/* Cuts the slack if the rows that hold are slow to settle. Returns false if it is as small as it can be. */
static bool stiffen(nbSystem *system) {
  if (system->slack < 2 * leastSlack) {
    return false;
  }
  system->slack *= slackCut;
  NB_EACH_ENABLED(row, system) { setGive(system, row); }
  return true;
}

typedef enum Remedy { remedyNone, remedyAccept, remedyStiffen } Remedy;

/* Rows that hold can be slow to settle for two reasons. A long lever needs a stiffer solve. But the rows of a closed
 * loop are redundant, and rounding makes them disagree a little. Forcing those to agree would lock the mechanism. */
static Remedy remedyFor(const nbSystem *system, Residual residual, double before, double enough) {
  if (residual.ofOthers > 1 || residual.ofHolding <= nbMaxDouble(0.2 * before, 1)) {
    return remedyNone;
  }
  if (residual.ofHolding > nbMaxDouble(disagreement / speedTolerance, system->speedNoise / enough)) {
    return remedyStiffen;
  }
  return residual.ofHolding > 0.7 * before ? remedyAccept : remedyNone;
}

/* ---- Guessing which rows hold ---- */

/* Returns whether any row changed its state. With `eager`, a stop that is neither closing nor opening is taken to hold,
 * so that a load is passed through a whole stack at once. */
static bool guessStates(nbSystem *system, double enough, bool eager) {
  bool changed = false;
  NB_EACH_ENABLED(row, system) {
    double wanted[2] = {0, 0}, mass = wantedImpulses(row, wanted);
    double length = nbSqrtDouble(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    if (row->kind == nbRowStop) { // Within the tolerance, a stop stays as it is.
      wanted[0] += (eager || row->holds ? 0.5 : -0.5) * enough * row->lever * mass;
    }
    bool holds = nbProjectImpulses(row, row->bound, wanted);
    changed |= holds != row->holds;
    modelRow(row, holds, wanted);
    if (slides(row) && row->bound > 0) { // The slip's speed is (length - bound) / mass.
      double slip = (length - row->bound) / mass;
      modelSlide(row, wanted, row->bound / nbMaxDouble(slip, row->bound * row->give), true);
    }
  }
  return changed;
}

typedef enum Outcome { outcomeSolved, outcomeUnsure, outcomeContradictory } Outcome;

static Outcome solveByGuessing(nbSystem *system, double enough, bool roughly) {
  bool cold = true;
  NB_EACH_ENABLED(row, system) {
    for (int i = 0; i < nbWidthOf(row); i++) {
      nbApplyImpulse(&row[i], row[i].impulse, system->velocities);
    }
    row->holds = row->impulse != 0;
    cold &= row->kind != nbRowStop || row->impulse == 0;
  }
  for (nbSystemRow *row = system->rows.items; row < system->rows.items + system->rows.count; row++) {
    row->trial = nbRowSpeed(row, system->velocities);
  }
  moveAnchors(system, memory);
  double before = NB_INFINITY;
  for (int round = 0, guesses = 0, settled = 0;
       round < mostRounds && guesses < mostGuesses && (round == 0 || system->work < system->mostWork); round++) {
    bool changed = guessStates(system, enough, cold && round == 0);
    guesses += changed;
    settled = changed ? 0 : settled + 1;
    solveModels(system, system->velocities);
    readModels(system);
    Residual residual = findResidual(system, enough);
    if (isSolved(residual) || (roughly && settled >= 2)) {
      return outcomeSolved;
    }
    Remedy remedy = settled > 0 && !roughly ? remedyFor(system, residual, before, enough) : remedyNone;
    before = residual.ofHolding;
    if (remedy == remedyAccept) {
      return outcomeSolved;
    }
    if (remedy == remedyStiffen) {
      if (!stiffen(system)) {
        return outcomeContradictory;
      }
      before = NB_INFINITY;
    }
    moveAnchors(system, 1);
  }
  return outcomeUnsure;
}

/* ---- The sure way ----
 *
 * With the anchors and bounds fixed, the solution is the minimum of a convex cost whose gradient is
 * v - v_free - sum of j x(v). Each step solves the models at the present velocities, and goes that way only as far as
 * the cost falls. */

/* The impulses at the velocities + fraction x changes. Each row's `trial` and `trialChange` hold those two speeds. */
static bool impulsesAlong(const nbSystemRow *row, double fraction, double *impulses, double *length) {
  impulses[1] = 0;
  for (int i = 0; i < nbWidthOf(row); i++) {
    impulses[i] = (neutralSpeed(&row[i]) - row[i].trial - fraction * row[i].trialChange) / row[i].give;
  }
  *length = nbSqrtDouble(impulses[0] * impulses[0] + impulses[1] * impulses[1]);
  return nbProjectImpulses(row, row->bound, impulses);
}

/* The first and second derivatives of the cost along the changes. */
typedef struct Slope {
  double first, second;
} Slope;

static Slope slopeAt(nbSystem *system, Slope ofBodies, double fraction) {
  Slope slope = {ofBodies.first + fraction * ofBodies.second, ofBodies.second};
  NB_EACH_ENABLED(row, system) {
    double impulses[2], length;
    bool holds = impulsesAlong(row, fraction, impulses, &length);
    for (int i = 0; i < nbWidthOf(row); i++) {
      slope.first -= row[i].trialChange * impulses[i];
      slope.second += holds ? row[i].trialChange * row[i].trialChange / row[i].give : 0;
    }
    if (row->round && !holds && row->bound > 0) {
      double across = row[1].trialChange * impulses[0] - row[0].trialChange * impulses[1];
      slope.second += across * across / (row->bound * length * row->give);
    }
  }
  system->work += nbWorkOfRow * system->rows.count / 3;
  return slope;
}

/* The slope rises along the line, so its root is found by Newton's method within a shrinking bracket. */
static double searchLine(nbSystem *system) {
  Slope ofBodies = {0, 0};
  for (int body = 1; body < system->bodyCount; body++) {
    nbVec6 gained = nbSub6(&system->velocities[body], &system->freeVelocities[body]);
    ofBodies.first += nbDot6(&system->changes[body], &gained);
    ofBodies.second += nbDot6(&system->changes[body], &system->changes[body]);
  }
  double flat = 0.01 * nbAbsDouble(slopeAt(system, ofBodies, 0).first), low = 0, high = 1, fraction = 1;
  for (int trial = 0; trial < mostLineTrials; trial++) {
    Slope slope = slopeAt(system, ofBodies, fraction);
    if (nbAbsDouble(slope.first) <= flat || (slope.first < 0 && fraction == 1)) {
      return fraction;
    }
    if (slope.first < 0) {
      low = fraction;
    } else {
      high = fraction;
    }
    fraction -= slope.first / slope.second;
    fraction = fraction > low && fraction < high ? fraction : (low + high) / 2;
  }
  return high;
}

/* Sets the impulses and the models for the present velocities. */
static void modelPresentState(nbSystem *system) {
  NB_EACH_ENABLED(row, system) {
    for (int i = 0; i < nbWidthOf(row); i++) {
      row[i].trial = nbRowSpeed(&row[i], system->velocities);
      row[i].trialChange = 0;
    }
    double impulses[2], length;
    bool holds = impulsesAlong(row, 0, impulses, &length);
    modelRow(row, holds, impulses);
    if (slides(row) && row->bound > 0) {
      modelSlide(row, impulses, row->bound / (length * row->give), false);
    }
    for (int i = 0; i < nbWidthOf(row); i++) {
      row[i].impulse = impulses[i];
    }
  }
}

/* Takes one step downhill, and returns whether that was the last one needed. */
static bool descend(nbSystem *system, double enough) {
  modelPresentState(system);
  solveModels(system, system->changes);
  double farthest = 0;
  for (int body = 1; body < system->bodyCount; body++) {
    nbVec6 *change = &system->changes[body];
    *change = nbSub6(change, &system->velocities[body]);
    farthest = nbMaxDouble(farthest, nbSqrtDouble(nbDot6(change, change)) * system->rootInverseMasses[body]);
  }
  for (nbSystemRow *row = system->rows.items; row < system->rows.items + system->rows.count; row++) {
    row->trialChange = nbRowSpeed(row, system->changes);
  }
  double fraction = searchLine(system);
  for (int body = 1; body < system->bodyCount; body++) {
    nbAddScaled6(&system->velocities[body], &system->changes[body], fraction);
  }
  bool keptStates = fraction == 1, anySlides = false;
  NB_EACH_ENABLED(row, system) {
    double impulses[2], length;
    keptStates &= impulsesAlong(row, fraction, impulses, &length) == row->holds;
    keptStates &= row->holds || row->round || impulses[0] == row->impulse;
    anySlides |= slides(row) && row->bound > 0;
  }
  // The model is exact while no row changes its state, except for the turning of a slide.
  return (keptStates && (!anySlides || farthest < 1e3 * enough)) || farthest < 1e-3 * enough;
}

static Outcome solveByDescent(nbSystem *system, double enough, bool roughly) {
  double before = NB_INFINITY;
  for (int descents = 0, round = 0; descents < mostDescents && system->work < system->mostWork; descents++) {
    if (!descend(system, enough)) {
      continue;
    }
    modelPresentState(system);
    Residual residual = findResidual(system, enough);
    if (isSolved(residual) || (roughly && ++round >= 2)) {
      return outcomeSolved;
    }
    // By now only the lagging limits of friction can be at fault, and any limits give an answer that makes no energy.
    if (descents > mostDescents / 2 && residual.ofHolding < 1e3) {
      return outcomeSolved;
    }
    Remedy remedy = roughly ? remedyNone : remedyFor(system, residual, before, enough);
    before = residual.ofHolding;
    if (remedy == remedyAccept) {
      return outcomeSolved;
    }
    if (remedy == remedyStiffen) {
      if (!stiffen(system)) {
        return outcomeContradictory;
      }
      before = NB_INFINITY;
    }
    moveAnchors(system, 1);
  }
  return outcomeUnsure;
}

/* ---- The whole solve ---- */

static void clampImpulses(nbSystem *system) {
  NB_EACH_ENABLED(row, system) {
    double impulses[2] = {row[0].impulse, row->round ? row[1].impulse : 0};
    nbProjectImpulses(row, row->kind == nbRowDrive ? nbMaxDouble(row->bound, nbPresentLimit(row)) : 0, impulses);
    for (int i = 0; i < nbWidthOf(row); i++) {
      row[i].impulse = impulses[i];
    }
  }
}

/* Goes back to the free velocities, and the first guess. */
static void restart(nbSystem *system) {
  memcpy(system->velocities, system->freeVelocities, (size_t)system->bodyCount * sizeof(nbVec6));
  for (nbSystemRow *row = system->rows.items; row < system->rows.items + system->rows.count; row++) {
    row->impulse = row->guess;
    row->boundChange = 0;
  }
}

bool nbSolveByNewton(nbSystem *system, bool roughly) {
  enum { sweepsToStart = 4, sweepsToGiveUp = 20 };
  double enough = speedTolerance * nbTypicalSpeed(system);
  memcpy(system->freeVelocities, system->velocities, (size_t)system->bodyCount * sizeof(nbVec6));
  for (nbSystemRow *row = system->rows.items; row < system->rows.items + system->rows.count; row++) {
    row->guess = row->impulse;
  }
  system->slack = system->slack > 0 && !roughly ? system->slack : firstSlack;
  NB_EACH_ENABLED(row, system) {
    setGive(system, row);
    row->bound = nbPresentLimit(row);
    row->boundChange = 0;
  }
  Outcome outcome = solveByGuessing(system, enough, roughly);
  if (outcome == outcomeUnsure) {
    restart(system);
    nbSolveByGaussSeidel(system, sweepsToStart);
    moveAnchors(system, 1);
    outcome = solveByDescent(system, enough, roughly);
  }
  if (outcome == outcomeSolved) {
    clampImpulses(system);
    return true;
  }
  restart(system);
  nbSolveByGaussSeidel(system, sweepsToGiveUp);
  return false;
}
