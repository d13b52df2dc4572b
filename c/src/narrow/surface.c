/* A convex shape against the triangles of a mesh or a heightfield.
 *
 * Taken alone, a triangle would push along its edges, and a box sliding over a flat floor would trip on each of them.
 * So the least way out of a triangle is used only if the surface as a whole can push that way. Otherwise the triangle
 * pushes along its own normal, and only on the part of the shape that is over it. */
#include "narrow/surface.h"

#include "narrow/colliders.h"
#include "narrow/nearest.h"
#include "narrow/probe.h"

/* Within this sine, two directions count as one. It covers the ridges that are too slight to count as convex. */
#define ANGLE_SLACK 4e-3F

static bool isFaceNormal(const nbTriangle *triangle, nbVec3 direction) {
  return nbLengthSquared(nbSub(direction, triangle->normal)) <= ANGLE_SLACK * ANGLE_SLACK;
}

static bool leansTowards(nbVec3 direction, nbVec3 offset) {
  dReal along = nbDot(direction, offset);
  return along > 0 && along * along > ANGLE_SLACK * ANGLE_SLACK * nbLengthSquared(offset);
}

bool nbCanPushAlong(const nbTriangle *triangle, nbVec3 direction) {
  if (isFaceNormal(triangle, direction)) {
    return true;
  }
  if (nbDot(direction, triangle->normal) < -ANGLE_SLACK) {
    return false; // Round an acute edge, the neighbour answers for this direction.
  }
  const nbVec3 *corners = triangle->corners;
  dReal second = nbDot(nbSub(corners[1], corners[0]), direction),
        third = nbDot(nbSub(corners[2], corners[0]), direction);
  int leading = third > nbMax(second, 0) ? 2 : second > 0;
  const int edges[] = {leading, (leading + 2) % 3}, farEnds[] = {(leading + 1) % 3, (leading + 2) % 3};
  bool convex[2], clear[2], level[2];
  for (int i = 0; i < 2; i++) {
    unsigned kind = triangle->edges >> edges[i];
    convex[i] = kind & nbEdgeConvex;
    clear[i] = (kind & nbEdgeOpen) || !leansTowards(direction, nbSub(triangle->wings[edges[i]], corners[leading]));
    level[i] = !leansTowards(direction, nbSub(corners[leading], corners[farEnds[i]]));
  }
  // In the middle of an edge only the triangle beyond it matters. What meets at its ends may well rise, as on a saddle.
  if (level[0] || level[1]) {
    return (level[0] && convex[0] && clear[0]) || (level[1] && convex[1] && clear[1]);
  }
  return clear[0] && clear[1] && (convex[0] || convex[1]);
}

typedef struct Search {
  const nbNarrowQuery *query;
  nbConvex convex; /* In the frame of the surface. */
  nbVec3 centre;
  nbCloudSet found;
} Search;

/* ---- Spheres ---- */

static nbVec3 offsetFromEdge(const nbTriangle *triangle, int edge, nbVec3 point) {
  nbVec3 run = nbSub(triangle->corners[(edge + 1) % 3], triangle->corners[edge]),
         offset = nbSub(point, triangle->corners[edge]);
  return nbAddScaled(offset, run, -nbClamp(nbDot(offset, run) / nbLengthSquared(run), 0, 1));
}

