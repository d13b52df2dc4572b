/* Bounces. Before each sub-step, the bouncy constraints that are about to close are solved together, with the joints
 * and dull contacts around them. That can make others close, so it repeats, and an impact runs along a row of balls.
 * Bouncy contacts that are not closing take no part, or the row would move as one lump. */
#include "solver/block.h"

/* What is left after the last round, or lies beyond the neighbours, is solved as if it did not bounce. */
enum { mostRounds = 64, mostIterations = 24, spareNeighbours = 32 };
static const dReal slowestBounce = 1e-3F;

/* A constraint is numbered by its contact, or by the count of contacts plus its joint. */
typedef struct nbImpacts {
  int *bouncers, bouncerCount;
  bool *bounces; /* By constraint. */
  /* These are made at the first impact. Body b's constraints are from firsts[b] up to firsts[b + 1] in `touching`. */
  int *firsts, *touching, *chosen, *candidates;
  int *marks, mark; /* By constraint: the round that last looked at it. */
} Impacts;

static const nbEnds *endsOf(const nbProblem *problem, int constraint) {
  return constraint < problem->contactCount ? &problem->contacts[constraint].ends
                                            : &problem->joints[constraint - problem->contactCount].ends;
}

bool nbFindBouncers(nbSoft *soft) {
  const nbProblem *problem = &soft->problem;
  int count = problem->contactCount + problem->jointCount, found = 0;
  Impacts *impacts = nbScratchArray(soft->scratch, Impacts, 1);
  int *bouncers = nbScratchArray(soft->scratch, int, count);
  bool *bounces = nbScratchArray(soft->scratch, bool, count);
  if (nbScratchFailed(soft->scratch)) {
    return false;
  }
  for (int i = 0; i < problem->contactCount; i++) {
    if (problem->contacts[i].surface->is.bounce > 0) {
      bouncers[found++] = i;
    }
  }
  for (const nbBlock *block = soft->blocks; block < soft->blocks + soft->blockCount && block->joint; block++) {
    if (block->bounces) {
      bouncers[found++] = problem->contactCount + (int)(block->joint - problem->joints);
    }
  }
  if (found > 0) {
    memset(bounces, 0, (size_t)count * sizeof *bounces);
    for (int i = 0; i < found; i++) {
      bounces[bouncers[i]] = true;
    }
    *impacts = (Impacts){.bouncers = bouncers, .bouncerCount = found, .bounces = bounces};
    soft->impacts = impacts;
  }
  return true;
}

static bool listTouching(const nbSoft *soft, Impacts *impacts) {
  const nbProblem *problem = &soft->problem;
  int count = problem->contactCount + problem->jointCount;
  int *firsts = impacts->firsts = nbScratchArray(soft->scratch, int, problem->bodyCount + 1);
  impacts->touching = nbScratchArray(soft->scratch, int, 2 * count);
  impacts->chosen = nbScratchArray(soft->scratch, int, count);
  impacts->candidates = nbScratchArray(soft->scratch, int, count);
  impacts->marks = nbScratchArray(soft->scratch, int, count);
  if (nbScratchFailed(soft->scratch)) {
    return false;
  }
  memset(firsts, 0, ((size_t)problem->bodyCount + 1) * sizeof *firsts);
  memset(impacts->marks, 0, (size_t)count * sizeof *impacts->marks);
  for (int i = 0; i < 2 * count; i++) {
    firsts[endsOf(problem, i / 2)->index[i % 2]]++;
  }
  for (int body = 1; body <= problem->bodyCount; body++) {
    firsts[body] += firsts[body - 1];
  }
  for (int i = 2 * count - 1; i >= 0; i--) {
    impacts->touching[--firsts[endsOf(problem, i / 2)->index[i % 2]]] = i / 2;
  }
  return true;
}

/* A stop as the sub-step begins. */
typedef struct Approach {
  dReal gap, speed;
  bool closes; /* Within this sub-step. */
} Approach;

static Approach approachOf(const nbSoft *soft, const nbBlock *block, const nbRow *from) {
  const nbEnds copy = *block->ends, *ends = &copy;
  nbBlockRow row;
  nbSetJacobian(soft, ends, from, &row);
  dReal gap = block->joint ? row.error : row.error + nbRowTravel(soft, ends, &row);
  dReal now = nbRowSpeed(&row, &soft->starts[ends->index[0]], &soft->starts[ends->index[1]]) + row.drift;
  dReal soon = nbRowSpeed(&row, nbVelocityOf(soft, ends->index[0]), nbVelocityOf(soft, ends->index[1])) + row.drift;
  return (Approach){gap, -now, gap + soft->h * nbMin(nbMin(now, soon), 0) <= 0};
}

