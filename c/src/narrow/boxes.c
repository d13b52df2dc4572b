/* Box against box, by the fifteen separating axes, three at a time. */
#include "narrow/colliders.h"
#include "narrow/probe.h"

/* One box, and the other as seen from it. */
typedef struct View {
  const nbPose *pose;
  nbWide half, otherHalf;
  nbWide centre;  /* Of the other. */
  nbWide rows[3]; /* Lane k of row i is the cosine between this box's axis i and the other's axis k. */
} View;

typedef struct Axis {
  dReal separation;
  int first, second; /* A face's axis is in `first`. Two edges run along axes of the first and the second box. */
} Axis;

NB_INLINE nbWide combine(const nbWide vectors[3], nbWide by) {
  return vectors[0] * by[0] + vectors[1] * by[1] + vectors[2] * by[2];
}

NB_INLINE void makeViews(const nbNarrowQuery *query, View views[2]) {
  const dReal *first = query->pose1->rotation, *second = query->pose2->rotation;
  const nbWide a[] = {nbLoad(first), nbLoad(first + 4), nbLoad(first + 8)},
               b[] = {nbLoad(second), nbLoad(second + 4), nbLoad(second + 8)};
  nbWide offset = nbLoad(query->pose2->position) - nbLoad(query->pose1->position);
  nbWide halfA = nbWiden(query->shape1->box.half), halfB = nbWiden(query->shape2->box.half), rows[3];
  for (int i = 0; i < 3; i++) {
    rows[i] = b[0] * a[0][i] + b[1] * a[1][i] + b[2] * a[2][i];
  }
  nbWide4 columns = nbTranspose(rows[0], rows[1], rows[2], nbSplat(0));
  views[0] = (View){query->pose1, halfA, halfB, combine(a, offset), {rows[0], rows[1], rows[2]}};
  views[1] = (View){query->pose2, halfB, halfA, combine(b, -offset), {columns.x, columns.y, columns.z}};
}

NB_INLINE int greatestLane(nbWide values) {
  dReal x = values[0], y = values[1], z = values[2];
  return z > nbMax(x, y) ? 2 : y > x;
}

NB_INLINE dReal greatestOf(nbWide values) { return nbMax(nbMax(values[0], values[1]), values[2]); }

/* Along the three face normals of `view`. */
NB_INLINE nbWide faceSeparations(const View *view, const View *other) {
  const nbWide cosines[] = {nbWideAbs(other->rows[0]), nbWideAbs(other->rows[1]), nbWideAbs(other->rows[2])};
  return nbWideAbs(view->centre) - view->half - combine(cosines, view->otherHalf);
}

/* Along axis i of the first box crossed with each axis of the second. Near-parallel edges divide the rounding error by
 * a small sine, so that error is taken off: such an axis can then neither part the boxes nor win by mistake. */
NB_INLINE nbWide edgeSeparations(const View *view, int i, dReal rounding) {
  int next = (i + 1) % 3, last = (i + 2) % 3;
  nbWide along = nbWideAbs(view->rows[i]), u = view->rows[next], v = view->rows[last], half = view->otherHalf;
  nbWide centres = nbWideAbs(u * view->centre[last] - v * view->centre[next]);
  nbWide own = nbWideAbs(v) * view->half[next] + nbWideAbs(u) * view->half[last];
  nbWide other = nbShuffle(half, half, 1, 2, 0, 3) * nbShuffle(along, along, 2, 0, 1, 3) +
                 nbShuffle(half, half, 2, 0, 1, 3) * nbShuffle(along, along, 1, 2, 0, 3);
  nbWide sineSquared = u * u + v * v;
  return nbSelect(sineSquared > 1e-6F,
                  (centres - own - other - rounding) / nbWideSqrt(nbWideMax(sineSquared, nbSplat(1e-6F))),
                  nbSplat(-NB_INFINITY));
}

/* ---- A face against the other box ---- */

/* A corner is (u, v, height over the reference face), with u and v along the face's sides. */
typedef struct Polygon {
  nbWide corners[12];
  int count;
} Polygon;

