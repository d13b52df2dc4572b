/* A grid of heights along Y, centred on the origin. Each cell is split from its corner (x + 1, z) to (x, z + 1). */
#pragma once

#include "shape/triangle.h"

typedef enum nbSampleType { nbSampleFloat, nbSampleDouble, nbSampleShort, nbSampleByte, nbSampleCallback } nbSampleType;

struct nbHeightfield {
  nbSampleType type;
  const void *samples; /* Along X first. With a callback, its user data. */
  dHeightfieldGetHeight *callback;
  int widthSamples, depthSamples;
  dReal width, depth, scale, offset, thickness;
  dReal low, high; /* Bounds on the heights, which may be infinite. */
  bool wraps;
};

/* The sample as the user gave it, before scale and offset. */
dReal nbRawSample(const nbHeightfield *field, int x, int z);

/* Includes the thickness. */
nbBounds nbHeightfieldBounds(const nbHeightfield *field);

/* The triangle straight above or below a point. False beyond the edge. */
bool nbHeightfieldTriangleAt(const nbHeightfield *field, nbVec3 point, nbTriangle *triangle);

/* Each visits the triangles whose bounds meet a box or a path. A field that wraps gives a bounded number of tiles. */
void nbVisitHeightfield(const nbHeightfield *field, nbBounds region, nbTriangleVisitor *visit, void *data);
void nbVisitHeightfieldAlong(const nbHeightfield *field, const nbPath *path, nbTriangleVisitor *visit, void *data);
