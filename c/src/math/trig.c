#include "math/trig.h"

/* The series run in double, so that the only error left is the final rounding to float. */
#define PI 3.14159265358979323846

static double usable(dReal angle) { return nbAbs(angle) <= 1e9F ? angle : 0; }

static int nearestInteger(double value) { return (int)(value < 0 ? value - 0.5 : value + 0.5); }

/* sin(angle + shift * pi / 2), by Taylor's series about the nearest multiple of pi / 2. */
static double shiftedSine(double angle, int shift) {
  int quarters = nearestInteger(angle * (2 / PI));
  double x = angle - quarters * (PI / 2), square = x * x, sum = 1;
  unsigned quadrant = (unsigned)(quarters + shift) & 3U;
  static const double sineRatios[] = {1. / 156, 1. / 110, 1. / 72, 1. / 42, 1. / 20, 1. / 6};
  static const double cosineRatios[] = {1. / 132, 1. / 90, 1. / 56, 1. / 30, 1. / 12, 1. / 2};
  const double *ratios = quadrant & 1 ? cosineRatios : sineRatios;
  for (int i = 0; i < 6; i++) {
    sum = 1 - sum * square * ratios[i];
  }
  sum = quadrant & 1 ? sum : sum * x;
  return quadrant & 2 ? -sum : sum;
}

dReal nbSin(dReal angle) { return (dReal)shiftedSine(usable(angle), 0); }
dReal nbCos(dReal angle) { return (dReal)shiftedSine(usable(angle), 1); }

/* The arc whose tangent is rise / run, for 0 <= rise <= run. */
static double firstOctantArc(double rise, double run) {
  static const double terms[] = {1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11,
                                 1. / 9,  1. / 7,  1. / 5,  1. / 3,  1};
  bool upperHalf = rise > 0.41421356237 * run; // Measured from pi / 4, the series converges as fast as near 0.
  double x = upperHalf ? (rise - run) / (rise + run) : rise / run, square = x * x, sum = 0;
  for (int i = 0; i < 11; i++) {
    sum = terms[i] - sum * square;
  }
  return (upperHalf ? PI / 4 : 0) + sum * x;
}

static dReal arc(double y, double x) {
  double rise = __builtin_fabs(y), run = __builtin_fabs(x);
  if (!(rise + run > 0)) {
    return 0;
  }
  double angle = rise <= run ? firstOctantArc(rise, run) : PI / 2 - firstOctantArc(run, rise);
  angle = x < 0 ? PI - angle : angle;
  return (dReal)(y < 0 ? -angle : angle);
}

dReal nbAtan2(dReal y, dReal x) { return arc(y, x); }

dReal nbAsin(dReal sine) {
  double y = nbClamp(sine, -1, 1);
  return arc(y, __builtin_sqrt(1 - y * y));
}

dReal nbAcos(dReal cosine) {
  double x = nbClamp(cosine, -1, 1);
  return arc(__builtin_sqrt(1 - x * x), x);
}

dReal nbWrapAngle(dReal angle) {
  if (nbAbs(angle) <= NB_PI) {
    return angle;
  }
  double value = usable(angle);
  return (dReal)(value - nearestInteger(value / (2 * PI)) * (2 * PI));
}

nbQuat nbQuatAbout(nbVec3 axis, dReal angle) {
  nbVec3 part = nbScale(axis, nbSin(angle / 2));
  return (nbQuat){nbCos(angle / 2), part.x, part.y, part.z};
}

nbVec3 nbTurnBetween(nbQuat from, nbQuat to) {
  nbQuat turn = nbQuatMul(to, nbConjugate(from));
  nbVec3 axis = nbScale(nbVec(turn.x, turn.y, turn.z), turn.w < 0 ? -1 : 1);
  dReal sine = nbLength(axis);
  return nbScale(axis, sine > 0.03F ? 2 * nbAtan2(sine, nbAbs(turn.w)) / sine : 2 + sine * sine / 3);
}