NB_INLINE void cutSide(const Polygon *polygon, int lane, dReal sign, dReal limit, Polygon *kept) {
  nbWide last = polygon->corners[polygon->count - 1];
  dReal lastBeyond = sign * last[lane] - limit;
  int count = 0;
  for (int i = 0; i < polygon->count && count < 10; i++) {
    nbWide corner = polygon->corners[i];
    dReal beyond = sign * corner[lane] - limit;
    if ((beyond > 0) != (lastBeyond > 0)) {
      kept->corners[count++] = last + (corner - last) * (lastBeyond / (lastBeyond - beyond));
    }
    kept->corners[count] = corner;
    count += !(beyond > 0);
    last = corner;
    lastBeyond = beyond;
  }
  kept->count = count;
}

/* Cuts along the sides at -limit and limit of one lane, where the polygon reaches past them. */
NB_INLINE Polygon *cutSides(Polygon *polygon, Polygon *both, int lane, dReal low, dReal high, dReal limit) {
  if (high > limit && polygon->count > 0) {
    Polygon *kept = both + (polygon == both);
    cutSide(polygon, lane, 1, limit, kept);
    polygon = kept;
  }
  if (low < -limit && polygon->count > 0) {
    Polygon *kept = both + (polygon == both);
    cutSide(polygon, lane, -1, limit, kept);
    polygon = kept;
  }
  return polygon;
}

static void probePolygon(nbTrace *probe, const nbPose *frame, uint32_t flags, const Polygon *polygon) {
  nbVec3 corners[12];
  for (int i = 0; i < polygon->count; i++) {
    corners[i] = nbNarrow(polygon->corners[i]);
  }
  nbProbeOutline(probe, frame, flags, corners, polygon->count);
}

/* Fills the cloud in `frame`, whose origin is the middle of the face and whose Z is its outward normal. Returns
 * whether anything was cut off. */
static bool clipAgainstFace(const nbNarrowQuery *query, const View *view, int axis, dReal size, nbPose *frame,
                            nbCloud *cloud) {
  static const int following[] = {1, 2, 0, 1};
  int u = following[axis], v = following[axis + 1];
  dReal side = view->centre[axis] < 0 ? -1 : 1;
  nbVec3 outward = nbScale(nbAxis(view->pose, axis), side);
  *frame = nbPoseFromAxes(nbAddScaled(nbPosition(view->pose), outward, view->half[axis]), nbAxis(view->pose, u),
                          nbAxis(view->pose, v), outward);

  nbWide rising = view->rows[axis] * side;
  nbWide4 arms = nbTranspose(view->rows[u] * view->otherHalf, view->rows[v] * view->otherHalf, rising * view->otherHalf,
                             nbSplat(0));
  const nbWide arm[] = {arms.x, arms.y, arms.z};
  int facing = greatestLane(nbWideAbs(rising));
  nbWide middle = {view->centre[u], view->centre[v], view->centre[axis] * side - view->half[axis], 0};
  middle += rising[facing] < 0 ? arm[facing] : -arm[facing];
  nbWide p = arm[following[facing]], q = arm[following[facing + 1]], extent = nbWideAbs(p) + nbWideAbs(q);
  Polygon both[2], *polygon = both;
  polygon->count = 4;
  polygon->corners[0] = middle + p + q;
  polygon->corners[1] = middle - p + q;
  polygon->corners[2] = middle - p - q;
  polygon->corners[3] = middle + p - q;
  if (query->probe) {
    dReal x = view->half[u], y = view->half[v];
    probePolygon(query->probe, frame, nbClipReference, &(Polygon){{{x, y}, {-x, y}, {-x, -y}, {x, -y}}, 4});
    probePolygon(query->probe, frame, nbClipIncident, polygon);
  }

  // The slack spares equal boxes in a stack from being cut along edges that all but coincide.
  nbWide limit = (nbWide){view->half[u], view->half[v], NB_INFINITY, 0} + 1e-3F * size, low = middle - extent,
         high = middle + extent;
  polygon = cutSides(polygon, both, 0, low[0], high[0], limit[0]);
  polygon = cutSides(polygon, both, 1, low[1], high[1], limit[1]);
  if (query->probe) {
    probePolygon(query->probe, frame, nbClipResult, polygon);
  }
  for (int i = 0; i < polygon->count; i++) {
    nbWide corner = polygon->corners[i];
    if (corner[2] <= query->margin) {
      nbAddPoint(cloud, nbVec(corner[0], corner[1], corner[2] / 2), -corner[2]);
    }
  }
  return nbAny((high > limit) | (low < -limit));
}

