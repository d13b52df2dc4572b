/* The distance between two convex shapes, by the method of Gilbert, Johnson and Keerthi. */
#include "narrow/probe.h"
#include "narrow/simplex.h"

enum { maxRounds = 48 };

/* The point of a simplex that is nearest to the origin, and the corners that it lies between. */
typedef struct Nearest {
  nbPrecise point;
  int count, corners[3];
  double weights[3];
} Nearest;

static inline Nearest atCorner(const nbSimplex *simplex, int i) {
  return (Nearest){simplex->corners[i].at, 1, {i}, {1}};
}

static inline Nearest onEdge(const nbSimplex *simplex, int i, int k) {
  nbPrecise start = simplex->corners[i].at, edge = nbPreciseSub(simplex->corners[k].at, start);
  double along = -nbPreciseDot(start, edge), squared = nbPreciseDot(edge, edge);
  if (along <= 0 || along >= squared) {
    return atCorner(simplex, along <= 0 ? i : k);
  }
  double share = along / squared;
  return (Nearest){nbPreciseAdd(start, nbPreciseScale(edge, share)), 2, {i, k}, {1 - share, share}};
}

static inline Nearest nearer(Nearest a, Nearest b) {
  return nbPreciseDot(b.point, b.point) < nbPreciseDot(a.point, a.point) ? b : a;
}

/* `newest` was found beyond the other two, so the answer is never on the edge between them. */
static inline Nearest onTriangle(const nbSimplex *simplex, int newest, int i, int k) {
  nbPrecise a = simplex->corners[newest].at;
  nbPrecise ab = nbPreciseSub(simplex->corners[i].at, a), ac = nbPreciseSub(simplex->corners[k].at, a);
  nbPrecise normal = nbPreciseCross(ab, ac), across = nbPreciseCross(normal, a);
  double area = nbPreciseDot(normal, normal), atB = -nbPreciseDot(across, ac), atC = nbPreciseDot(across, ab);
  if (atB > 0 && atC > 0 && atB + atC < area) {
    double scale = 1 / area;
    return (Nearest){nbPreciseScale(normal, nbPreciseDot(normal, a) * scale),
                     3,
                     {newest, i, k},
                     {1 - (atB + atC) * scale, atB * scale, atC * scale}};
  }
  return nearer(onEdge(simplex, newest, i), onEdge(simplex, newest, k));
}

/* A count of 0 means that the origin is inside. */
static Nearest onTetrahedron(const nbSimplex *simplex) {
  nbPrecise apex = simplex->corners[3].at, edges[3], normals[3];
  for (int i = 0; i < 3; i++) {
    edges[i] = nbPreciseSub(simplex->corners[i].at, apex);
  }
  for (int i = 0; i < 3; i++) {
    normals[i] = nbPreciseCross(edges[i], edges[(i + 1) % 3]);
  }
  double volume = nbPreciseDot(normals[0], edges[2]);
  Nearest best = {0};
  for (int i = 0; i < 3; i++) {
    if (nbPreciseDot(normals[i], apex) * volume >= 0) { // With no volume, every face is tried.
      Nearest onFace = onTriangle(simplex, 3, i, (i + 1) % 3);
      best = best.count == 0 ? onFace : nearer(best, onFace);
    }
  }
  return best;
}

static Nearest findNearest(const nbSimplex *simplex) {
  if (simplex->count == 2) {
    return onEdge(simplex, 1, 0);
  }
  return simplex->count == 3 ? onTriangle(simplex, 2, 0, 1) : onTetrahedron(simplex);
}

static void shrink(nbSimplex *simplex, const Nearest *nearest) {
  nbSimplexCorner kept[3];
  for (int i = 0; i < nearest->count; i++) {
    kept[i] = simplex->corners[nearest->corners[i]];
  }
  for (int i = 0; i < nearest->count; i++) {
    simplex->corners[i] = kept[i];
    simplex->weights[i] = nearest->weights[i];
  }
  simplex->count = nearest->count;
}

static void report(const nbConvexPair *pair, const nbSimplex *simplex) {
  nbVec3 corners[4];
  for (int i = 0; i < simplex->count; i++) {
    corners[i] = nbRounded(simplex->corners[i].at);
  }
  nbProbeSimplex(pair->probe, pair->frame, corners, simplex->count);
}

NB_INLINE nbSimplexCorner supportAlong(const nbConvexPair *pair, nbVec3 direction) {
  if (nbHasCorners(pair)) {
    return nbDifferenceCorner(pair, nbFarthestCorner(pair->a, direction),
                              nbFarthestCorner(pair->b, nbNegate(direction)));
  }
  nbVec3 onA = nbCoreSupport(pair->a, direction);
  return (nbSimplexCorner){nbDifference(onA, nbCoreSupport(pair->b, nbNegate(direction))), onA, 0};
}

