/* One pair's manifolds for this step: from the narrow phase, or recycled from its last answer. */
#include "collision/pass.h"

enum { mostPatches = 12 };

/* As shares of the smaller geom's scale. Points are found across a gap of `restingGap`, so none that is missing can
 * come to touch while the pair moves by less than `recycledTravel`. */
static const dReal restingGap = 2 * nbRestingReach, recycledTravel = 1.5F * nbRestingReach;

void nbStartPair(nbPair *pair, nbGeom *a, nbGeom *b) {
  // The solver wants a dynamic body first.
  bool swap = nbIsDynamic(a->body) != nbIsDynamic(b->body) ? nbIsDynamic(b->body) : b->object.serial < a->object.serial;
  for (int side = 0; side < 2; side++) {
    nbGeom *geom = pair->geoms[side] = side == swap ? a : b;
    dReal offset = geom->flags & nbGeomHasOffset ? nbLength(nbPosition(&geom->extras->offset)) : 0;
    pair->geomIds[side] = geom->object.id;
    pair->bodies[side] = nbReferTo(geom->body);
    pair->motions[side] = geom->body ? &geom->body->motion : NULL;
    pair->radii[side] = geom->body ? geom->size.outer + offset : 0;
  }
  pair->revision = a->revision + b->revision;
  pair->scale = nbPairScale(a, b);
  pair->hasSurface = (a->flags | b->flags) & nbGeomHasSurface;
  pair->flags =
      (nbOnlySenses(a) || nbOnlySenses(b) ? nbContactSensor : 0) | (pair->occurrence ? nbContactDuplicate : 0);
}

/* The small turn from one rotation to another, as a vector, in the first three lanes. */
NB_INLINE nbWide turnSince(nbWide before, nbWide now) {
  nbWide a = nbShuffle(now, now, 1, 2, 3, 0), b = nbShuffle(before, before, 1, 2, 3, 0);
  return 2.0F * (a * before[0] - b * now[0] + nbCross3(b, a));
}

/* While the two have hardly moved since they were measured, only the separations are brought up to date. The idea is
 * Erin Catto's, from Box3D. */
NB_INLINE void recycle(nbPair *pair, nbWide shift, nbWide rotation1, nbWide rotation2) {
  nbWide turn1 = turnSince(pair->rotations[0], rotation1), turn2 = turnSince(pair->rotations[1], rotation2);
  for (nbKeptManifold *kept = nbManifoldsOf(pair), *end = kept + pair->count; kept < end; kept++) {
    nbManifold *manifold = &kept->manifold;
    nbWide normal = nbLoad(&manifold->normal);
    nbWide lever1 = nbCross3(normal, turn1), lever2 = nbCross3(normal, turn2), parted = normal * shift;
    for (int i = 0; i < manifold->count; i++) {
      nbContactPoint *point = &manifold->points[i];
      point->separation =
          kept->measured[i] + nbSum3(parted + lever1 * nbLoad(&point->arm1) - lever2 * nbLoad(&point->arm2));
    }
    nbClearImpulses(manifold);
  }
}

/* Whether a point across more than the resting gap will be reached in this step. A lone point may be a corner that the
 * body passes by, and it must not bounce off thin air. So it counts only if a ball of the pair's scale would hit it. */
NB_INLINE bool mayClose(const nbPatch *patch, const nbContactPoint *point, const nbPair *pair, bool flat, dReal dt) {
  const nbMotion *first = pair->motions[0], *second = pair->motions[1];
  dReal scale = pair->scale;
  nbVec3 slip = nbSlip(pair->motions, point);
  if (point->separation > restingGap * scale - nbDot(slip, patch->normal) * dt) {
    return false;
  }
  nbVec3 none = {0, 0, 0};
  nbVec3 passing = nbSub(nbPointVelocity(first, none), nbPointVelocity(second, none));
  dReal away = 1 + point->separation / scale;
  return flat || patch->count > 1 ||
         away * away * nbLengthSquared(nbCross(passing, patch->normal)) <= nbLengthSquared(passing);
}

static void traceContacts(nbTrace *trace, nbPair *pair, const nbPatch *patches) {
  const nbKeptManifold *kept = nbManifoldsOf(pair);
  int points = 0;
  for (int m = 0; m < pair->count; m++) {
    points += kept[m].manifold.count;
  }
  uint32_t flags = pair->flags & (nbContactRecycled | nbContactDuplicate | nbContactSensor);
  nbTraceAdd(trace, nbTraceCollide, flags, pair->geomIds[0], pair->geomIds[1])[0] = points;
  for (int m = 0; m < pair->count; m++) {
    for (int i = 0; i < kept[m].manifold.count; i++) {
      const nbContactPoint *point = &kept[m].manifold.points[i];
      const nbPatchPoint *found = patches ? &patches[m].points[i] : NULL;
      float *values =
          nbTraceAdd(trace, nbTraceContact, pair->flags | (point->separation > 0 ? nbContactSpeculative : 0),
                     pair->geomIds[0], pair->geomIds[1]);
      nbVecTo(values, found ? found->position : nbAdd(pair->origin, point->arm1));
      nbVecTo(values + 3, kept[m].manifold.normal);
      nbVecTo(values + 6, nbVec(-point->separation, found ? found->side1 : -1, found ? found->side2 : -1));
    }
  }
}

