#include "narrow/nearest.h"

#include "shape/hull.h"

void nbNearestBetweenSegments(const nbSegment *a, const nbSegment *b, dReal *alongA, dReal *alongB) {
  nbVec3 offset = nbSub(b->middle, a->middle), across = nbCross(a->axis, b->axis);
  dReal sineSquared = nbLengthSquared(across), start;
  if (sineSquared > 1e-10F) {
    start = nbDot(nbCross(offset, b->axis), across) / sineSquared;
  } else {
    dReal middle = nbDot(offset, a->axis);
    start = (nbMax(middle - b->half, -a->half) + nbMin(middle + b->half, a->half)) / 2;
  }
  *alongB = nbNearestToPoint(b, nbAlong(a, nbClamp(start, -a->half, a->half)));
  *alongA = nbNearestToPoint(a, nbAlong(b, *alongB));
}

/* Half the derivative of the squared distance from the box, at four places on the segment. */
NB_INLINE nbWide slopesAt(const nbSegment *segment, nbVec3 half, nbWide along) {
  nbWide3 axis = nbSplat3(segment->axis), limit = nbSplat3(half);
  nbWide3 at = nbWideAddScaled(nbSplat3(segment->middle), axis, along);
  nbWide3 held = {nbWideClamp(at.x, -limit.x, limit.x), nbWideClamp(at.y, -limit.y, limit.y),
                  nbWideClamp(at.z, -limit.z, limit.z)};
  return nbWideDot(nbWideSub(at, held), axis);
}

NB_INLINE dReal greatestWhere(const nbMask where[2], nbWide first, nbWide second) {
  nbWide none = nbSplat(-NB_INFINITY);
  nbWide values = nbWideMax(nbSelect(where[0], first, none), nbSelect(where[1], second, none));
  values = nbWideMax(values, nbShuffle(values, values, 2, 3, 0, 1));
  return nbMax(values[0], values[1]);
}

/* That derivative rises in straight pieces, which meet where the segment crosses the plane of a face. So its zero
 * lies between two of eight places: the six crossings and the two ends. */
dReal nbNearestToBox(const nbSegment *segment, nbVec3 half) {
  nbWide axis = nbWiden(segment->axis), middle = nbWiden(segment->middle), limit = nbWiden(half),
         end = nbSplat(segment->half);
  nbMask crosses = nbWideAbs(axis) > 1e-12F; // Never in the fourth lane, which therefore holds the ends.
  nbWide slowness = 1.0F / nbSelect(crosses, axis, nbSplat(1));
  nbWide first = nbSelect(crosses, nbWideClamp((-limit - middle) * slowness, -end, end), -end);
  nbWide second = nbSelect(crosses, nbWideClamp((limit - middle) * slowness, -end, end), end);
  nbWide firstSlopes = slopesAt(segment, half, first), secondSlopes = slopesAt(segment, half, second);

  dReal level = 1e-6F * segment->half;
  const nbMask flat[] = {nbWideAbs(firstSlopes) <= level, nbWideAbs(secondSlopes) <= level};
  if (nbAny(flat[0] | flat[1])) {
    return (greatestWhere(flat, first, second) - greatestWhere(flat, -first, -second)) / 2;
  }
  if (!(firstSlopes[3] < 0 && secondSlopes[3] > 0)) {
    return firstSlopes[3] < 0 ? segment->half : -segment->half;
  }
  const nbMask falling[] = {firstSlopes < 0, secondSlopes < 0}, rising[] = {~falling[0], ~falling[1]};
  dReal before = greatestWhere(falling, first, second), fall = -greatestWhere(falling, firstSlopes, secondSlopes);
  dReal after = -greatestWhere(rising, -first, -second), rise = -greatestWhere(rising, -firstSlopes, -secondSlopes);
  return before + (after - before) * (fall / (fall + rise));
}
