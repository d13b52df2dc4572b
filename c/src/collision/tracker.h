/* Collision within a step, for one island: its contacts are measured again after each sub-step, and each sub-step is
 * swept before it is taken. */
#pragma once

#include "collision/pass.h"

typedef struct nbTrackedGeom {
  nbBounds searched; /* Its neighbours are known as long as it stays in here. */
  nbGeom *geom;
} nbTrackedGeom;

typedef nbArray(nbPair *) nbTrackedPairs;

typedef struct nbTracker {
  nbCollision *pass;
  int island;
  nbProblem *problem; /* The island's. The tracker replaces its contacts. */
  uint32_t number;
  nbArray(nbTrackedGeom) geoms;
  nbTrackedPairs pairs;   /* With the static world, a kinematic body, or another of the island's. */
  nbTrackedPairs outside; /* With a dynamic body of another island, or of none. */
  nbTrackedPairs sensing;
  nbGeomList neighbours;

  nbArray(nbContact) contacts;
  nbArray(nbContactSource) sources;
  int fixedCount; /* The first contacts, which cannot be measured again. */

  nbArray(nbBody *) met; /* The outside bodies that the last sweep ran into. */
  nbTouchCounts counts;
  int work;
} nbTracker;

/* The problem's contacts must be the island's, in their order. Functions return false when out of memory. */
bool nbStartTracker(nbTracker *tracker, nbCollision *pass, int island, nbProblem *problem);

/* Measures the pairs, and makes their manifolds the problem's contacts. */
bool nbTrackContacts(nbTracker *tracker, const nbOutlook *outlook);

/* `paths` are by the problem's bodies, and start from each one's present position as zero. */

/* Finds the geoms that the bodies may meet on their way. */
bool nbSearchAlong(nbTracker *tracker, const nbTrajectory *paths, dReal duration);

/* Cuts `*duration` to the first meeting that the contacts do not provide for. */
void nbSweepAlong(nbTracker *tracker, const nbTrajectory *paths, dReal *duration);

/* Lists in `met` the outside bodies that are in the way. */
bool nbFindOutsiders(nbTracker *tracker, const nbTrajectory *paths, dReal duration);

/* Notes the sensors that the bodies pass through. */
bool nbSenseAlong(nbTracker *tracker, const nbTrajectory *paths, dReal duration);

/* Forgets what has passed in an attempt at the island that is to be made again. */
void nbForgetPassingContacts(nbCollision *pass, int island);