static int touchFace(const nbNarrowQuery *query, const View views[2], int box, Axis axis, dReal size, nbPatch *patch) {
  nbCloud cloud;
  nbPose frame;
  nbStartCloud(&cloud, nbVec(0, 0, box == 0 ? -1 : 1));
  bool wasCut = clipAgainstFace(query, &views[box], axis.first, size, &frame, &cloud);
  if (wasCut && axis.separation < 0 && cloud.depth < -0.9F * axis.separation - 1e-3F * size) {
    return nbCollideConvexes(query, patch); // The deepest corner is beside the face, so the face misleads.
  }
  if (cloud.count > query->maxPoints || (wasCut && cloud.count != 4)) {
    return nbFinishPatch(query, &frame, &cloud, size, patch);
  }
  for (int i = 0; query->probe && i < cloud.count; i++) {
    nbProbePoint(query->probe, &frame, &cloud.points[i], true);
  }
  patch->normal = nbScale(nbAxis(&frame, 2), cloud.normal.z);
  patch->count = cloud.count;
  for (int i = 0; i < cloud.count; i++) {
    patch->points[i] = (nbPatchPoint){nbPointToWorld(&frame, cloud.points[i].position), cloud.points[i].depth, -1, -1};
  }
  return cloud.count > 0;
}

/* ---- Edge against edge ---- */

/* The middle of the edge along `axis` that is farthest in a direction, from the box's centre. */
static nbVec3 leadingEdge(const View *view, int axis, nbVec3 direction, dReal *squareness) {
  nbWide local = nbWiden(nbVectorToLocal(view->pose, direction));
  nbWide corner = nbSelect(local < 0, -view->half, view->half);
  corner[axis] = 0;
  *squareness = nbMax(*squareness, greatestOf(nbWideAbs(local)));
  return nbVectorToWorld(view->pose, nbNarrow(corner));
}

static nbVec3 edgeNormal(const nbNarrowQuery *query, Axis axis) {
  nbVec3 normal =
      nbNormalizeOr(nbCross(nbAxis(query->pose1, axis.first), nbAxis(query->pose2, axis.second)), nbVec(0, 0, 1));
  return nbDot(normal, nbSub(nbPosition(query->pose1), nbPosition(query->pose2))) < 0 ? nbNegate(normal) : normal;
}

static int touchEdges(const nbNarrowQuery *query, const View views[2], Axis axis, nbPatch *patch) {
  nbVec3 normal = edgeNormal(query, axis), runA = nbAxis(query->pose1, axis.first),
         runB = nbAxis(query->pose2, axis.second);
  dReal squareness = 0;
  nbVec3 onA = leadingEdge(&views[0], axis.first, nbNegate(normal), &squareness);
  nbVec3 onB = nbAdd(nbSub(nbPosition(query->pose2), nbPosition(query->pose1)),
                     leadingEdge(&views[1], axis.second, normal, &squareness));
  nbVec3 offset = nbSub(onB, onA), across = nbCross(runA, runB);
  dReal sineSquared = nbLengthSquared(across);
  dReal alongA = nbDot(nbCross(offset, runB), across) / sineSquared,
        alongB = nbDot(nbCross(offset, runA), across) / sineSquared;
  if (nbAbs(alongA) > views[0].half[axis.first] || nbAbs(alongB) > views[1].half[axis.second]) {
    return nbCollideConvexes(query, patch); // The edges pass each other's ends.
  }
  nbGap gap = {.normal = normal, .distance = -nbDot(offset, normal)};
  gap.point = nbAdd(nbPosition(query->pose1), nbAddScaled(nbAddScaled(onA, runA, alongA), normal, -gap.distance / 2));
  if (gap.distance > query->margin) {
    return 0;
  }
  if (squareness > 0.97F || sineSquared < 0.06F) { // A face or an edge is nearly level, and more of it may touch.
    return nbSpreadConvexes(query, &gap, patch);
  }
  nbSinglePoint(patch, normal, gap.point, -gap.distance);
  if (query->probe) {
    nbProbePoint(query->probe, &NB_IDENTITY_POSE, patch->points, true);
  }
  return 1;
}

