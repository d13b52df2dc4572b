/* The matrix J M^-1 J' + softness is positive definite, so the problem is the minimum of a convex quadratic within a
 * box. An active-set method finds it: minimise over the free rows, stop at the first bound in the way and hold that row
 * there, and free again the rows whose bound pulls the wrong way. Every move goes downhill and stays within the
 * bounds, so redundant rows cannot make it cycle or give up. */
#include "solver/lcp.h"

#include "math/vector.h"

void nbPrepareLcp(nbLcp *lcp, nbScratch *scratch) {
  int count = lcp->count;
  double *elements = nbScratchArray(scratch, double, count *count);
  lcp->factor = nbScratchArray(scratch, double *, count);
  lcp->freeRows = nbScratchArray(scratch, int, count);
  lcp->firstColumns = nbScratchArray(scratch, int, count);
  lcp->isFree = nbScratchArray(scratch, bool, count);
  lcp->step = nbScratchArray(scratch, double, count);
  lcp->cosines = nbScratchArray(scratch, double, count);
  lcp->sines = nbScratchArray(scratch, double, count);
  for (int i = 0; i < count && !nbScratchFailed(scratch); i++) {
    lcp->factor[i] = elements + i * count;
  }
}

static inline double dot6(const double *a, const double *b) {
  return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5]);
}

