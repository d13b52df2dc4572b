/* Writes the JSON of a scene. Each value puts the comma before itself; a null key is for an item of a list. */
#pragma once

#include "base/context.h"

#include <nestbox/nestbox.h>

typedef struct nbWriter {
  void (*put)(struct nbWriter *writer, const char *text);
  void *target;
  size_t length, capacity;
  int depth;
  bool needsComma;
  dWorldID world;
  nbScratch *scratch;
  int leftOut; /* Geoms that a scene cannot hold. */
} nbWriter;

/* `bracket` is "{" or "[", and for the closing, its mate. Objects in lists start on a line of their own. */
void nbWriteOpen(nbWriter *writer, const char *key, const char *bracket);
void nbWriteClose(nbWriter *writer, const char *bracket);

void nbWriteWord(nbWriter *writer, const char *key, const char *word);
void nbWriteInteger(nbWriter *writer, const char *key, long long value);

/* JSON has no infinity, so one becomes the largest number that a scene may hold. */
void nbWriteNumber(nbWriter *writer, const char *key, dReal value);
void nbWriteNumbers(nbWriter *writer, const char *key, const dReal *values, int count);

/* These write nothing for the value that a scene takes by default. */
void nbWriteFlag(nbWriter *writer, const char *key, bool value, bool usual);
void nbWriteUnless(nbWriter *writer, const char *key, dReal value, dReal usual);
void nbWriteVector(nbWriter *writer, const char *key, const dReal *vector);
void nbWritePose(nbWriter *writer, const dReal *position, const dReal *quaternion);

/* `kind` followed by the object's id, or null for no object. */
void nbWriteName(nbWriter *writer, const char *key, const char *kind, const void *object);

void nbWriteSurface(nbWriter *writer, const dSurfaceParameters *surface, const dReal *direction, bool overriding);
void nbWriteSpace(nbWriter *writer, const char *key, dSpaceID space);
void nbWriteJoint(nbWriter *writer, dJointID joint);
