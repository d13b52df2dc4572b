/* Choosing the points of a patch, and merging the points of many triangles. */
#include "narrow/cloud.h"

#include "narrow/probe.h"

/* A point seen along the normal. */
typedef struct Spot {
  dReal u, v;
} Spot;

typedef struct Choice {
  nbPatchPoint *points;
  Spot spots[nbCloudCapacity];
  int count, chosen;
  Spot outline[nbMaxPatchPoints]; /* Of the chosen points, counter-clockwise. */
  dReal fade; /* Per metre. A point that is much shallower than the deepest bears no load yet, so it counts for less. */
} Choice;

static inline dReal weightOf(const Choice *choice, int i) {
  return 1 / (1 + choice->fade * nbMax(choice->points[0].depth - choice->points[i].depth, 0));
}

/* Puts the point into the outline after its corner `edge`. */
static void choose(Choice *choice, int index, int edge) {
  nbPatchPoint point = choice->points[index];
  Spot spot = choice->spots[index];
  choice->points[index] = choice->points[choice->chosen];
  choice->spots[index] = choice->spots[choice->chosen];
  choice->points[choice->chosen] = point;
  for (int i = choice->chosen++; i > edge + 1; i--) {
    choice->outline[i] = choice->outline[i - 1];
  }
  choice->outline[edge + 1] = spot;
}

/* A slight slope breaks ties in depth, so that a level patch starts at a corner, and at the same one in every step. */
static void chooseDeepest(Choice *choice, nbVec3 normal) {
  nbVec3 u = nbTangent(normal), v = nbCross(normal, u);
  int best = 0;
  dReal bestScore = -NB_INFINITY;
  for (int i = 0; i < choice->count; i++) {
    nbVec3 offset = nbSub(choice->points[i].position, choice->points[0].position);
    Spot spot = choice->spots[i] = (Spot){nbDot(offset, u), nbDot(offset, v)};
    dReal score = choice->points[i].depth + 9e-5F * spot.u + 4e-5F * spot.v;
    best = score > bestScore ? i : best;
    bestScore = nbMax(bestScore, score);
  }
  choose(choice, best, -1);
}

static inline dReal squaredFromFirst(const Choice *choice, int i) {
  dReal u = choice->spots[i].u - choice->outline[0].u, v = choice->spots[i].v - choice->outline[0].v;
  return u * u + v * v;
}

/* Returns the distance of the farthest point, or 0 if all are within `resolution`. */
static dReal chooseFarthest(Choice *choice, dReal resolution) {
  dReal greatest = 0, bestScore = 0;
  for (int i = 1; i < choice->count; i++) {
    greatest = nbMax(greatest, squaredFromFirst(choice, i));
  }
  if (!(greatest > resolution * resolution)) {
    return 0;
  }
  dReal span = nbSqrt(greatest);
  choice->fade = 300 / span;
  int best = 1;
  for (int i = 1; i < choice->count; i++) {
    dReal score = squaredFromFirst(choice, i) * weightOf(choice, i);
    best = score > bestScore ? i : best;
    bestScore = nbMax(bestScore, score);
  }
  choose(choice, best, 0);
  return span;
}

/* Adds the point that enlarges the outline most, if by more than `least`. Areas are doubled. */
static bool chooseWidest(Choice *choice, dReal least) {
  int best = -1, bestEdge = 0;
  dReal bestScore = 0;
  for (int i = choice->chosen; i < choice->count; i++) {
    dReal gain = -NB_INFINITY;
    int gainEdge = 0;
    for (int edge = 0; edge < choice->chosen; edge++) {
      Spot from = choice->outline[edge], to = choice->outline[edge + 1 < choice->chosen ? edge + 1 : 0],
           at = choice->spots[i];
      dReal area = (at.u - from.u) * (to.v - from.v) - (at.v - from.v) * (to.u - from.u);
      gainEdge = area > gain ? edge : gainEdge;
      gain = nbMax(gain, area);
    }
    if (choice->chosen == 2) { // The deepest point may be in the middle of a line, whose other end has no area.
      Spot first = choice->outline[0], second = choice->outline[1], at = choice->spots[i];
      gain = nbMax(gain, 0.2F * ((at.u - first.u) * (first.u - second.u) + (at.v - first.v) * (first.v - second.v)));
    }
    dReal score = gain * weightOf(choice, i);
    if (gain > least && score > bestScore) {
      best = i;
      bestEdge = gainEdge;
      bestScore = score;
    }
  }
  if (best >= 0) {
    choose(choice, best, bestEdge);
  }
  return best >= 0;
}

