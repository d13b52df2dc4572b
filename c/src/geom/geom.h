/* The geom record, and the part of a space that its members write to. */
#pragma once

#include "base/context.h"
#include "base/error.h"
#include "narrow/narrow.h"

#include <nestbox/space.h>

typedef struct dxGeom nbGeom;
typedef struct dxBody nbBody;
typedef struct nbContainer nbContainer;

enum {
  nbGeomIsSpace = 1,
  nbGeomDisabled = 2,
  nbGeomSensor = 4,
  nbGeomHasOffset = 8,
  nbGeomStale = 16, /* `bounds`, `reach` and the pose of an offset geom await nbGeomRefresh. */
  nbGeomQueued = 32 /* It is in its parent's list of changes. */
};

/* What the few geoms need that most do not. */
typedef struct nbGeomExtras {
  nbPose offset;
  dSurfaceParameters surface;
  nbVec3 direction;
  bool hasSurface;
} nbGeomExtras;

struct dxGeom {
  nbObject object;
  nbBounds bounds; /* Exact. */
  nbBody *body;
  const nbPose *pose; /* The body's, or `ownPose`. */
  nbContainer *parent;
  uint32_t flags;
  dReal reach;       /* How far beyond its surface the built-in pass looks for contacts. */
  uint32_t revision; /* Counts edits, so that cached contacts can tell that they are out of date. */
  int queueIndex, memberIndex, proxy;
  nbShapeSize size;
  unsigned long category, collide;
  nbGeom *nextOnBody;
  nbShape shape; /* A space has only its class here. */
  int locks;     /* Calls in progress that hand out this geom or its members. */
  /* Frees what the shape owns. Runs once, as the geom is destroyed; may be NULL. */
  void (*release)(nbGeom *geom);
  nbGeomExtras *extras;
  void *data;
  nbPose ownPose;
};

struct nbContainer {
  nbGeom geom;
  nbArray(nbGeom *) members;
  nbArray(nbGeom *) changed; /* Always has room for every member. */
  uint32_t edits;            /* Counts the user's changes to anything inside, at any depth. */
};

static inline bool nbIsSpace(const nbGeom *geom) { return (geom->flags & nbGeomIsSpace) != 0; }

/* Makes a geom in `space` (which may be NULL), at the origin. Reports any failure as `function` and returns NULL.
 * It is in space/, which a geom cannot see, and is declared here so that each shape's functions can stay together. */
nbGeom *nbGeomCreate(const char *function, dSpaceID space, const nbShape *shape);

/* The context in which nbGeomCreate will make a geom for `space`. */
nbContext *nbContextForSpace(dSpaceID space);

/* Not null, and of this class. */
bool nbCheckClass(const char *function, const nbGeom *geom, int geomClass);

/* Not null, and neither it nor a space around it is being collided. */
bool nbCheckUnlocked(const char *function, const nbGeom *geom);

/* Call after any change to `geom->shape`. */
void nbGeomShapeChanged(nbGeom *geom);

/* Call after any other change by the user that can alter the geom's contacts. */
void nbGeomEdited(nbGeom *geom);

/* Marks the bounds of the geom, and of the spaces around it, as stale. */
static inline void nbGeomQueue(nbGeom *geom) {
  geom->flags |= nbGeomStale;
  while (geom->parent && !((geom->flags & nbGeomQueued) && (geom->parent->geom.flags & nbGeomStale))) {
    nbContainer *parent = geom->parent;
    if (!(geom->flags & nbGeomQueued)) {
      geom->flags |= nbGeomQueued;
      geom->queueIndex = parent->changed.count;
      parent->changed.items[parent->changed.count++] = geom;
    }
    geom = &parent->geom;
    geom->flags |= nbGeomStale;
  }
}

void nbGeomRefreshNow(nbGeom *geom);

/* Brings the pose and bounds of a geom or a space up to date. */
static inline void nbGeomRefresh(nbGeom *geom) {
  if (geom->flags & nbGeomStale) {
    nbGeomRefreshNow(geom);
  }
}

/* The present pose. */
static inline const nbPose *nbGeomPose(nbGeom *geom) {
  if (geom->flags & nbGeomHasOffset) {
    nbGeomRefresh(geom);
  }
  return geom->pose;
}

/* dCollide for two different geoms, neither a space, not on one body, with the arguments checked and `limit` >= 1.
 * The caller writes the trace's nbTraceCollide and nbTraceContact records. */
int nbCollideGeoms(nbGeom *geom1, nbGeom *geom2, int flags, dContactGeom *contacts, int skip);

/* The built-in pass's test of two refreshed geoms: nbCollideShapes, except that it also serves transforms and user
 * classes. The query holds the geoms' shapes and poses. */
int nbCollideForPass(nbGeom *geom1, nbGeom *geom2, const nbNarrowQuery *query, nbPatch *patches, int capacity);
