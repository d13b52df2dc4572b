/* Candidate contact points: where they come from, and how the few that matter are chosen. */
#pragma once

#include "narrow/convex.h"

enum { nbCloudCapacity = 2 * nbMaxFeatureCorners + 4 };

/* In the frame of the test. */
typedef struct nbCloud {
  nbVec3 normal;
  dReal depth; /* Of the deepest point. */
  int count;
  nbPatchPoint points[nbCloudCapacity];
} nbCloud;

static inline void nbStartCloud(nbCloud *cloud, nbVec3 normal) {
  cloud->normal = normal;
  cloud->depth = -NB_INFINITY;
  cloud->count = 0;
}

/* There must be room. */
static inline void nbAddPoint(nbCloud *cloud, nbVec3 position, dReal depth) {
  cloud->points[cloud->count++] = (nbPatchPoint){position, depth, -1, -1};
  cloud->depth = nbMax(cloud->depth, depth);
}

/* Starts the cloud afresh with the points where the two shapes' features face each other along `normal`. Points up to
 * `slack` beside a face count as on it. */
void nbClipShapes(const nbConvexPair *pair, nbVec3 normal, dReal slack, nbCloud *cloud);

/* Turns a gap within the margin into at least one point, and into the whole patch where a line or a face touches. */
void nbSpreadGap(const nbConvexPair *pair, const nbGap *gap, nbCloud *cloud);

/* Moves the deepest point and those that span the most to the front, and returns how many of them there are. Points
 * that add next to nothing to the span of a shape of this size are not counted. */
int nbChoosePoints(nbPatchPoint *points, int count, nbVec3 normal, int most, dReal size);

/* Writes the chosen points to a patch in the world. Returns 0 for an empty cloud, and otherwise 1. */
int nbFinishPatch(const nbNarrowQuery *query, const nbPose *frame, nbCloud *cloud, dReal size, nbPatch *patch);

/* The contacts of a surface made of triangles, gathered into one cloud for each normal. */
enum { nbMaxClouds = 12 };

typedef struct nbCloudSet {
  dReal size;
  int most; /* Points for each patch. */
  int count;
  nbCloud clouds[nbMaxClouds];
  dReal proofs[nbMaxClouds]; /* The greatest of each cloud's. */
} nbCloudSet;

static inline void nbStartCloudSet(nbCloudSet *set, dReal size, int most) {
  set->size = size;
  set->most = most;
  set->count = 0;
}

/* The proof of a cloud whose normal is beyond doubt. */
#define NB_CERTAIN NB_INFINITY

/* `side1` and `side2` are the triangles that the points come from, or -1. Near a sharp edge a triangle may offer a
 * normal that is not its least way out, in case no neighbour has a better one. Its `proof` is then the depth of that
 * least way, and the cloud is dropped in the end if a certain one accounts for so much. */
void nbMergeCloud(nbCloudSet *set, const nbCloud *cloud, dReal proof, int side1, int side2);

/* Writes the deepest patches first. */
int nbFinishPatches(const nbNarrowQuery *query, const nbPose *frame, nbCloudSet *set, nbPatch *patches, int capacity);
