/* The last guard against passing through a solid, for bodies whose way nobody could afford to follow.
 *
 * Each is swept along the straight way from where it was to where the solver has put it. If that leads deep into
 * another solid, the body is put back to where it met that solid, and the next step's contact does the rest. It loses
 * time by this, but it gains no energy. */
#include "collision/pass.h"

#include "solver/flight.h"

/* Shares of the pair's scale: the overlap at which a body is put back, and that at which it is worth solving again. The
 * straight way cuts corners, so a lesser one proves nothing. */
static const dReal deepOverlap = 0.5F, doubtfulOverlap = 0.25F;

/* A body that is carried along by a moving solid may be carried into another. In the last round only still ones count.
 */
enum { rounds = 3 };

typedef struct Guard {
  nbCollision *pass;
  dReal time, duration, overlap;
  const nbSavedMotion **starts; /* By awake index, for the bodies whose moves began at `time`. */
  nbGeomList neighbours;
  nbTouchCounts *counts;
} Guard;

typedef struct Meeting {
  nbGeom *geoms[2]; /* NULL if there is none. */
  dReal time;
} Meeting;

static nbTrajectory pathOf(const Guard *guard, const nbBody *body, nbVec3 origin) {
  const nbSavedMotion *start = guard->starts && body && nbIsAwake(body) ? guard->starts[body->awakeIndex] : NULL;
  return start ? nbChordFrom(start, body, origin, guard->duration)
               : nbKnownPath(guard->pass->step, body, origin, guard->time);
}

static bool isStill(const nbTrajectory *path) {
  return nbIsZero(path->velocity) && nbIsZero(path->spin) && nbIsZero(path->acceleration);
}

static void sweepAgainst(const Guard *guard, nbGeom *geom, const nbMovingShape *moving, nbGeom *other, nbVec3 origin,
                         bool stillOnly, Meeting *first) {
  nbTrajectory path = pathOf(guard, other->body, origin);
  nbMovingShape obstacle = nbMovingGeom(other, origin, &path);
  dReal scale = nbPairScale(geom, other);
  if ((stillOnly && !isStill(&path)) || !(nbRelativeTravel(moving, &obstacle, first->time) > guard->overlap * scale)) {
    return;
  }
  nbSweepQuery query = {moving, &obstacle, first->time, nbNearGap * scale, guard->overlap * scale, .mayTouch = true};
  nbSweepResult deep = nbSweepForPass(geom, other, &query);
  guard->counts->sweeps++;
  guard->counts->sweepTests += deep.tests;
  if (deep.meets) {
    query = (nbSweepQuery){moving, &obstacle, deep.time, query.gap, 2 * query.gap, .mayTouch = false};
    *first = (Meeting){{geom, other}, deep.time > 0 ? nbSweepForPass(geom, other, &query).time : 0};
  }
}

static nbBounds sweptBoundsOf(const Guard *guard, const nbGeom *geom, nbVec3 origin, nbMovingShape *moving) {
  nbTrajectory path = pathOf(guard, geom->body, origin);
  *moving = nbMovingGeom(geom, origin, &path);
  return nbSweptBounds(moving, origin, guard->duration);
}

static bool findFirstMeeting(Guard *guard, const nbBody *body, nbVec3 origin, bool stillOnly, Meeting *first) {
  *first = (Meeting){{NULL, NULL}, guard->duration};
  for (nbGeom *geom = body->geoms; geom; geom = geom->nextOnBody) {
    nbMovingShape moving;
    if (nbOnlySenses(geom)) {
      continue;
    }
    if (!nbFindNeighbours(guard->pass, geom, sweptBoundsOf(guard, geom, origin, &moving), &guard->neighbours)) {
      return false;
    }
    for (int i = 0; i < guard->neighbours.count && first->time > 0; i++) {
      nbGeom *other = guard->neighbours.items[i];
      if (!nbOnlySenses(other) && !nbHasUserCollider(geom, other)) {
        sweepAgainst(guard, geom, &moving, other, origin, stillOnly, first);
      }
    }
  }
  return true;
}