static bool touchSphere(void *data, const nbTriangle *triangle) {
  Search *search = data;
  dReal radius = search->convex.radius, reach = radius + search->query->margin;
  nbNearness near = {triangle->normal, nbDot(nbSub(search->centre, triangle->corners[0]), triangle->normal)};
  if (near.distance > reach || near.distance < -ANGLE_SLACK * radius || !nbKeepsTriangle(search->query, 1, triangle)) {
    return true;
  }
  nbVec3 nearest = {0, 0, 0};
  dReal least = NB_INFINITY;
  for (int i = 0; i < 3; i++) {
    nbVec3 start = triangle->corners[i], run = nbSub(triangle->corners[(i + 1) % 3], start);
    if (nbDot(nbSub(search->centre, start), nbCross(run, triangle->normal)) > 0) {
      nbVec3 offset = offsetFromEdge(triangle, i, search->centre);
      nearest = nbLengthSquared(offset) < least ? offset : nearest;
      least = nbMin(least, nbLengthSquared(offset));
    }
  }
  if (least < NB_INFINITY) {
    near = nbNearOrigin(nearest, triangle->normal);
    if (near.distance > reach || !nbCanPushAlong(triangle, near.normal)) {
      return true;
    }
    near.normal = isFaceNormal(triangle, near.normal) ? triangle->normal : near.normal;
  }
  nbCloud cloud;
  nbStartCloud(&cloud, near.normal);
  nbAddPoint(&cloud, nbAddScaled(search->centre, near.normal, -nbClamp(near.distance, 0, radius)),
             radius - near.distance);
  if (search->query->probe) {
    nbProbeOutline(search->query->probe, search->query->pose2, nbClipReference, triangle->corners, 3);
    nbProbeAxis(search->query->probe, search->query->pose2, nbAxisOther | nbAxisChosen, near.normal, -cloud.depth,
                cloud.points[0].position);
  }
  nbMergeCloud(&search->found, &cloud, NB_CERTAIN, -1, triangle->index);
  return true;
}

/* ---- Other convex shapes ---- */

/* The planes that stand on a triangle's three edges, facing outward, and in the last lane its own. */
typedef struct Prism {
  nbWide3 normals, points;
} Prism;

NB_INLINE Prism prismOf(const nbTriangle *triangle) {
  nbWide a = nbLoad(&triangle->corners[0]), b = nbLoad(&triangle->corners[1]), c = nbLoad(&triangle->corners[2]);
  nbWide3 starts = nbXyz(nbTranspose(a, b, c, a)), ends = nbXyz(nbTranspose(b, c, a, b)),
          normal = nbSplat3(triangle->normal);
  nbWide3 outward = nbWideCross(nbWideSub(ends, starts), normal);
  outward = nbWideScale(outward, nbWideInverse(nbWideSqrt(nbWideDot(outward, outward))));
  return (Prism){nbSelect3((nbMask){0, 0, 0, -1}, normal, outward), starts};
}

NB_INLINE nbWide heightsOf(const Prism *prism, nbVec3 point) {
  return nbWideDot(nbWideSub(nbSplat3(point), prism->points), prism->normals);
}

/* The least and the greatest height of the shape over each plane. */
NB_INLINE void findHeights(const Prism *prism, const nbConvex *convex, nbWide *low, nbWide *high) {
  nbWide3 local = {nbWideDot(prism->normals, nbSplat3(convex->axes[0])),
                   nbWideDot(prism->normals, nbSplat3(convex->axes[1])),
                   nbWideDot(prism->normals, nbSplat3(convex->axes[2]))};
  nbWide origin = heightsOf(prism, convex->origin), least, greatest;
  if (convex->core == nbCoreHull) {
    least = greatest = nbWideDot(local, nbSplat3(nbHullPoint(convex->hull, 0)));
    for (int i = 1; i < convex->hull->pointCount; i++) {
      nbWide height = nbWideDot(local, nbSplat3(nbHullPoint(convex->hull, i)));
      least = nbWideMin(least, height);
      greatest = nbWideMax(greatest, height);
    }
  } else {
    nbVec3 half = convex->half;
    greatest = convex->core == nbCoreCylinder ? nbWideSqrt(local.x * local.x + local.y * local.y) * half.x
                                              : nbWideAbs(local.x) * half.x + nbWideAbs(local.y) * half.y;
    greatest += nbWideAbs(local.z) * half.z + convex->radius;
    least = -greatest;
  }
  *low = origin + least;
  *high = origin + greatest;
}

