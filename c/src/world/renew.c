/* Handing last step's forces on to this step's points, whoever found them. */
#include "world/cache.h"

/* A soft stack buckles under its own weight, because each small lean moves the points that carry it. So while the
 * points of a face stay within this share of their arms, they keep the arms that they had. */
static const dReal pinShare = 0.04F;

/* Points this near, as a share of the arm, are matched before any others. */
static const dReal nearShare = 0.25F;

static const dReal sameDirection = 0.9F;

/* How many old manifolds on either side are looked at. It bounds the cost of thousands of contacts on one pair. */
enum { window = 8, frictionClaim = 1 << nbMaxManifoldPoints };

typedef struct Renewal {
  const nbKeptManifold *olds;
  uint8_t *claims;
  int oldCount;
  bool secondMoves;
  uint16_t flags;
} Renewal;

NB_INLINE dReal squaredBetween(const nbVec3 *a, const nbVec3 *b) {
  nbWide apart = nbLoad(a) - nbLoad(b);
  return nbSum3(apart * apart);
}

NB_INLINE dReal armSquared(const Renewal *renewal, const nbContactPoint *point) {
  dReal first = nbLengthSquared(point->arm1);
  return renewal->secondMoves ? nbMin(first, nbLengthSquared(point->arm2)) : first;
}

/* Claims the nearest old point within the limit. In a slide only one of the two arms stays, so the nearer counts. */
static const nbContactPoint *claimPoint(Renewal *renewal, int around, nbVec3 normal, const nbContactPoint *point,
                                        dReal limit) {
  int bestManifold = -1, bestPoint = 0;
  for (int m = nbMaxInt(around - window, 0); m < nbMinInt(around + window, renewal->oldCount); m++) {
    const nbManifold *old = &renewal->olds[m].manifold;
    for (int i = nbDot(old->normal, normal) > sameDirection ? 0 : old->count; i < old->count; i++) {
      dReal squared =
          nbMin(squaredBetween(&old->points[i].arm1, &point->arm1), squaredBetween(&old->points[i].arm2, &point->arm2));
      if (squared < limit && !(renewal->claims[m] >> i & 1)) {
        limit = squared;
        bestManifold = m;
        bestPoint = i;
      }
    }
  }
  if (bestManifold < 0) {
    return NULL;
  }
  renewal->claims[bestManifold] |= (uint8_t)(1 << bestPoint);
  renewal->flags |= nbContactKept;
  return &renewal->olds[bestManifold].manifold.points[bestPoint];
}

static void claimFriction(Renewal *renewal, int around, nbManifold *fresh) {
  const nbManifold *best = NULL;
  int bestAt = 0;
  dReal closest = sameDirection;
  for (int m = nbMaxInt(around - window, 0); m < nbMinInt(around + window, renewal->oldCount); m++) {
    dReal closeness = nbDot(renewal->olds[m].manifold.normal, fresh->normal);
    if (closeness > closest && !(renewal->claims[m] & frictionClaim)) {
      best = &renewal->olds[bestAt = m].manifold;
      closest = closeness;
    }
  }
  fresh->friction = best ? best->friction : nbVec(0, 0, 0);
  fresh->twist = best ? best->twist : 0;
  if (best) {
    renewal->claims[bestAt] |= frictionClaim;
  }
}

static void inherit(Renewal *renewal, nbManifold *fresh, int count) {
  for (int m = 0; m < count; m++) {
    claimFriction(renewal, m, &fresh[m]);
    for (int i = 0; i < fresh[m].count; i++) {
      nbContactPoint *point = &fresh[m].points[i];
      dReal arm = armSquared(renewal, point), pin = pinShare * pinShare * arm;
      const nbContactPoint *old = claimPoint(renewal, m, fresh[m].normal, point, nearShare * nearShare * arm + 1e-30F);
      point->force = old ? old->force : -1;
      if (old && fresh[m].count > 2 && squaredBetween(&old->arm1, &point->arm1) < pin &&
          (!renewal->secondMoves || squaredBetween(&old->arm2, &point->arm2) < pin)) {
        point->arm1 = old->arm1;
        point->arm2 = renewal->secondMoves ? old->arm2 : point->arm2;
        renewal->flags |= nbContactPinned;
      }
    }
  }
  // The load is still there when the narrow phase picks other corners of the same face.
  for (int m = 0; m < count; m++) {
    for (nbContactPoint *point = fresh[m].points; point < fresh[m].points + fresh[m].count; point++) {
      if (point->force < 0) {
        const nbContactPoint *old =
            point->separation <= 0 ? claimPoint(renewal, m, fresh[m].normal, point, NB_INFINITY) : NULL;
        point->force = old ? old->force : 0;
      }
    }
  }
}

/* Most pairs in a pile are one point, now as before. */
static bool renewLonePoint(nbPair *pair, const nbManifold *fresh) {
  nbKeptManifold *kept = nbManifoldsOf(pair);
  if (fresh->count != 1 || kept->manifold.count != 1 || nbDot(kept->manifold.normal, fresh->normal) <= sameDirection) {
    return false;
  }
  nbContactPoint *point = &kept->manifold.points[0];
  kept->manifold.normal = fresh->normal;
  point->arm1 = fresh->points[0].arm1;
  point->arm2 = fresh->points[0].arm2;
  kept->measured[0] = point->separation = fresh->points[0].separation;
  nbClearImpulses(&kept->manifold);
  pair->flags = nbContactKept;
  return true;
}

bool nbRenewPair(nbContext *context, nbPair *pair, nbManifold *fresh, int count, bool secondMoves, uint8_t *claims) {
  if (count == 1 && pair->count == 1 && renewLonePoint(pair, fresh)) {
    return true;
  }
  nbKeptManifold *olds = nbManifoldsOf(pair), *kept = olds;
  int capacity = count + count / 2;
  if (count > nbMaxInt(pair->capacity, 1)) {
    kept = nbAllocate(context, (size_t)capacity * sizeof *kept);
    if (!kept) {
      return false;
    }
  }
  Renewal renewal = {olds, claims, pair->count, secondMoves, 0};
  for (int m = 0; m < pair->count; m++) {
    claims[m] = 0;
  }
  inherit(&renewal, fresh, count);
  if (kept != olds) {
    nbFree(context, pair->more, (size_t)pair->capacity * sizeof *kept);
    pair->more = kept;
    pair->capacity = capacity;
  }
  for (int m = 0; m < count; m++) {
    nbManifold *manifold = &kept[m].manifold;
    manifold->normal = fresh[m].normal;
    manifold->twist = fresh[m].twist;
    manifold->friction = fresh[m].friction;
    manifold->count = fresh[m].count;
    nbClearImpulses(manifold);
    for (int i = 0; i < fresh[m].count; i++) {
      manifold->points[i] = fresh[m].points[i];
      kept[m].measured[i] = fresh[m].points[i].separation;
    }
  }
  pair->count = count;
  pair->flags = renewal.flags;
  return true;
}