/* Leaves the body where it stood to the other as they met. Returns whether the other has carried it on from there. */
static bool takeBack(const Guard *guard, nbBody *body, nbVec3 origin, const Meeting *meeting) {
  nbMotion *motion = &body->motion;
  nbTrajectory own = pathOf(guard, body, origin), other = pathOf(guard, meeting->geoms[1]->body, origin);
  nbFrame end = nbFrameFrom(motion, origin);
  nbVec3 position = nbPositionAlong(&own, meeting->time), arm = nbSub(position, nbPositionAlong(&other, meeting->time));
  nbQuat carried =
      nbQuatMul(nbRotationAlong(&other, guard->duration), nbConjugate(nbRotationAlong(&other, meeting->time)));
  if (meeting->geoms[1]->body &&
      nbGeomSwingSpeed(meeting->geoms[1], other.spin) < 0.5F * nbLength(other.spin) * meeting->geoms[1]->size.outer) {
    carried = (nbQuat){1, 0, 0, 0}; // A ball or a wheel takes nothing round with it.
  }
  position = isStill(&other) ? position : nbAdd(nbPositionAlong(&other, guard->duration), nbRotate(carried, arm));
  nbQuat rotation = nbQuatMul(carried, nbRotationAlong(&own, meeting->time));
  nbVec3 back = nbSub(position, end.position);
  if (guard->pass->step->trace) {
    float *values = nbTraceAdd(guard->pass->step->trace, nbTraceSweep, 0, meeting->geoms[0]->object.id,
                               meeting->geoms[1]->object.id);
    nbVecTo(values, nbAdd(origin, own.position));
    nbVecTo(values + 3, nbAdd(origin, end.position));
    values[6] = meeting->time / guard->duration;
  }
  // It must not keep the speed of a fall that it has not made, or each bounce would rise higher than the last.
  nbVec3 velocity = nbVelocityOf(motion);
  dReal unearned = -2 * nbDot(nbAcceleration(motion, body->world->solver.gravity), back),
        squared = nbLengthSquared(velocity);
  if (unearned > 0 && squared > 0) {
    nbVecTo(motion->velocity, nbScale(velocity, nbSqrt(nbMax(1 - unearned / squared, 0))));
  }
  nbDisplaceBy(motion, back, nbQuatMul(rotation, nbConjugate(end.rotation)));
  return !isStill(&other);
}

static bool noteStrays(Guard *guard, const nbUncheckedMove *moves, int count) {
  bool noted = true;
  for (const nbUncheckedMove *move = moves; move < moves + count; move++) {
    for (nbGeom *geom = move->body->geoms; geom && noted; geom = geom->nextOnBody) {
      nbMovingShape moving;
      noted = nbNoteStray(guard->pass, geom, sweptBoundsOf(guard, geom, nbPosition(&move->start->pose), &moving));
    }
  }
  return noted;
}

bool nbFindTunnelling(nbCollision *pass, const nbUncheckedMove *moves, int count, bool *found, nbTouchCounts *counts) {
  Guard guard = {.pass = pass, .duration = pass->step->dt, .overlap = doubtfulOverlap, .counts = counts};
  bool looked = noteStrays(&guard, moves, count);
  *found = false;
  for (const nbUncheckedMove *move = moves; looked && !*found && move < moves + count; move++) {
    Meeting meeting;
    looked = findFirstMeeting(&guard, move->body, nbPosition(&move->start->pose), false, &meeting);
    *found = meeting.geoms[0] != NULL;
  }
  return looked;
}

bool nbStopTunnelling(nbCollision *pass, const nbUncheckedMove *moves, int count, dReal time, nbTouchCounts *counts) {
  const nbStep *step = pass->step;
  Guard guard = {.pass = pass, .time = time, .duration = step->dt - time, .overlap = deepOverlap, .counts = counts};
  if (time > 0 && count > 0) {
    guard.starts = nbZeroedScratchArray(step->scratch, const nbSavedMotion *, step->world->awake.count);
    for (int i = 0; guard.starts && i < count; i++) {
      guard.starts[moves[i].body->awakeIndex] = moves[i].start;
    }
  }
  if (nbScratchFailed(step->scratch) || !noteStrays(&guard, moves, count)) {
    return false;
  }
  for (const nbUncheckedMove *move = moves; move < moves + count; move++) {
    nbVec3 origin = nbPosition(&move->start->pose);
    bool goesOn = true;
    for (int round = 0; round < rounds && goesOn; round++) {
      Meeting meeting;
      if (!findFirstMeeting(&guard, move->body, origin, round == rounds - 1, &meeting)) {
        return false;
      }
      goesOn = meeting.geoms[0] && takeBack(&guard, move->body, origin, &meeting);
    }
  }
  return true;
}