int nbChoosePoints(nbPatchPoint *points, int count, nbVec3 normal, int most, dReal size) {
  if (count < 2) {
    return count;
  }
  Choice choice;
  choice.points = points;
  choice.count = count;
  choice.chosen = 0;
  choice.fade = 0;
  chooseDeepest(&choice, normal);
  dReal resolution = 0.01F * size, span = most > 1 ? chooseFarthest(&choice, resolution) : 0;
  most = nbMinInt(nbMinInt(most, count), nbMaxPatchPoints);
  while (span > 0 && choice.chosen < most && chooseWidest(&choice, span * resolution)) {
  }
  return choice.chosen;
}

int nbFinishPatch(const nbNarrowQuery *query, const nbPose *frame, nbCloud *cloud, dReal size, nbPatch *patch) {
  patch->count = nbChoosePoints(cloud->points, cloud->count, cloud->normal, query->maxPoints, size);
  patch->normal = nbVectorToWorld(frame, cloud->normal);
  for (int i = 0; i < patch->count; i++) {
    patch->points[i] = cloud->points[i];
    patch->points[i].position = nbPointToWorld(frame, cloud->points[i].position);
  }
  for (int i = 0; query->probe && i < cloud->count; i++) {
    nbProbePoint(query->probe, frame, &cloud->points[i], i < patch->count);
  }
  return patch->count > 0;
}

/* The cloud of the set that takes these points, or NULL if the set is full of deeper ones. */
static nbCloud *homeFor(nbCloudSet *set, const nbCloud *cloud) {
  dReal bestCosine = 0.9995F; // 1.8 degrees.
  nbCloud *home = NULL, *shallowest = set->clouds;
  for (nbCloud *other = set->clouds; other < set->clouds + set->count; other++) {
    dReal cosine = nbDot(other->normal, cloud->normal);
    if (cosine > bestCosine) {
      bestCosine = cosine;
      home = other;
    }
    shallowest = other->depth < shallowest->depth ? other : shallowest;
  }
  if (!home && (set->count < nbMaxClouds || shallowest->depth < cloud->depth)) {
    home = set->count < nbMaxClouds ? &set->clouds[set->count++] : shallowest;
    nbStartCloud(home, cloud->normal);
    set->proofs[home - set->clouds] = -NB_INFINITY;
  }
  return home;
}

void nbMergeCloud(nbCloudSet *set, const nbCloud *cloud, dReal proof, int side1, int side2) {
  nbCloud *home = cloud->count > 0 ? homeFor(set, cloud) : NULL;
  if (!home) {
    return;
  }
  set->proofs[home - set->clouds] = nbMax(set->proofs[home - set->clouds], proof);
  if (cloud->depth > home->depth) {
    home->normal = cloud->normal;
    home->depth = cloud->depth;
  } else if (set->most == 1) {
    return;
  }
  home->count = set->most == 1 ? 0 : home->count;
  for (int i = 0; i < cloud->count; i++) {
    if (home->count == nbCloudCapacity) {
      home->count = nbChoosePoints(home->points, home->count, home->normal, nbMaxPatchPoints, set->size);
    }
    home->points[home->count++] = (nbPatchPoint){cloud->points[i].position, cloud->points[i].depth, side1, side2};
  }
}

/* With no certain cloud in touch, the shallowest of the doubtful ones is the best guess at the way out. */
static void dropDoubtful(nbCloudSet *set) {
  dReal certain = -NB_INFINITY, shallowest = NB_INFINITY;
  for (int i = 0; i < set->count; i++) {
    if (set->proofs[i] == NB_CERTAIN) {
      certain = nbMax(certain, set->clouds[i].depth);
    } else if (set->clouds[i].depth >= 0) {
      shallowest = nbMin(shallowest, set->clouds[i].depth);
    }
  }
  for (int i = 0; i < set->count; i++) {
    bool explained = certain >= nbMin(set->proofs[i], set->proofs[i] / 2);
    if (set->proofs[i] < NB_CERTAIN && (explained || set->clouds[i].depth > 2 * shallowest + 1e-3F * set->size)) {
      set->clouds[i].count = 0;
    }
  }
}

int nbFinishPatches(const nbNarrowQuery *query, const nbPose *frame, nbCloudSet *set, nbPatch *patches, int capacity) {
  dropDoubtful(set);
  int count = 0;
  for (; count < nbMinInt(capacity, set->count); count++) {
    nbCloud *deepest = NULL;
    for (nbCloud *cloud = set->clouds; cloud < set->clouds + set->count; cloud++) {
      deepest = cloud->count > 0 && (!deepest || cloud->depth > deepest->depth) ? cloud : deepest;
    }
    if (!deepest) {
      break;
    }
    nbFinishPatch(query, frame, deepest, set->size, &patches[count]);
    deepest->count = 0;
  }
  return count;
}
