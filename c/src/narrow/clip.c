/* From one normal to a patch. Each shape offers the feature that faces the other; where the two overlap as seen along
 * the normal, each corner of the overlap is a contact, with the depth between the features there. */
#include "narrow/cloud.h"
#include "narrow/probe.h"

/* The cosine under which a face is too steep to measure depths against. */
#define STEEPEST_FACE 0.3F

enum { maxClipped = 2 * nbMaxFeatureCorners };

typedef struct Clipping {
  const nbConvexPair *pair;
  const nbFeature *reference, *incident;
  nbVec3 axis; /* The normal, turned to point out of the reference. */
  dReal slack;
  nbCloud *cloud;
} Clipping;

/* `point` is on the incident feature, `gap` from the reference. */
static inline void addGap(const Clipping *clipping, nbVec3 point, dReal gap) {
  if (gap <= clipping->pair->margin) {
    nbAddPoint(clipping->cloud, nbAddScaled(point, clipping->axis, -gap / 2), -gap);
  }
}

/* Keeps the part of a polygon, line or point whose heights are not positive. */
static int cut(const nbVec3 *corners, const dReal *heights, int count, nbVec3 *kept) {
  int keptCount = 0;
  for (int i = 0, last = count - 1; i < count && keptCount + 2 <= maxClipped; last = i++) {
    if ((heights[last] > 0) != (heights[i] > 0) && (count > 2 || i == 1)) {
      dReal share = heights[last] / (heights[last] - heights[i]);
      kept[keptCount++] = nbAddScaled(corners[last], nbSub(corners[i], corners[last]), share);
    }
    if (!(heights[i] > 0)) {
      kept[keptCount++] = corners[i];
    }
  }
  return keptCount;
}

/* The octagon of a cap would cut off corners that are well within its circle. */
static bool isWithinDisc(const Clipping *clipping) {
  const nbFeature *disc = clipping->reference;
  nbVec3 centre = nbScale(nbAdd(disc->corners[0], disc->corners[4]), 0.5F);
  dReal slant = 1 / nbDot(clipping->axis, disc->normal);
  for (int i = 0; i < clipping->incident->count; i++) {
    nbVec3 offset = nbSub(clipping->incident->corners[i], centre);
    if (nbLength(nbAddScaled(offset, clipping->axis, -nbDot(offset, disc->normal) * slant)) >
        disc->disc + clipping->slack) {
      return false;
    }
  }
  return true;
}

static void clipToFace(const Clipping *clipping) {
  const nbFeature *face = clipping->reference;
  const nbVec3 *corners = clipping->incident->corners;
  int count = clipping->incident->count, sides = face->disc > 0 && isWithinDisc(clipping) ? 0 : face->count;
  nbVec3 buffers[2][maxClipped];
  for (int side = 0, last = sides - 1, spare = 0; side < sides && count > 0; last = side++) {
    nbVec3 start = face->corners[last], outward = nbCross(nbSub(face->corners[side], start), clipping->axis);
    dReal heights[maxClipped], highest = 0, slack = clipping->slack * nbLength(outward);
    for (int i = 0; i < count; i++) {
      heights[i] = nbDot(nbSub(corners[i], start), outward) - slack;
      highest = nbMax(highest, heights[i]);
    }
    if (highest > 0) {
      count = cut(corners, heights, count, buffers[spare]);
      corners = buffers[spare];
      spare ^= 1;
    }
  }
  if (clipping->pair->probe) {
    nbProbeOutline(clipping->pair->probe, clipping->pair->frame, nbClipResult, corners, count);
  }
  nbVec3 gradient = nbScale(face->normal, 1 / nbDot(clipping->axis, face->normal));
  for (int i = 0; i < count; i++) {
    addGap(clipping, corners[i], nbDot(nbSub(corners[i], face->corners[0]), gradient));
  }
}

typedef struct Line {
  nbVec3 start, run;
} Line;

/* The edge of a feature that is farthest along a direction. */
static Line leadingEdge(const nbFeature *feature, nbVec3 direction) {
  int best = 0, count = feature->count;
  for (int i = 1; i < count; i++) {
    best = nbDot(nbSub(feature->corners[i], feature->corners[best]), direction) > 0 ? i : best;
  }
  nbVec3 start = feature->corners[best], up = nbVec(0, 0, 0);
  nbVec3 next = nbSub(feature->corners[(best + 1) % count], start),
         last = nbSub(feature->corners[(best + count - 1) % count], start);
  return (Line){start,
                nbDot(nbNormalizeOr(next, up), direction) >= nbDot(nbNormalizeOr(last, up), direction) ? next : last};
}

/* Lines that run side by side touch at both ends of the stretch that they share. Where an end has strayed to one side,
 * round surfaces have curved away from each other by then. */