/* ---- Choosing the axis ---- */

/* `separations` holds the faces of each box, then three rows of edges; `chosen` is 3 * row + lane. */
static void probeAxes(const nbNarrowQuery *query, const nbWide *separations, int rows, int chosen) {
  nbVec3 first = nbPosition(query->pose1), second = nbPosition(query->pose2);
  for (int i = 0; i < 3 * rows; i++) {
    int row = i / 3, lane = i % 3;
    nbVec3 axis =
        row < 2 ? nbAxis(row == 0 ? query->pose1 : query->pose2, lane) : edgeNormal(query, (Axis){0, row - 2, lane});
    if (separations[row][lane] > -NB_INFINITY) {
      nbProbeAxis(query->probe, &NB_IDENTITY_POSE,
                  (uint32_t)nbMinInt(row, nbAxisEdges) | (i == chosen ? nbAxisChosen : 0),
                  nbDot(axis, nbSub(first, second)) < 0 ? nbNegate(axis) : axis, separations[row][lane],
                  nbScale(nbAdd(first, second), 0.5F));
    }
  }
}

int nbCollideBoxes(const nbNarrowQuery *query, nbPatch *patch) {
  View views[2];
  makeViews(query, views);
  nbWide separations[5];
  separations[0] = faceSeparations(&views[0], &views[1]);
  separations[1] = faceSeparations(&views[1], &views[0]);
  dReal faceA = greatestOf(separations[0]), faceB = greatestOf(separations[1]), face = nbMax(faceA, faceB);
  nbNoteClearance(query, face);
  if (!(face <= query->margin)) {
    if (query->probe) {
      probeAxes(query, separations, 2, 3 * (faceB > faceA) + greatestLane(separations[faceB > faceA]));
    }
    return 0;
  }
  nbWide halves = nbWideMin(views[0].half, views[0].otherHalf);
  dReal size = nbMax(-greatestOf(-halves), 0.01F * nbMin(greatestOf(views[0].half), greatestOf(views[1].half)));
  dReal rounding = 3e-7F * nbSum3(views[0].half + views[1].half + nbWideAbs(views[0].centre));
  separations[2] = edgeSeparations(&views[0], 0, rounding);
  separations[3] = edgeSeparations(&views[0], 1, rounding);
  separations[4] = edgeSeparations(&views[0], 2, rounding);
  dReal edge = greatestOf(nbWideMax(separations[2], nbWideMax(separations[3], separations[4])));

  // A face is preferred, and of two faces the first, so that a resting pair does not flicker between axes.
  int row = faceB > faceA + 2e-4F * size;
  if (edge > nbMin(face + 0.03F * nbAbs(face) + 1e-3F * size, query->margin)) {
    row = 2 +
          greatestLane((nbWide){greatestOf(separations[2]), greatestOf(separations[3]), greatestOf(separations[4]), 0});
  }
  int lane = greatestLane(separations[row]);
  if (query->probe) {
    probeAxes(query, separations, 5, 3 * row + lane);
  }
  nbNoteClearance(query, nbMax(face, edge));
  if (edge > query->margin) {
    return 0;
  }
  return row < 2 ? touchFace(query, views, row, (Axis){separations[row][lane], lane, 0}, size, patch)
                 : touchEdges(query, views, (Axis){edge, row - 2, lane}, patch);
}
