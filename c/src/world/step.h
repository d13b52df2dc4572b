/* One step in progress. Its arrays are in scratch. */
#pragma once

#include "joint/joint.h"
#include "world/cache.h"

#include <stddef.h>

/* Where a contact came from, for the reports. */
typedef struct nbContactSource {
  nbPair *pair;
  nbContactJoint **joints; /* One for each point; NULL on the built-in pass. */
} nbContactSource;

typedef struct nbFastBody {
  nbBody *body;
  nbFrame start;
  nbVec3 acceleration;
  dReal fraction; /* Of its way that it may go. */
} nbFastBody;

typedef struct nbIsland {
  int bodies, contacts, joints;
  dReal massRatio;          /* The worst of a heavy body on a light one. */
  dReal lightest, heaviest; /* Of its jointed bodies. */
  dReal bottom, top;        /* Of its bodies' centres, against gravity. */
  dReal layer;              /* The sum over its contacts of the height from centre to centre. */
  int stacked;              /* The contacts in that sum. */
  bool restless;
  nbBody *ring;
} nbIsland;

typedef struct nbStep {
  nbWorld *world;
  nbScratch *scratch;
  nbTrace *trace;
  dReal dt;
  bool exact, builtIn;
  bool stale; /* Some contacts may be asleep, or have been numbered before their bodies woke. */
  bool reportsContacts;
  bool maySleep;  /* Some awake body has sleep turned on. */
  bool needsCare; /* Some body has a callback, or has failed. */
  double clock;   /* When the last phase ended. */

  /* Until they are packed into problems, their ends are numbered by nbNumberEnds. */
  nbContact *contacts;
  nbContactSource *sources;
  nbJointLink *joints;
  int contactCount, contactCapacity, jointCount;
  nbVec3 *before; /* With the trace on: nbMaxManifoldPoints relative velocities for each contact. */

  /* By awake index. */
  int *islandOf; /* -1 for a body with no constraint. Without `islands`, any other is 0. */
  nbIsland *islands;
  int islandCount;

  nbFastBody *fast;
  int fastCount;
} nbStep;

static inline nbBody *nbBodyOf(const nbMotion *motion) {
  return motion ? (nbBody *)((char *)motion - offsetof(nbBody, motion)) : NULL;
}

static inline nbEnds nbEndsOf(const nbBody *first, const nbBody *second) {
  return (nbEnds){.motion = {first ? &first->motion : NULL, second ? &second->motion : NULL}};
}

/* Numbers each dynamic end by its awake index plus one. Returns false if there is none, or one of them sleeps. */
NB_INLINE bool nbNumberEnds(nbEnds *ends) {
  bool awake = true;
  for (int side = 0; side < 2; side++) {
    const nbBody *body = nbBodyOf(ends->motion[side]);
    ends->index[side] = nbIsDynamic(body) ? body->awakeIndex + 1 : 0;
    awake &= !nbIsDynamic(body) || nbIsAwake(body);
  }
  return awake && (ends->index[0] || ends->index[1]);
}

/* Refuses a call made from one of the world's own step's callbacks. */
bool nbCheckNotStepping(const char *function, const nbWorld *world);

/* ---- step.c. Any phase that returns false has run out of memory, and has moved no body. ---- */

/* Returns false if there is nothing to do, and then `*result` is what the public function returns. */
bool nbBeginStep(const char *function, nbStep *step, nbWorld *world, dReal dt, int *result);

/* Makes room for `more` contacts. */
bool nbReserveContacts(nbStep *step, int more);

/* Solves the contacts so far together with the world's joints, and moves the bodies. */
bool nbSolveStep(nbStep *step);

/* Puts still islands to sleep, or reports lack of memory if the step is not `solved`. Returns `solved`. */
int nbEndStep(const char *function, nbStep *step, bool solved);

/* Adds the time since the last phase ended to `time`. */
void nbEndPhase(nbStep *step, float *time);

/* ---- contact_joints.c ---- */

bool nbGatherContactJoints(nbStep *step);

/* ---- islands.c ---- */

/* Wakes whatever joints, and the step's contacts so far, tie to a restless body. */
bool nbSpreadWaking(nbStep *step);
bool nbFindIslands(nbStep *step, bool needed);

/* How many times the usual sub-steps an island needs: a power of two, up to 2^nbMostDoublings. Returns the power. */
enum { nbMostDoublings = 4 };
int nbDoublingsFor(const nbIsland *island);

/* ---- solve.c ---- */

bool nbSolveIslands(nbStep *step);

/* ---- finish.c ---- */

/* Damps, clears forces, publishes poses, tells the spaces and lists the fast bodies. `geoms` has room for one each. */
void nbFinishBodies(nbStep *step, nbGeom **geoms);

/* ---- sleep.c ---- */

void nbPutToSleep(nbStep *step);

/* ---- reports.c ---- */

bool nbPrepareReports(nbStep *step);
void nbDeliverReports(const nbStep *step);