/* Four sums at once, since one would wait for each addition in turn. */
static inline double dotRange(const double *a, const double *b, int from, int to) {
  double sums[4] = {0, 0, 0, 0};
  for (; from + 4 <= to; from += 4) {
    for (int lane = 0; lane < 4; lane++) {
      sums[lane] += a[from + lane] * b[from + lane];
    }
  }
  for (; from < to; from++) {
    sums[0] += a[from] * b[from];
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* The speed that a unit impulse of `b` gives to `a`. */
static inline double coupling(const nbLcpRow *a, const nbLcpRow *b) {
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    if (a->bodies[i / 2] == b->bodies[i % 2] && a->bodies[i / 2] != 0) {
      sum += dot6(a->jacobian[i / 2], b->response[i % 2]);
    }
  }
  return sum;
}

/* By how much the row's speed falls short. */
static inline double shortfall(const nbLcp *lcp, const nbLcpRow *row) {
  double speed =
      dot6(row->jacobian[0], lcp->velocities[row->bodies[0]]) + dot6(row->jacobian[1], lcp->velocities[row->bodies[1]]);
  return row->target - speed - row->softness * row->impulse;
}

static inline void setImpulse(nbLcp *lcp, nbLcpRow *row, double impulse) {
  for (int side = 0; side < 2; side++) {
    for (int i = 0; i < 6; i++) {
      lcp->velocities[row->bodies[side]][i] += (impulse - row->impulse) * row->response[side][i];
    }
  }
  row->impulse = impulse;
}

/* Appends one row to the factor. */
static void freeRow(nbLcp *lcp, int index) {
  const nbLcpRow *row = &lcp->rows[index];
  int place = lcp->freeCount++, first = place;
  double *line = lcp->factor[place];
  for (int k = 0; k < place; k++) {
    double value = coupling(row, &lcp->rows[lcp->freeRows[k]]);
    first = value != 0 && first == place ? k : first;
    if (first < place) {
      line[k] = (value - dotRange(line, lcp->factor[k], nbMaxInt(first, lcp->firstColumns[k]), k)) / lcp->factor[k][k];
    }
  }
  double pivot = coupling(row, row) - dotRange(line, line, first, place);
  line[place] = __builtin_sqrt((pivot > 0 ? pivot : 0) + row->softness); // A redundant row has only its softness left.
  lcp->firstColumns[place] = first;
  lcp->freeRows[place] = index;
  lcp->isFree[index] = true;
}

/* Takes a row out of the factor. Plane rotations fold its column into those after it. */
static void holdRow(nbLcp *lcp, int place) {
  double *spare = lcp->factor[place];
  lcp->isFree[lcp->freeRows[place]] = false;
  for (int i = place + 1; i < lcp->freeCount; i++) {
    double *line = lcp->factor[i];
    int first = lcp->firstColumns[i];
    double carried = first <= place ? line[place] : 0;
    for (int k = nbMaxInt(first, place + 1); k < i; k++) {
      line[k - 1] = lcp->cosines[k] * line[k] + lcp->sines[k] * carried;
      carried = lcp->cosines[k] * carried - lcp->sines[k] * line[k];
    }
    double diagonal = __builtin_sqrt(line[i] * line[i] + carried * carried);
    lcp->cosines[i] = line[i] / diagonal;
    lcp->sines[i] = carried / diagonal;
    line[i - 1] = diagonal;
    lcp->factor[i - 1] = line;
    lcp->firstColumns[i - 1] = first > place ? first - 1 : first;
    lcp->freeRows[i - 1] = lcp->freeRows[i];
  }
  lcp->factor[--lcp->freeCount] = spare;
}

/* The change of the free impulses that would leave none of their rows short. */
static void findStep(nbLcp *lcp) {
  double *step = lcp->step;
  for (int i = 0; i < lcp->freeCount; i++) {
    const double *line = lcp->factor[i];
    step[i] = (shortfall(lcp, &lcp->rows[lcp->freeRows[i]]) - dotRange(line, step, lcp->firstColumns[i], i)) / line[i];
  }
  for (int i = lcp->freeCount - 1; i >= 0; i--) {
    const double *line = lcp->factor[i];
    double value = step[i] /= line[i];
    for (int k = lcp->firstColumns[i]; k < i; k++) {
      step[k] -= line[k] * value;
    }
  }
}

static double boundAhead(const nbLcpRow *row, double step) { return step < 0 ? row->low : row->high; }

/* The share of its step that a row can take, if that is not all of it. */
static double shareOf(const nbLcpRow *row, double step) {
  double room = boundAhead(row, step) - row->impulse;
  return __builtin_fabs(step) > __builtin_fabs(room) ? room / step : 1;
}

/* Goes as far along the step as the bounds allow, holds the rows that stop it, and returns the share taken. */
static double takeStep(nbLcp *lcp) {
  double share = 1;
  for (int i = 0; i < lcp->freeCount; i++) {
    double own = shareOf(&lcp->rows[lcp->freeRows[i]], lcp->step[i]);
    share = own < share ? own : share;
  }
  for (int i = lcp->freeCount - 1; i >= 0; i--) {
    nbLcpRow *row = &lcp->rows[lcp->freeRows[i]];
    if (share < 1 && shareOf(row, lcp->step[i]) <= share * (1 + 1e-9)) {
      setImpulse(lcp, row, boundAhead(row, lcp->step[i]));
      holdRow(lcp, i);
    } else if (share > 0) {
      setImpulse(lcp, row, row->impulse + share * lcp->step[i]);
    }
  }
  return share;
}

static bool wantsToMove(const nbLcp *lcp, const nbLcpRow *row, double tolerance) {
  double lack = shortfall(lcp, row);
  return (lack > tolerance && row->impulse < row->high) || (lack < -tolerance && row->impulse > row->low);
}

void nbSolveLcp(nbLcp *lcp) {
  double tolerance = 0;
  lcp->freeCount = 0;
  for (int i = 0; i < lcp->count; i++) {
    const nbLcpRow *row = &lcp->rows[i];
    double lack = shortfall(lcp, row), size = __builtin_fabs(lack - row->target);
    tolerance = 1e-9 * size > tolerance ? 1e-9 * size : tolerance;
    lcp->isFree[i] = false;
    if (row->low < row->high) {
      freeRow(lcp, i);
    }
  }
  // Only rounding could exhaust the budget, and the impulses would then still be within their bounds.
  for (int budget = 20 * lcp->count + 20; budget > 0;) {
    do {
      findStep(lcp);
    } while (takeStep(lcp) < 1 && --budget > 0);
    int before = lcp->freeCount;
    for (int i = 0; i < lcp->count; i++) {
      if (!lcp->isFree[i] && wantsToMove(lcp, &lcp->rows[i], tolerance + 1e-14)) {
        freeRow(lcp, i);
      }
    }
    budget = lcp->freeCount > before ? budget - 1 : 0;
  }
}