nbSimplexCorner nbDifferenceSupport(const nbConvexPair *pair, nbPrecise direction) {
  return supportAlong(pair, nbRounded(direction));
}

/* `nearest` is the nearest point of the simplex. The cores are known to be `lower` apart along `bestNormal`. */
static nbGap descend(const nbConvexPair *pair, nbSimplex *simplex, nbPrecise nearest, nbPrecise bestNormal,
                     double lower) {
  double tolerance = NB_GAP_TOLERANCE * pair->size, reach = pair->margin + pair->a->radius + pair->b->radius;
  double upper = nbPreciseLength(nearest);
  for (int round = 0; round < maxRounds && lower <= reach && upper > 0.01 * tolerance; round++) {
    nbPrecise normal = nbPreciseScale(nearest, 1 / upper);
    nbSimplexCorner corner = supportAlong(pair, nbNegate(nbRounded(nearest)));
    double along = nbPreciseDot(normal, corner.at);
    if (along > lower || upper - along <= tolerance) {
      lower = along;
      bestNormal = normal;
    }
    if (upper - along <= tolerance || lower > reach) {
      return nbGapAtSimplex(pair, simplex, bestNormal, lower);
    }
    simplex->corners[simplex->count++] = corner;
    if (pair->probe) {
      report(pair, simplex);
    }
    Nearest found = findNearest(simplex);
    if (found.count == 0) {
      return nbExpandSimplex(pair, simplex);
    }
    double distance = nbPreciseLength(found.point);
    if (!(distance < upper)) { // Rounding has ended the progress.
      simplex->count--;
      break;
    }
    shrink(simplex, &found);
    nearest = found.point;
    upper = distance;
  }
  return lower > 0 ? nbGapAtSimplex(pair, simplex, bestNormal, lower) : nbExpandSimplex(pair, simplex);
}

/* A hint's last word is 0 for nothing, or counts the corners in the others. With a cylinder they hold a normal. */
static nbPrecise recall(const nbConvexPair *pair, const nbNarrowHint *hint, nbSimplex *simplex) {
  simplex->count = nbMinInt((int)hint->words[3], 3);
  for (int i = 0; i < simplex->count; i++) {
    simplex->corners[i] = nbDifferenceCorner(pair, (int)(hint->words[i] & 0xffff), (int)(hint->words[i] >> 16));
  }
  if (pair->probe) {
    report(pair, simplex);
  }
  Nearest found = simplex->count == 1 ? atCorner(simplex, 0) : findNearest(simplex);
  found = simplex->count == 3 && found.count < 3 ? nearer(found, onEdge(simplex, 0, 1)) : found;
  shrink(simplex, &found);
  return found.point;
}

static void remember(const nbConvexPair *pair, const nbSimplex *simplex, nbVec3 normal, nbNarrowHint *hint) {
  memcpy(hint->words, &normal, sizeof normal);
  hint->words[3] = (uint32_t)nbMinInt(simplex->count, 3);
  for (uint32_t i = 0; nbHasCorners(pair) && i < hint->words[3]; i++) {
    hint->words[i] = simplex->corners[i].numbers;
  }
}

nbGap nbFindGap(const nbConvexPair *pair, nbVec3 guess, nbNarrowHint *hint) {
  bool hinted = hint && hint->words[3] > 0;
  if (hinted && !nbHasCorners(pair)) {
    memcpy(&guess, hint->words, sizeof guess);
    if (pair->probe) {
      nbProbeAxis(pair->probe, pair->frame, nbAxisCached, guess, nbSeparation(pair, guess), nbSupport(pair->b, guess));
    }
  }
  nbSimplex simplex;
  nbPrecise nearest, normal = {0, 0, 1};
  double lower = -NB_INFINITY;
  if (hinted && nbHasCorners(pair)) {
    nearest = recall(pair, hint, &simplex);
  } else {
    normal = nbPreciseFrom(nbNormalizeOr(guess, nbVec(0, 0, 1)));
    simplex.corners[0] = nbDifferenceSupport(pair, nbPreciseScale(normal, -1));
    simplex.weights[0] = 1;
    simplex.count = 1;
    nearest = simplex.corners[0].at;
    lower = nbPreciseDot(normal, nearest);
  }
  nbGap gap = descend(pair, &simplex, nearest, normal, lower);
  if (hint) {
    remember(pair, &simplex, gap.normal, hint);
  }
  return gap;
}