static dReal reboundOf(const nbSoft *soft, const nbBlock *block, const nbRow *row, Approach approach) {
  if (!approach.closes || row->bounce <= 0 || approach.speed <= nbMax(row->bounceSpeed, slowestBounce)) {
    return 0;
  }
  nbVec3 gravity = soft->problem.settings.gravity;
  nbVec3 apart =
      nbSub(nbAcceleration(block->ends->motion[0], gravity), nbAcceleration(block->ends->motion[1], gravity));
  return nbReboundSpeed(row->bounce, approach.speed, approach.gap, -nbDot(row->linear, apart), soft->problem.dt);
}

static nbBlock blockOf(const nbProblem *problem, int constraint, int point) {
  if (constraint < problem->contactCount) {
    return (nbBlock){.ends = endsOf(problem, constraint), .contact = &problem->contacts[constraint], .point = point};
  }
  return (nbBlock){.ends = endsOf(problem, constraint), .joint = &problem->joints[constraint - problem->contactCount]};
}

static int pointsOf(const nbProblem *problem, int constraint) {
  return constraint < problem->contactCount ? problem->contacts[constraint].count : 1;
}

/* Of body 1 against body 2 at a contact point, as the sub-step begins. */
static nbVec3 slipAt(const nbSoft *soft, const nbContact *contact, int point) {
  nbVec3 velocities[2];
  for (int side = 0; side < 2; side++) {
    int index = contact->ends.index[side];
    nbVec3 arm = side ? contact->manifold->points[point].arm2 : contact->manifold->points[point].arm1;
    const nbVelocity *start = &soft->starts[index];
    velocities[side] =
        index ? nbAdd(nbNarrow(start->velocity), nbCross(nbNarrow(nbUnscale(&soft->bases[index], start->spin)), arm))
              : nbPointVelocity(contact->ends.motion[side], arm);
  }
  return nbSub(velocities[0], velocities[1]);
}

static bool isHit(const nbSoft *soft, int constraint) {
  for (int point = 0; point < pointsOf(&soft->problem, constraint); point++) {
    nbBlock block = blockOf(&soft->problem, constraint, point);
    if (block.contact && -nbDot(slipAt(soft, block.contact, point), block.contact->manifold->normal) <=
                             nbMax(block.contact->surface->is.bounce_vel, slowestBounce)) {
      continue;
    }
    nbRow rows[nbMaxJointRows];
    int count = nbBuildBlockRows(soft, &block, soft->substep * soft->h, rows);
    for (int i = 0; i < count; i++) {
      if (rows[i].kind == nbRowStop && reboundOf(soft, &block, &rows[i], approachOf(soft, &block, &rows[i])) > 0) {
        return true;
      }
    }
  }
  return false;
}

typedef struct Strike {
  nbBlock block;
  nbRow rows[nbMaxJointRows];
} Strike;

/* Sets up the rows of a constraint that take part: its locks, the stops that close, and their friction. */
static bool startStrike(const nbSoft *soft, Strike *strike, nbScratch *scratch) {
  nbBlock *block = &strike->block;
  nbRow *rows = strike->rows;
  int count = nbBuildBlockRows(soft, block, soft->substep * soft->h, rows);
  for (int i = 0; i < count; i++) {
    nbRow row = rows[i];
    if (row.kind == nbRowStop) {
      Approach approach = approachOf(soft, block, &row);
      if (!approach.closes && block->contact) {
        return true;
      }
      row.velocity = nbMax(row.velocity, reboundOf(soft, block, &row, approach));
      if (!approach.closes) {
        continue;
      }
    }
    if (block->contact || row.kind != nbRowDrive) { // A motor's force is nothing beside an impact's.
      rows[block->count++] = row;
    }
  }
  if (!nbStartBlock(soft, block, rows, false, scratch)) {
    return false;
  }
  for (int i = 0; block->rows && i < block->count; i++) {
    block->rows[i].bias = -block->rows[i].target;
  }
  return true;
}

