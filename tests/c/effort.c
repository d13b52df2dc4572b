/* The step chooses its effort by error, keeps to its cap, and says what it did. */
#include "rig.h"

static nbWorldStats statsNow(void) {
  nbWorldStats stats;
  nbWorldGetStats(rig.world, &stats);
  return stats;
}

static nbIslandInfo islandOf(dBodyID body) {
  int count, at = nbBodyGetIsland(body);
  const nbIslandInfo *islands = nbWorldGetIslands(rig.world, &count);
  return CHECK_RANGE(at, 0, count - 1) ? islands[at] : (nbIslandInfo){0};
}

/* A tonne on a kilogram, on the floor. Returns the tonne. */
static dBodyID addHeavyOnLight(double x) {
  addCube(1, x, 0.5, 0);
  return addCube(1000, x, 1.5, 0);
}

static void eachIslandIsReportedWithItsParts(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    addFloor();
    dBodyID top = addHeavyOnLight(0), bob = addBall(1, 0.1F, 5, 2, 0), flyer = addBall(1, 0.1F, 9, 50, 0);
    addBallJoint(bob, NULL, 5, 3, 0);
    run(30);
    CHECK_EQUAL(statsNow().islands, 2);
    CHECK_EQUAL(islandOf(top).bodies, 2);
    CHECK_EQUAL(islandOf(top).manifolds, 2);
    CHECK_EQUAL(islandOf(top).joints, 0);
    CHECK_EQUAL(islandOf(bob).bodies, 1);
    CHECK_EQUAL(islandOf(bob).joints, 1);
    CHECK_EQUAL(nbBodyGetIsland(flyer), -1);
  }
}

static void theCountOfSubstepsIsALeast(void) {
  begin(builtIn);
  addFloor();
  dBodyID top = addHeavyOnLight(0);
  nbWorldSetSubsteps(rig.world, 7);
  for (int step = 0; step < 30; step++) {
    run(1);
    CHECK_RANGE(islandOf(top).substeps, 7, INFINITY);
  }
}

/* The cubes are 1 m high, so the tonne is as far under 1.5 m as its two contacts overlap. */
static void withNoWorkToSpareAnIslandIsSoftAndSaysSo(void) {
  for (int capped = 0; capped < 2; capped++) {
    begin(builtIn);
    addFloor();
    dBodyID top = addHeavyOnLight(0);
    nbWorldSetMaxWork(rig.world, capped ? 0 : nbDefaultMaxWork);
    run(120);
    nbIslandInfo island = islandOf(top);
    CHECK_EQUAL(island.capped, capped);
    CHECK_EQUAL(statsNow().cappedIslands, capped);
    CHECK_RANGE(island.error, capped ? 0.02 : 0, capped ? 1 : 0.001);
    CHECK_NEAR(statsNow().error, island.error, 0);
    CHECK_RANGE(1.5 - heightOf(top), island.error / 4 - 0.001, 2 * island.error + 0.001);
  }
}

/* A solve that has begun is finished, so a step may go somewhat over. */
static void manyNeedyIslandsKeepToTheCap(void) {
  enum { cap = 20000 };
  begin(builtIn);
  addFloor();
  for (int i = 0; i < 200; i++) {
    addHeavyOnLight(2 * i);
  }
  nbWorldSetMaxWork(rig.world, cap);
  for (int step = 0; step < 60; step++) {
    run(1);
    CHECK_RANGE(statsNow().work, 0, 1.2 * cap);
  }
  CHECK_RANGE(statsNow().cappedIslands, 1, 199);
}

static void aBadCapIsRefused(void) {
  begin(builtIn);
  CHECK_ERROR(nbWorldSetMaxWork(rig.world, -1), "must be from");
  CHECK_ERROR(nbWorldSetMaxWork(rig.world, 2 * nbLargestMaxWork), "must be from");
  CHECK_EQUAL(nbWorldGetMaxWork(rig.world), nbDefaultMaxWork);
}

RUN_TESTS(TEST(eachIslandIsReportedWithItsParts), TEST(theCountOfSubstepsIsALeast),
          TEST(withNoWorkToSpareAnIslandIsSoftAndSaysSo), TEST(manyNeedyIslandsKeepToTheCap), TEST(aBadCapIsRefused))