/* Where the shape is against a triangle. The masks have a bit for each edge. */
typedef struct Standing {
  Prism prism;
  nbVec3 lowest;
  dReal height;     /* Of the lowest point. */
  bool isOver;      /* That point is over the triangle. */
  unsigned near;    /* It is beyond the edge, or nearer to it than it is deep. */
  unsigned crossed; /* Some part of the shape is beyond the edge. */
} Standing;

/* Returns false if the plane or an edge keeps the shape away. */
NB_INLINE bool findStanding(const Search *search, const nbTriangle *triangle, Standing *standing) {
  nbWide low, high;
  standing->prism = prismOf(triangle);
  findHeights(&standing->prism, &search->convex, &low, &high);
  if (nbAny(low > search->query->margin)) {
    return false;
  }
  standing->lowest = nbSupport(&search->convex, nbNegate(triangle->normal));
  nbWide beyond = heightsOf(&standing->prism, standing->lowest);
  standing->height = beyond[3];
  standing->isOver = (nbMaskBits(beyond > 0) & 7) == 0;
  standing->near = (unsigned)nbMaskBits(beyond > nbMin(standing->height, 0)) & 7;
  standing->crossed = (unsigned)nbMaskBits(high > 0) & 7;
  return true;
}

/* A bit for each edge of this kind. */
static unsigned edgesOfKind(const nbTriangle *triangle, unsigned kind) { return triangle->edges / kind & 7; }

/* A mild ridge is the way out only if the shape lies across it: the point that is lowest for each of its triangles is
 * over the other one. If both are over the neighbour, the neighbour's face is the way out. */
static bool mayRestOnEdge(const nbConvex *convex, const nbTriangle *triangle, const Standing *standing) {
  unsigned edges = standing->near & standing->crossed & edgesOfKind(triangle, nbEdgeConvex);
  if (standing->crossed & edgesOfKind(triangle, nbEdgeSharp)) {
    return edges || !standing->isOver;
  }
  for (; edges; edges &= edges - 1) {
    int edge = __builtin_ctz(edges);
    nbVec3 start = triangle->corners[edge], run = nbSub(triangle->corners[(edge + 1) % 3], start);
    nbVec3 down = nbCross(run, nbSub(triangle->wings[edge], start));
    if (nbDot(nbSub(nbCoreSupport(convex, down), start), nbCross(down, run)) <= 0) {
      return true;
    }
  }
  return false;
}

/* A corner of the shape's feature, with its heights over the prism's planes. */
typedef struct Corner {
  nbWide position, heights;
} Corner;

NB_INLINE int cutAtEdge(const Corner *corners, int count, int edge, Corner *kept) {
  int keptCount = 0;
  for (int i = 0, last = count - 1; i < count && keptCount <= nbMaxFeatureCorners + 4; last = i++) {
    dReal from = corners[last].heights[edge], to = corners[i].heights[edge];
    if ((from > 0) != (to > 0) && (count > 2 || i == 1)) {
      dReal share = from / (from - to);
      kept[keptCount++] = (Corner){corners[last].position + (corners[i].position - corners[last].position) * share,
                                   corners[last].heights + (corners[i].heights - corners[last].heights) * share};
    }
    kept[keptCount] = corners[i];
    keptCount += !(to > 0);
  }
  return keptCount;
}

static void probeClipping(const nbConvexPair *pair, const nbFeature *feature, const Corner *corners, int count) {
  nbVec3 clipped[nbMaxFeatureCorners + 8];
  for (int i = 0; i < count; i++) {
    clipped[i] = nbNarrow(corners[i].position);
  }
  nbProbeOutline(pair->probe, pair->frame, nbClipReference, pair->b->triangle->corners, 3);
  nbProbeOutline(pair->probe, pair->frame, nbClipIncident, feature->corners, feature->count);
  nbProbeOutline(pair->probe, pair->frame, nbClipResult, clipped, count);
}

