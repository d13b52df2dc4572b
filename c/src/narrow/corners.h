/* The numbered corners of every core but a cylinder's. A search can start from the corners where the last one ended. */
#pragma once

#include "narrow/convex.h"

static inline dReal nbTowards(dReal direction, dReal half) { return __builtin_copysignf(half, direction); }

/* The index of the greatest dot product. Each group of four starts with an nbWide3. */
NB_INLINE int nbFarthestOf(const void *groups, size_t groupSize, int count, nbVec3 direction) {
  nbWide3 along = nbSplat3(direction);
  nbWide best = nbWideDot(*(const nbWide3 *)groups, along);
  nbMask index = {0, 1, 2, 3}, bestIndex = index;
  for (int i = 1; i < nbGroupsOfFour(count); i++) {
    nbWide value = nbWideDot(*(const nbWide3 *)((const char *)groups + (size_t)i * groupSize), along);
    index += nbLanes;
    bestIndex = (nbMask)nbSelect(best < value, (nbWide)index, (nbWide)bestIndex);
    best = nbWideMax(best, value);
  }
  nbWide greatest = nbWideMax(best, nbShuffle(best, best, 2, 3, 0, 1));
  greatest = nbWideMax(greatest, nbShuffle(greatest, greatest, 1, 0, 3, 2));
  int lane = __builtin_ctz((unsigned)nbMaskBits(best == greatest) | 8U);
  return nbMinInt(bestIndex[lane], count - 1);
}

/* A box's corner has a bit for each axis that it lies against. A point and a segment are boxes with sides of 0. */
NB_INLINE int nbFarthestCorner(const nbConvex *convex, nbVec3 direction) {
  if (convex->core == nbCoreTriangle) {
    const nbVec3 *corners = convex->triangle->corners;
    dReal second = nbDot(nbSub(corners[1], corners[0]), direction),
          third = nbDot(nbSub(corners[2], corners[0]), direction);
    return third > nbMax(second, 0) ? 2 : second > 0;
  }
  nbVec3 local = nbIntoConvex(convex, direction);
  if (convex->core == nbCoreHull) {
    return nbFarthestOf(convex->hull->widePoints, sizeof(nbWide3), convex->hull->pointCount, local);
  }
  return (local.x < 0) | (local.y < 0) << 1 | (local.z < 0) << 2;
}

NB_INLINE nbVec3 nbCornerAt(const nbConvex *convex, int corner) {
  if (convex->core == nbCoreTriangle) {
    return convex->triangle->corners[corner];
  }
  if (convex->core == nbCoreHull) {
    return nbPointOfConvex(convex, nbHullPoint(convex->hull, nbMinInt(corner, convex->hull->pointCount - 1)));
  }
  nbVec3 half = convex->half;
  return nbPointOfConvex(
      convex, nbVec(half.x * (1 - 2 * (corner & 1)), half.y * (1 - (corner & 2)), half.z * (1 - (corner >> 1 & 2))));
}