static void finishStrike(const nbSoft *soft, const Strike *strike) {
  const nbBlock *block = &strike->block;
  dReal impulses[nbMaxJointRows];
  for (int i = 0; i < block->count; i++) {
    impulses[i] = block->rows[i].impulse;
    nbApplyRow(&block->rows[i], impulses[i], nbVelocityOf(soft, block->ends->index[0]),
               nbVelocityOf(soft, block->ends->index[1]));
    if (block->joint && block->joint->report) {
      nbAddJointForce(block->joint->report, &strike->rows[i], impulses[i] / soft->problem.dt);
    }
  }
  if (block->contact) {
    nbAddContactImpulses(block->contact, block->point, strike->rows, impulses, block->count);
  }
}

/* Changes the velocities at the start of the sub-step and now alike, so that the impact is not carried over. */
static bool strikeAll(const nbSoft *soft, const int *constraints, int count, nbScratch *scratch) {
  int points = 0, used = 0;
  for (int i = 0; i < count; i++) {
    points += pointsOf(&soft->problem, constraints[i]);
  }
  Strike *strikes = nbScratchArray(scratch, Strike, points);
  if (!strikes) {
    return false;
  }
  dReal fastest = 0;
  for (int i = 0; i < count; i++) {
    for (int point = 0; point < pointsOf(&soft->problem, constraints[i]); point++) {
      strikes[used].block = blockOf(&soft->problem, constraints[i], point);
      if (!startStrike(soft, &strikes[used], scratch)) {
        return false;
      }
      used += strikes[used].block.count > 0;
    }
  }
  for (int iteration = 0; iteration < mostIterations; iteration++) {
    dReal change = 0;
    for (Strike *strike = strikes; strike < strikes + used; strike++) {
      const int *index = strike->block.ends->index;
      change = nbMax(change, nbRelaxBlock(&strike->block, &soft->starts[index[0]], &soft->starts[index[1]]));
    }
    fastest = nbMax(fastest, change);
    if (change <= 1e-4F * fastest) {
      break;
    }
  }
  for (int i = 0; i < used; i++) {
    finishStrike(soft, &strikes[i]);
  }
  memset(soft->bodies, 0, sizeof *soft->bodies);
  memset(soft->starts, 0, sizeof *soft->starts);
  return true;
}

/* Adds the neighbours of the `hits` chosen so far, nearest first, and lists the bouncers next to them all. */
static int widen(const nbSoft *soft, Impacts *impacts, int hits, int *candidateCount) {
  int count = hits, mark = ++impacts->mark;
  for (int i = 0; i < hits; i++) {
    impacts->marks[impacts->chosen[i]] = mark;
    impacts->candidates[(*candidateCount)++] = impacts->chosen[i];
  }
  for (int i = 0; i < 2 * count; i++) {
    int body = endsOf(&soft->problem, impacts->chosen[i / 2])->index[i % 2];
    for (int at = impacts->firsts[body]; body && at < impacts->firsts[body + 1]; at++) {
      int other = impacts->touching[at];
      if (impacts->marks[other] == mark) {
        continue;
      }
      impacts->marks[other] = mark;
      if (impacts->bounces[other]) {
        impacts->candidates[(*candidateCount)++] = other;
      }
      if ((!impacts->bounces[other] || other >= soft->problem.contactCount) && count < 3 * hits + spareNeighbours) {
        impacts->chosen[count++] = other;
      }
    }
  }
  return count;
}

bool nbResolveImpacts(nbSoft *soft) {
  Impacts *impacts = soft->impacts;
  const int *candidates = impacts->bouncers;
  int candidateCount = impacts->bouncerCount;
  for (int round = 0; round < mostRounds; round++) {
    int hits = 0;
    for (int i = 0; i < candidateCount; i++) {
      if (isHit(soft, candidates[i])) {
        if (!impacts->chosen && !listTouching(soft, impacts)) {
          return false;
        }
        impacts->chosen[hits++] = candidates[i];
      }
    }
    if (hits == 0) {
      break;
    }
    candidates = impacts->candidates;
    candidateCount = 0;
    nbScratch *scratch = nbBorrowScratch(soft->problem.context);
    bool struck = strikeAll(soft, impacts->chosen, widen(soft, impacts, hits, &candidateCount), scratch);
    nbReturnScratch(scratch);
    if (!struck) {
      return false;
    }
  }
  return true;
}