static void pushWithFace(const nbConvexPair *pair, const Standing *standing, nbCloud *cloud) {
  nbVec3 normal = pair->b->triangle->normal;
  nbFeature feature;
  nbFindFeature(pair->a, nbNegate(normal), &feature);
  dReal slack = (pair->a->radius > 0 ? ANGLE_SLACK / 2 : 1e-4F) * pair->size;
  Corner buffers[2][nbMaxFeatureCorners + 8], *corners = buffers[0];
  int anyBeyond = 0, allBeyond = 7;
  for (int i = 0; i < feature.count; i++) {
    corners[i] = (Corner){nbWiden(feature.corners[i]),
                          heightsOf(&standing->prism, feature.corners[i]) - (nbWide){slack, slack, slack, 0}};
    anyBeyond |= nbMaskBits(corners[i].heights > 0);
    allBeyond &= nbMaskBits(corners[i].heights > 0);
  }
  int count = allBeyond ? 0 : feature.count;
  for (int edge = 0; edge < 3; edge++) {
    if (anyBeyond >> edge & 1) {
      Corner *kept = buffers[corners == buffers[0]];
      count = cutAtEdge(corners, count, edge, kept);
      corners = kept;
    }
  }
  if (pair->probe) {
    probeClipping(pair, &feature, corners, count);
  }
  nbStartCloud(cloud, normal);
  for (int i = 0; i < count; i++) {
    dReal height = corners[i].heights[3];
    if (height <= pair->margin) {
      nbAddPoint(cloud, nbAddScaled(nbNarrow(corners[i].position), normal, -height / 2), -height);
    }
  }
  if (standing->isOver && standing->height <= pair->margin && cloud->depth < -standing->height - 2e-4F * pair->size) {
    nbAddPoint(cloud, nbAddScaled(standing->lowest, normal, -standing->height / 2), -standing->height);
  }
}

/* The deepest that a face may claim to be, when the least way out is one that the surface cannot push along. More than
 * that is a shape which reaches round the surface and is under the triangle without having gone through it. */
static dReal believableDepth(const nbConvexPair *pair, const nbGap *gap, bool atSharpEdge) {
  if (atSharpEdge) {
    return 4 * nbMax(-gap->distance, 0) + 1e-3F * pair->size;
  }
  return gap->distance <= 0 ? NB_INFINITY : 0.25F * pair->size;
}

/* On a curved rim the search ends with a normal that is only nearly across the edge that it touches. Returns whether
 * that could be updated, to one that the surface can push along. */
static bool squareToEdge(const nbConvexPair *pair, nbGap *gap) {
  const nbTriangle *triangle = pair->b->triangle;
  for (int i = 0; i < 3; i++) {
    nbVec3 run = nbNormalizeOr(nbSub(triangle->corners[(i + 1) % 3], triangle->corners[i]), triangle->normal);
    dReal lean = nbDot(gap->normal, run);
    nbVec3 across = nbNormalizeOr(nbAddScaled(gap->normal, run, -lean), gap->normal);
    if (nbAbs(lean) < 0.05F && nbDot(nbSub(triangle->corners[(i + 2) % 3], triangle->corners[i]), across) <= 0 &&
        nbSeparation(pair, across) >= gap->distance - 1e-4F * pair->size) {
      gap->normal = across;
      return nbCanPushAlong(triangle, across);
    }
  }
  return false;
}