static void addSharedEnds(const Clipping *clipping, Line reference, Line incident) {
  dReal squared = nbLengthSquared(reference.run), bend = clipping->reference->bend + clipping->incident->bend;
  dReal from = nbDot(nbSub(incident.start, reference.start), reference.run), by = nbDot(incident.run, reference.run);
  if (nbMax(from, from + by) < 0 || nbMin(from, from + by) > squared || by == 0) {
    return;
  }
  for (int end = 0; end < 2; end++) {
    dReal along = nbClamp(from + end * by, 0, squared);
    nbVec3 point = nbAddScaled(incident.start, incident.run, (along - from) / by);
    nbVec3 offset = nbSub(point, nbAddScaled(reference.start, reference.run, along / squared));
    dReal gap = nbDot(offset, clipping->axis);
    nbVec3 stray = nbAddScaled(offset, clipping->axis, -gap);
    dReal strayed = nbLength(stray);
    if (strayed <= 0.3F * bend) {
      point = nbAddScaled(point, stray, bend > 0 ? -clipping->incident->bend / bend : 0);
      addGap(clipping, point, gap + bend - nbSqrt(bend * bend - strayed * strayed));
    } else if (strayed <= clipping->slack) {
      addGap(clipping, point, gap);
    }
  }
}

static void clipLines(const Clipping *clipping) {
  Line reference = leadingEdge(clipping->reference, clipping->axis),
       incident = leadingEdge(clipping->incident, nbNegate(clipping->axis));
  nbVec3 across = nbCross(reference.run, incident.run), offset = nbSub(incident.start, reference.start);
  dReal lengths = nbLength(reference.run) * nbLength(incident.run), area = nbDot(across, clipping->axis);
  if (nbLength(across) < 0.3F * lengths) {
    addSharedEnds(clipping, reference, incident);
  }
  if (nbAbs(area) > 1e-3F * lengths) {
    dReal onReference = nbDot(nbCross(offset, incident.run), clipping->axis) / area;
    dReal onIncident = nbDot(nbCross(offset, reference.run), clipping->axis) / area;
    if (nbMin(onReference, onIncident) >= 0 && nbMax(onReference, onIncident) <= 1) {
      addGap(clipping, nbAddScaled(incident.start, incident.run, onIncident), nbDot(offset, across) / area);
    }
  }
}

/* The face that lies more squarely across the normal is the reference. Ties go to the second shape. */
static bool prefersFirst(const nbFeature *first, const nbFeature *second, nbVec3 normal) {
  return -nbDot(first->normal, normal) > nbDot(second->normal, normal) + 1e-6F;
}

static void clipFeatures(const nbConvexPair *pair, const nbFeature features[2], nbVec3 normal, dReal slack,
                         nbCloud *cloud) {
  bool first = prefersFirst(&features[0], &features[1], normal);
  Clipping clipping = {pair, &features[!first], &features[first], first ? nbNegate(normal) : normal, slack, cloud};
  nbStartCloud(cloud, normal);
  if (pair->probe) {
    nbProbeOutline(pair->probe, pair->frame, nbClipReference, clipping.reference->corners, clipping.reference->count);
    nbProbeOutline(pair->probe, pair->frame, nbClipIncident, clipping.incident->corners, clipping.incident->count);
  }
  dReal squareness = nbDot(clipping.reference->normal, clipping.axis);
  if (squareness > STEEPEST_FACE) {
    clipToFace(&clipping);
  }
  // A round side that lies along an edge is on the very border of the face, where clipping keeps or loses it by chance.
  bool alongEdge = clipping.incident->count == 2 && squareness < 0.9999F;
  if ((squareness <= STEEPEST_FACE || alongEdge) && features[0].count > 1 && features[1].count > 1) {
    clipLines(&clipping);
  }
}

static void findFeatures(const nbConvexPair *pair, nbVec3 normal, nbFeature features[2]) {
  nbFindFeature(pair->a, nbNegate(normal), &features[0]);
  nbFindFeature(pair->b, normal, &features[1]);
}

void nbClipShapes(const nbConvexPair *pair, nbVec3 normal, dReal slack, nbCloud *cloud) {
  nbFeature features[2];
  findFeatures(pair, normal, features);
  clipFeatures(pair, features, normal, slack, cloud);
}

void nbSpreadGap(const nbConvexPair *pair, const nbGap *gap, nbCloud *cloud) {
  dReal slack = 1e-4F * pair->size, tolerance = 0.02F * nbAbs(gap->distance) + 1e-3F * pair->size;
  nbFeature features[2];
  findFeatures(pair, gap->normal, features);

  // A face's own normal is exact and steady from step to step, so it is taken whenever it is nearly as good.
  nbVec3 faceNormal =
      prefersFirst(&features[0], &features[1], gap->normal) ? nbNegate(features[0].normal) : features[1].normal;
  nbVec3 normal = gap->normal;
  dReal distance = gap->distance, tilt = nbLengthSquared(nbSub(faceNormal, normal));
  if (tilt < 1e-8F) {
    normal = faceNormal;
  } else if (tilt < 0.04F) {
    dReal separation = nbSeparation(pair, faceNormal);
    if (separation >= distance - tolerance) {
      nbClipShapes(pair, faceNormal, slack, cloud);
      if (cloud->depth >= -separation - tolerance / 2) {
        return;
      }
    }
  }
  clipFeatures(pair, features, normal, slack, cloud);
  if (cloud->depth < -distance - tolerance / 4) {
    nbAddPoint(cloud, gap->point, -distance);
  }
}
