/* Sorting joints into batches, and deciding which of their rows go where. */
#include "solver/joint_batch.h"

typedef struct Layout {
  uint8_t lockCount, otherCount;
  uint8_t sources[nbMaxJointRows]; /* The locks, then the others. */
} Layout;

static Layout layOut(const nbIterative *solver, nbJointLink *link) {
  if (isStillPivot(link)) {
    return (Layout){3, 0, {0, 1, 2}};
  }
  nbRow rows[nbMaxJointRows];
  uint8_t others[nbMaxJointRows];
  Layout layout = {0};
  link->bounces = false;
  for (int i = 0, count = buildRows(solver, link, false, rows); i < count; i++) {
    if (rows[i].kind == nbRowLock && layout.lockCount < mostLocks && !isSofter(solver, &link->ends, &rows[i])) {
      layout.sources[layout.lockCount++] = (uint8_t)i;
    } else {
      others[layout.otherCount++] = (uint8_t)i;
    }
    link->bounces |= rows[i].kind == nbRowStop && rows[i].bounce > 0;
  }
  memcpy(layout.sources + layout.lockCount, others, layout.otherCount);
  return layout;
}

/* Writes the batch's header, and returns the bytes that it needs in all. */
static size_t describeBatch(const nbIterative *solver, const Layout *layouts, int at, Batch *batch) {
  const int *lanes = solver->joints.lanes + nbLanes * at;
  int locks = 0, others = 0;
  bool reports = false;
  for (int lane = 0; lane < nbLanes && lanes[lane] >= 0; lane++) {
    locks = nbMaxInt(locks, layouts[lanes[lane]].lockCount);
    others = nbMaxInt(others, layouts[lanes[lane]].otherCount);
    reports |= solver->problem.joints[lanes[lane]].report != NULL;
  }
  size_t rows = (size_t)locks + others, laws = sizeof(Batch) + rows * sizeof(Row);
  size_t projections = laws + others * sizeof(Law), report = projections + rows * locks * sizeof(nbWide);
  if (batch) {
    *batch = (Batch){.lockCount = locks,
                     .rowCount = locks + others,
                     .laws = (Law *)((char *)batch + laws),
                     .projections = (nbWide *)((char *)batch + projections),
                     .report = reports ? (Report *)((char *)batch + report) : NULL};
    memset(batch->sources, noRow, sizeof batch->sources);
    for (int lane = 0; lane < nbLanes && lanes[lane] >= 0; lane++) {
      const Layout *layout = &layouts[lanes[lane]];
      batch->links[lane] = &solver->problem.joints[lanes[lane]];
      for (int i = 0; i < layout->lockCount + layout->otherCount; i++) {
        batch->sources[i < layout->lockCount ? i : locks + i - layout->lockCount][lane] = layout->sources[i];
      }
    }
  }
  return reports ? report + sizeof(Report) + rows * sizeof(Jacobian) : report;
}

bool nbArrangeJoints(nbIterative *solver) {
  const nbProblem *problem = &solver->problem;
  nbColourItem *items = nbScratchArray(solver->scratch, nbColourItem, problem->jointCount);
  Layout *layouts = nbScratchArray(solver->scratch, Layout, problem->jointCount);
  int count = 0;
  for (int i = 0; layouts && i < problem->jointCount; i++) {
    layouts[i] = layOut(solver, &problem->joints[i]);
    const int *index = problem->joints[i].ends.index;
    int rows = layouts[i].lockCount + layouts[i].otherCount;
    if (!solver->core || !nbIsInCore(solver, problem->contactCount + i)) {
      items[count++] = (nbColourItem){i, index[0], index[1], nbMaxInt(nbMinInt(rows, nbItemSizes), 1)};
    }
  }
  if (!layouts || !nbColourItems(solver->scratch, items, count, problem->bodyCount, false, &solver->joints)) {
    return false;
  }
  size_t size = 0;
  for (int i = 0; i < solver->joints.count; i++) {
    size += describeBatch(solver, layouts, i, NULL);
  }
  solver->jointBatches = nbScratchArray(solver->scratch, Batch *, solver->joints.count);
  char *bytes = nbScratchTake(solver->scratch, size, 1);
  for (int i = 0; bytes && i < solver->joints.count; i++) {
    solver->jointBatches[i] = (Batch *)bytes;
    bytes += describeBatch(solver, layouts, i, solver->jointBatches[i]);
  }
  return bytes != NULL;
}