static int findPatches(const nbPair *pair, dReal travel, nbNarrowHint *hint, nbTrace *trace, nbPatch *patches) {
  nbGeom *a = pair->geoms[0], *b = pair->geoms[1];
  dReal margin = restingGap * pair->scale + nbMin(travel, nbSweptTravel * pair->scale);
  nbNarrowQuery query = {.shape1 = &a->shape,
                         .shape2 = &b->shape,
                         .pose1 = a->pose,
                         .pose2 = b->pose,
                         .margin = pair->flags & nbContactSensor ? 0 : margin,
                         .maxPoints = nbMaxManifoldPoints,
                         .hint = hint,
                         .probe = trace ? nbTraceFocusedOn(trace, a->object.id, b->object.id) : NULL};
  return nbCollideForPass(a, b, &query, patches, mostPatches);
}

/* Across a gap each arm ends on its own body, where the touch will be. A sphere's point is known exactly, and the
 * narrow phase puts any other midway. */
NB_INLINE void reachSurfaces(const nbPair *pair, nbVec3 normal, nbVec3 origin2, nbContactPoint *point) {
  const nbGeom *a = pair->geoms[0], *b = pair->geoms[1];
  nbVec3 gap = nbScale(normal, point->separation), on1 = nbAddScaled(nbAdd(point->arm1, pair->origin), gap, 0.5F);
  if (a->shape.type == dSphereClass) {
    on1 = nbAddScaled(nbPosition(a->pose), normal, -a->shape.sphere.radius);
  } else if (b->shape.type == dSphereClass) {
    on1 = nbAddScaled(nbPosition(b->pose), normal, b->shape.sphere.radius + point->separation);
  }
  point->arm1 = nbSub(on1, pair->origin);
  point->arm2 = nbSub(nbSub(on1, gap), origin2);
}

static __attribute__((noinline)) bool measure(const nbStep *step, nbPair *pair, dReal travel, nbTrace *trace) {
  nbPatch patches[mostPatches];
  nbManifold fresh[mostPatches];
  uint8_t claims[mostPatches];
  int count = findPatches(pair, travel, &pair->hint, trace, patches), kept = 0;
  nbVec3 origin2 = nbFrameOf(pair->motions[1]).position;
  bool flat = pair->geoms[1]->shape.type == dPlaneClass;
  for (nbPatch *patch = patches; patch < patches + count; patch++) {
    int points = 0;
    for (int i = 0; i < nbMinInt(patch->count, nbMaxManifoldPoints); i++) {
      nbVec3 position = patch->points[i].position;
      nbContactPoint *point = &fresh[kept].points[points];
      *point = (nbContactPoint){nbSub(position, pair->origin), -patch->points[i].depth, nbSub(position, origin2), 0};
      if (point->separation > 0) {
        reachSurfaces(pair, patch->normal, origin2, point);
      }
      if (trace) {
        patches[kept].points[points] = patch->points[i];
      }
      points += point->separation <= restingGap * pair->scale || mayClose(patch, point, pair, flat, step->dt);
    }
    fresh[kept].normal = patch->normal;
    fresh[kept].count = points;
    kept += points > 0;
  }
  uint16_t persistent = pair->flags & (nbContactSensor | nbContactDuplicate);
  if (kept == 0) {
    pair->count = pair->flags = 0;
  } else if (!nbRenewPair(step->world->object.context, pair, fresh, kept, nbIsDynamic(pair->geoms[1]->body), claims)) {
    return false;
  }
  pair->flags = persistent | (persistent & nbContactSensor ? 0 : pair->flags);
  pair->slack = persistent & nbContactSensor ? 0 : recycledTravel * pair->scale;
  if (trace) {
    traceContacts(trace, pair, patches);
  }
  return true;
}

static __attribute__((noinline)) void traceRecycled(nbTrace *trace, nbPair *pair, dReal travel) {
  if (nbTraceFocusedOn(trace, pair->geomIds[0], pair->geomIds[1])) {
    nbPatch patches[mostPatches];
    nbNarrowHint copy = pair->hint;
    findPatches(pair, travel, &copy, trace, patches);
  }
  traceContacts(trace, pair, NULL);
}

bool nbUpdatePair(const nbStep *step, nbPair *pair, nbTrace *trace, nbTouchCounts *counts) {
  static const nbMotion still = {.quaternion = {1}};
  const nbMotion *first = pair->motions[0] ? pair->motions[0] : &still;
  const nbMotion *second = pair->motions[1] ? pair->motions[1] : &still;
  nbWide offset = nbLoad(first->pose.position) - nbLoad(second->pose.position), shift = offset - pair->offset;
  nbWide rotation1 = nbLoad(first->quaternion), turn1 = rotation1 - pair->rotations[0];
  nbWide rotation2 = nbLoad(second->quaternion), turn2 = rotation2 - pair->rotations[1];
  nbWide passing = nbLoad(first->velocity) - nbLoad(second->velocity);
  // A small turn is twice as long as the change of its quaternion.
  nbWide4 squares = nbTranspose(turn1 * turn1, turn2 * turn2, shift * shift, passing * passing);
  nbWide moves = nbWideSqrt(squares.x + squares.y + squares.z + squares.w) *
                 (nbWide){2 * pair->radii[0], 2 * pair->radii[1], 1, step->dt};
  pair->origin = nbPosition(&first->pose);
  if (nbSum3(moves) + moves[3] < pair->slack) {
    if (pair->count > 0) {
      recycle(pair, shift, rotation1, rotation2);
    }
    pair->flags |= nbContactKept | nbContactRecycled;
    counts->recycled++;
    if (trace) {
      traceRecycled(trace, pair, moves[3]);
    }
    return true;
  }
  counts->narrowTests++;
  pair->offset = offset;
  pair->rotations[0] = rotation1;
  pair->rotations[1] = rotation2;
  pair->slack = 0;
  return measure(step, pair, moves[3], trace);
}
