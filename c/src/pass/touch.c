/* One pair's manifolds for this step: from the narrow phase, or recycled from its last answer. */
#include "pass/pass.h"

enum { mostPatches = 12 };

/* As shares of the smaller geom's scale. Points are found across a gap of `restingGap`, so none that is missing can
 * come to touch while the pair moves by less than `recycledTravel`. */
static const dReal restingGap = 2 * nbRestingReach, recycledTravel = 1.5F * nbRestingReach;

typedef struct Side {
  const nbMotion *motion;
  nbFrame frame;
  dReal radius; /* From the centre of mass to the geom's farthest point. */
} Side;

NB_INLINE Side sideOf(const nbGeom *geom) {
  const nbMotion *motion = geom->body ? &geom->body->motion : NULL;
  dReal offset = geom->flags & nbGeomHasOffset ? nbLength(nbPosition(&geom->extras->offset)) : 0;
  return (Side){motion, nbFrameOf(motion), motion ? geom->size.outer + offset : 0};
}

/* The small turn from one rotation to another, as a vector. */
NB_INLINE nbVec3 turnSince(nbQuat before, nbQuat now) {
  nbQuat turn = nbQuatMul(now, nbConjugate(before));
  return nbScale(nbVec(turn.x, turn.y, turn.z), turn.w < 0 ? -2 : 2);
}

/* While the two have hardly moved since they were measured, only the separations are brought up to date. The idea is
 * Erin Catto's, from Box3D. */
NB_INLINE bool recycle(nbPair *pair, const Side *sides, dReal allowed) {
  nbVec3 shift = nbSub(nbSub(sides[0].frame.position, sides[1].frame.position), pair->offset);
  allowed -= nbLength(shift);
  if (allowed <= 0) {
    return false;
  }
  nbVec3 turn1 = turnSince(pair->rotations[0], sides[0].frame.rotation);
  nbVec3 turn2 = turnSince(pair->rotations[1], sides[1].frame.rotation);
  if (nbLength(turn1) * sides[0].radius + nbLength(turn2) * sides[1].radius >= allowed) {
    return false;
  }
  for (nbKeptManifold *kept = nbManifoldsOf(pair), *end = kept + pair->count; kept < end; kept++) {
    nbManifold *manifold = &kept->manifold;
    nbVec3 lever1 = nbCross(manifold->normal, turn1), lever2 = nbCross(manifold->normal, turn2);
    dReal parted = nbDot(manifold->normal, shift);
    for (int i = 0; i < manifold->count; i++) {
      nbContactPoint *point = &manifold->points[i];
      point->separation = kept->measured[i] + (parted + nbDot(lever1, point->arm1) - nbDot(lever2, point->arm2));
    }
    nbClearImpulses(manifold);
  }
  pair->flags = (pair->flags & nbContactPinned) | nbContactKept | nbContactRecycled;
  return true;
}

/* Whether a point across more than the resting gap will be reached in this step. A lone point may be a corner that the
 * body passes by, and it must not bounce off thin air. So it counts only if a ball of the pair's scale would hit it. */
NB_INLINE bool mayClose(const nbPatch *patch, const nbContactPoint *point, const Side *sides, bool flat, dReal scale,
                        dReal dt) {
  nbVec3 slip = nbSub(nbPointVelocity(sides[0].motion, point->arm1), nbPointVelocity(sides[1].motion, point->arm2));
  if (point->separation > restingGap * scale - nbDot(slip, patch->normal) * dt) {
    return false;
  }
  nbVec3 none = {0, 0, 0};
  nbVec3 passing = nbSub(nbPointVelocity(sides[0].motion, none), nbPointVelocity(sides[1].motion, none));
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

bool nbUpdatePair(const nbStep *step, nbPair *pair, nbTrace *trace, nbTouchCounts *counts) {
  nbGeom *a = pair->geoms[0], *b = pair->geoms[1];
  const Side sides[2] = {sideOf(a), sideOf(b)};
  bool senses = nbOnlySenses(a) || nbOnlySenses(b);
  nbWide passing = (a->body ? nbLoad(a->body->motion.velocity) : nbSplat(0)) -
                   (b->body ? nbLoad(b->body->motion.velocity) : nbSplat(0));
  dReal travel = nbSqrt(nbSum3(passing * passing)) * step->dt, scale = nbPairScale(a, b), gap = restingGap * scale;
  pair->origin = sides[0].frame.position;

  bool recycled = pair->measured && recycle(pair, sides, recycledTravel * scale - travel);
  nbTrace *probe = trace ? nbTraceFocusedOn(trace, a->object.id, b->object.id) : NULL;
  nbPatch patches[mostPatches];
  int count = 0;
  if (!recycled || probe) {
    nbNarrowHint copy = pair->hint;
    nbNarrowQuery query = {.shape1 = &a->shape,
                           .shape2 = &b->shape,
                           .pose1 = a->pose,
                           .pose2 = b->pose,
                           .margin = senses ? 0 : gap + nbMin(travel, nbSweptTravel * scale),
                           .maxPoints = nbMaxManifoldPoints,
                           .hint = recycled ? &copy : &pair->hint,
                           .probe = probe};
    count = nbCollideForPass(a, b, &query, patches, mostPatches);
  }
  if (!recycled) {
    nbManifold fresh[mostPatches];
    uint8_t claims[mostPatches];
    bool flat = a->shape.type == dPlaneClass || b->shape.type == dPlaneClass;
    int kept = 0;
    for (nbPatch *patch = patches; patch < patches + count; patch++) {
      int points = 0;
      for (int i = 0; i < nbMinInt(patch->count, nbMaxManifoldPoints); i++) {
        nbVec3 position = patch->points[i].position;
        nbContactPoint *point = &fresh[kept].points[points];
        *point = (nbContactPoint){nbSub(position, sides[0].frame.position), -patch->points[i].depth,
                                  nbSub(position, sides[1].frame.position), 0};
        if (trace) {
          patches[kept].points[points] = patch->points[i];
        }
        points += point->separation <= gap || mayClose(patch, point, sides, flat, scale, step->dt);
      }
      fresh[kept].normal = patch->normal;
      fresh[kept].count = points;
      kept += points > 0;
    }
    if (kept == 0) {
      pair->count = pair->flags = 0;
    } else if (!nbRenewPair(a->object.context, pair, fresh, kept, nbIsDynamic(b->body), claims)) {
      return false;
    }
    pair->measured = !senses;
    pair->offset = nbSub(sides[0].frame.position, sides[1].frame.position);
    pair->rotations[0] = sides[0].frame.rotation;
    pair->rotations[1] = sides[1].frame.rotation;
  }
  pair->flags = (senses ? nbContactSensor : pair->flags) | (pair->occurrence ? nbContactDuplicate : 0);
  counts->recycled += recycled;
  counts->narrowTests += !recycled;
  if (trace) {
    traceContacts(trace, pair, recycled ? NULL : patches);
  }
  return true;
}