static bool touchConvex(void *data, const nbTriangle *triangle) {
  Search *search = data;
  Standing standing;
  if (!findStanding(search, triangle, &standing) || !nbKeepsTriangle(search->query, 1, triangle)) {
    return true;
  }
  const nbConvex *convex = &search->convex;
  nbConvex face = nbConvexFromTriangle(triangle);
  dReal span = nbSqrt(nbLengthSquared(nbSub(triangle->corners[1], triangle->corners[0])) +
                      nbLengthSquared(nbSub(triangle->corners[2], triangle->corners[0])));
  nbConvexPair pair = {
      convex, &face, search->query->pose2, search->query->margin, nbMin(convex->size, span), search->query->probe};
  bool inFront = nbDot(nbSub(search->centre, triangle->corners[0]), triangle->normal) >= 0;
  bool isShallow = inFront && standing.height >= -0.25F * convex->size;
  nbCloud cloud;
  dReal proof = NB_CERTAIN;
  if (isShallow && !mayRestOnEdge(convex, triangle, &standing)) {
    pushWithFace(&pair, &standing, &cloud);
  } else {
    nbGap gap = nbFindGap(&pair, triangle->normal, NULL);
    if (gap.distance > pair.margin) {
      return true;
    }
    if (nbCanPushAlong(triangle, gap.normal) || (convex->core == nbCoreCylinder && squareToEdge(&pair, &gap))) {
      gap.normal = isFaceNormal(triangle, gap.normal) ? triangle->normal : gap.normal;
      nbSpreadGap(&pair, &gap, &cloud);
    } else {
      pushWithFace(&pair, &standing, &cloud);
      if (gap.distance < 0 && cloud.depth < -gap.distance - 2e-4F * pair.size) {
        nbAddPoint(&cloud, gap.point, -gap.distance); // The overlap is real, but beside the feature that was clipped.
      }
      bool atSharpEdge = standing.crossed & edgesOfKind(triangle, nbEdgeSharp);
      proof = atSharpEdge ? -gap.distance : NB_CERTAIN;
      if (!inFront || cloud.depth > believableDepth(&pair, &gap, atSharpEdge)) {
        return true;
      }
    }
  }
  if (pair.probe && cloud.count > 0) {
    nbProbeAxis(pair.probe, pair.frame, nbAxisOther | nbAxisChosen, cloud.normal, -cloud.depth,
                cloud.points[0].position);
  }
  nbMergeCloud(&search->found, &cloud, proof, -1, triangle->index);
  return true;
}

/* A heightfield is solid. A shape whose centre is in the ground is pushed out by the triangle above the centre. */
static bool liftFromGround(Search *search, const nbHeightfield *field, nbBounds bounds) {
  nbTriangle above;
  if (search->centre.y >= field->high || bounds.high[1] < field->low - field->thickness ||
      !nbHeightfieldTriangleAt(field, search->centre, &above) ||
      nbDot(nbSub(search->centre, above.corners[0]), above.normal) >= 0) {
    return false;
  }
  nbCloud cloud;
  nbTouchHalfSpace(&search->convex, above.normal, nbDot(above.normal, above.corners[0]), search->query->margin, &cloud);
  nbMergeCloud(&search->found, &cloud, NB_CERTAIN, -1, above.index);
  return true;
}

int nbCollideSolidWithSurface(const nbNarrowQuery *query, nbPatch *patches, int capacity) {
  const nbShape *surface = query->shape2;
  nbPose pose = nbPoseToLocal(query->pose2, query->pose1);
  nbBounds bounds = nbBoundsGrow(nbShapeBounds(query->shape1, &pose), query->margin);
  bool isSphere = query->shape1->type == dSphereClass;
  Search search;
  search.query = query;
  search.convex = nbPlaceConvex(query->shape1, &pose);
  search.centre = nbConvexCentre(&search.convex);
  nbStartCloudSet(&search.found, search.convex.size, isSphere ? 1 : query->maxPoints);
  const nbHeightfield *field = surface->type == dHeightfieldClass ? surface->heightfield.field : NULL;
  if (!field || !liftFromGround(&search, field, bounds)) {
    nbVisitSurface(surface, bounds, isSphere ? touchSphere : touchConvex, &search);
  }
  return nbFinishPatches(query, query->pose2, &search.found, patches, capacity);
}
