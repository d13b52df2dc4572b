/* Which pairs spaces find, through callbacks and on the built-in pass. */
#include "rig.h"
#include "space_kinds.h"

#include <stdlib.h>

/* ---- Figure 1. Spaces are A, B and C, and geoms 1 to 5. ---- */

static struct {
  dSpaceID spaces[3];
  dGeomID geoms[5];
  char pairs[40][3];
  int count;
} figure;

static void buildFigure(int mix) {
  static char names[] = "ABC12345";
  static const int homes[] = {0, 1, 1, 2, 2};
  begin(builtIn);
  NOTE("mix %d", mix);
  for (int i = 0; i < 3; i++, mix /= kindCount) {
    figure.spaces[i] = createSpace(mix % kindCount, i ? figure.spaces[0] : NULL);
    dGeomSetData((dGeomID)figure.spaces[i], &names[i]);
  }
  for (int i = 0; i < 5; i++) {
    figure.geoms[i] = dCreateSphere(figure.spaces[homes[i]], 1);
    dGeomSetData(figure.geoms[i], &names[3 + i]);
    dBodyID body = dBodyCreate(rig.world);
    dBodySetPosition(body, 0.1F * (dReal)i, 0, 0);
    dGeomSetBody(figure.geoms[i], body);
  }
}

static void notePair(void *ordered, dGeomID a, dGeomID b) {
  char first = *(char *)dGeomGetData(a), second = *(char *)dGeomGetData(b);
  bool swap = !ordered && second < first;
  (void)snprintf(figure.pairs[figure.count++], 3, "%c%c", swap ? second : first, swap ? first : second);
}

static int compareNames(const void *a, const void *b) { return strcmp(a, b); }

static bool pairsAre(const char *expected) {
  char text[3 * COUNT(figure.pairs) + 1] = "";
  qsort(figure.pairs, (size_t)figure.count, sizeof figure.pairs[0], compareNames);
  for (int i = 0; i < figure.count; i++) {
    (void)snprintf(text + 3 * i, 4, "%.2s ", figure.pairs[i]);
  }
  figure.count = 0;
  return strcmp(text, expected) == 0;
}

static void figureOneGivesItsFourLists(void) {
  for (int mix = 0; mix < kindCount * kindCount * kindCount; mix++) {
    buildFigure(mix);
    dSpaceCollide(figure.spaces[0], NULL, notePair);
    CHECK(pairsAre("1B 1C BC "));
    dSpaceCollide(figure.spaces[1], NULL, notePair);
    CHECK(pairsAre("23 "));
    dSpaceCollide2((dGeomID)figure.spaces[1], (dGeomID)figure.spaces[2], &figure, notePair);
    CHECK(pairsAre("24 25 34 35 "));
    dSpaceCollide2(figure.geoms[0], (dGeomID)figure.spaces[1], &figure, notePair);
    CHECK(pairsAre("12 13 "));
  }
}

static bool passFinds(nbStrategy strategy, const char *expected) {
  nbWorldSetStrategy(rig.world, strategy);
  nbWorldAdvance(rig.world, figure.spaces[0], 1e-4F);
  nbContactInfo contacts[COUNT(figure.pairs)];
  for (int i = nbWorldGetContacts(rig.world, contacts, COUNT(contacts)) - 1; i >= 0; i--) {
    notePair(NULL, nbLookUp(nbContextGetCurrent(), contacts[i].geom1, 0, nbObjectGeom),
             nbLookUp(nbContextGetCurrent(), contacts[i].geom2, 0, nbObjectGeom));
  }
  return pairsAre(expected);
}

static void eachStrategyReachesItsOwnPairs(void) {
  for (int mix = 0; mix < kindCount * kindCount * kindCount; mix++) {
    buildFigure(mix);
    CHECK(passFinds(nbStrategyOnce, "12 13 14 15 23 24 25 34 35 45 "));
    CHECK(passFinds(nbStrategyRecursive, "12 13 14 15 23 23 24 25 34 35 45 45 "));
    CHECK(passFinds(nbStrategySkipInteriors, "12 13 14 15 24 25 34 35 "));
    nbSpaceSetInterior(figure.spaces[2], 0);
    CHECK(passFinds(nbStrategyOnce, "12 13 14 15 23 24 25 34 35 "));
  }
}

static nbExplanation explain(int first, int second) {
  nbExplanation explanation;
  CHECK(nbWorldExplain(rig.world, figure.spaces[0], figure.geoms[first - 1], figure.geoms[second - 1], &explanation));
  return explanation;
}

static void whyNotGivesTheFirstObstacle(void) {
  buildFigure(0);
  dGeomID one = figure.geoms[0], two = figure.geoms[1], space2 = (dGeomID)figure.spaces[1];
  CHECK_EQUAL(explain(1, 2).reason, nbReasonTouching);
  CHECK_NEAR(explain(1, 2).distance, -1.9, 1e-5);
  nbWorldSetStrategy(rig.world, nbStrategyRecursive);
  CHECK_EQUAL(explain(4, 5).visits, 2);
  nbWorldSetStrategy(rig.world, nbStrategySkipInteriors);
  CHECK_EQUAL(explain(4, 5).reason, nbReasonInteriorNotVisited);
  CHECK_EQUAL(explain(4, 5).culprit, nbGetHandle(figure.spaces[2]).id);

  nbWorldSetStrategy(rig.world, nbStrategyRecursive);
  dGeomSetPosition(figure.geoms[3], 20, 0, 0);
  dGeomSetPosition(figure.geoms[4], 20, 1, 0);
  CHECK_EQUAL(explain(4, 5).reason, nbReasonInteriorNotVisited);

  dBodyDisable(dGeomGetBody(one));
  dBodyDisable(dGeomGetBody(two));
  CHECK_EQUAL(explain(1, 2).reason, nbReasonAsleep);
  nbGeomSetSensor(one, 1);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonSensor);
  nbGeomSetSensor(one, 0);
  dGeomSetPosition(two, 1.8F, 1.8F, 0);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonShapesApart);
  CHECK_NEAR(explain(1, 2).distance, 1.8 * sqrt(2) - 2, 1e-5);
  dGeomSetPosition(two, 3, 0, 0);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonBoundsApart);
  dBodySetKinematic(dGeomGetBody(one));
  dBodySetKinematic(dGeomGetBody(two));
  CHECK_EQUAL(explain(1, 2).reason, nbReasonBothStatic);
  dGeomSetCategoryBits(space2, 0);
  dGeomSetCollideBits(space2, 0);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonBits);
  CHECK_EQUAL(explain(1, 2).otherCulprit, nbGetHandle(space2).id);
  dGeomDisable(space2);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonDisabled);
  dGeomSetBody(two, dGeomGetBody(one));
  CHECK_EQUAL(explain(1, 2).reason, nbReasonSameBody);
  dSpaceRemove(figure.spaces[0], space2);
  CHECK_EQUAL(explain(1, 2).reason, nbReasonNotInHierarchy);
}

/* ---- Against brute force ---- */

enum { crowd = 150 };
static struct {
  dGeomID geoms[crowd];
  unsigned char seen[crowd][crowd];
} scene;

static void tally(void *data, dGeomID a, dGeomID b) {
  if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
    dSpaceCollide2(a, b, data, tally);
  } else {
    scene.seen[(dGeomID *)dGeomGetData(a) - scene.geoms][(dGeomID *)dGeomGetData(b) - scene.geoms]++;
  }
}

static void scatter(dGeomID geom, double reach) {
  dReal at[3];
  for (int axis = 0; axis < 3; axis++) {
    at[axis] = (reach < 1 ? dGeomGetPosition(geom)[axis] : 0) + (dReal)randomBetween(-reach, reach);
  }
  dGeomSetPosition(geom, at[0], at[1], at[2]);
}

static void renewGeom(int i, dSpaceID space) {
  dReal size = (dReal)(0.05 * pow(100, randomBetween(0, 1)));
  scene.geoms[i] = i % 2 ? dCreateSphere(space, size / 2) : dCreateBox(space, size, size / 3, size / 2);
  dGeomSetData(scene.geoms[i], &scene.geoms[i]);
  if (i % 3) {
    dGeomSetBody(scene.geoms[i], dBodyCreate(rig.world));
    dBodySetLinearVel(dGeomGetBody(scene.geoms[i]), (dReal)randomBetween(-9, 9), 0, 0);
  }
  scatter(scene.geoms[i], 7);
}

static int countMistakes(int *overlaps) {
  dReal boxes[crowd][6];
  int mistakes = 0;
  for (int i = 0; i < crowd; i++) {
    dGeomGetAABB(scene.geoms[i], boxes[i]);
    for (int k = 0; k <= i; k++) {
      bool overlap = k < i;
      for (int low = 0; low < 6; low += 2) {
        overlap = overlap && boxes[i][low] <= boxes[k][low + 1] && boxes[k][low] <= boxes[i][low + 1];
      }
      mistakes += scene.seen[i][k] + scene.seen[k][i] != overlap;
      *overlaps += overlap;
    }
  }
  return mistakes;
}

static void churn(int i, dSpaceID space) {
  dGeomID geom = scene.geoms[i];
  int fate = randomBelow(40);
  if (fate == 0) {
    dGeomDestroy(geom);
    renewGeom(i, space);
  } else if (fate == 1) {
    dSpaceRemove(dGeomGetSpace(geom), geom);
    dSpaceAdd(space, geom);
  } else if (fate < 8) {
    scatter(geom, fate == 2 ? 7 : (fate == 3 && i < 9 ? 1e20 : 0.3));
  } else if (fate < 12 && dGeomGetBody(geom)) {
    (fate % 2 ? dBodyDisable : dBodyEnable)(dGeomGetBody(geom));
  }
}

static void everyKindAgreesWithBruteForceThroughChurn(void) {
  for (int trial = 0; trial < 2 * kindCount; trial++) {
    begin(callback);
    NOTE("trial %d", trial);
    dWorldSetGravity(rig.world, 0, 0, 0);
    dSpaceID spaces[6] = {createSpace(trial % kindCount, NULL)};
    int spaceCount = trial < kindCount ? 1 : COUNT(spaces), overlaps = 0;
    for (int i = 1; i < spaceCount; i++) {
      spaces[i] = createSpace((trial + i) % kindCount, spaces[randomBelow(i)]);
    }
    for (int i = 0; i < crowd; i++) {
      renewGeom(i, spaces[randomBelow(spaceCount)]);
    }
    for (int frame = 0; frame < 60; frame++) {
      memset(scene.seen, 0, sizeof scene.seen);
      for (int i = 0; i < spaceCount; i++) {
        dSpaceCollide(spaces[i], NULL, tally);
      }
      CHECK_EQUAL(countMistakes(&overlaps), 0);
      dWorldQuickStep(rig.world, DT);
      for (int i = 0; i < crowd; i++) {
        churn(i, spaces[randomBelow(spaceCount)]);
      }
    }
    CHECK_RANGE(overlaps, 1000, 1e6);
  }
}

static void aRunawayBodyHarmsNoOther(void) {
  for (int kind = 0; kind < 2 * kindCount; kind++) {
    begin(kind % 2 ? callback : builtIn);
    rig.space = createSpace(kind / 2, NULL);
    dCreatePlane(rig.space, 0, 1, 0, 0);
    dBodyID stays = addBall(1, 0.5F, 0, 0.5, 0), leaves = addBall(1, 0.5F, 3, 0.5, 0);
    run(5);
    dBodySetPosition(leaves, 3, 1e12F, 0);
    run(60);
    CHECK_NEAR(heightOf(stays), 0.5, 0.01);
  }
}

static void everyKindShowsItsCellsAndBeatsBruteForce(void) {
  for (int kind = 1; kind < kindCount; kind++) {
    NOTE("kind %d", kind);
    dSpaceID space = createSpace(kind, NULL);
    for (int i = 0; i < 400; i++) {
      int column = i % 20, row = i / 20;
      dGeomSetPosition(dCreateSphere(space, 0.1F), 0.6F * (dReal)column - 5.7F, 0, 0.6F * (dReal)row - 5.7F);
    }
    dSpaceCollide(space, NULL, tally);
    nbSpaceCell cells[800];
    int members = 0;
    for (int i = nbSpaceGetCells(space, cells, COUNT(cells)) - 1; i >= 0; i--) {
      members += cells[i].members;
    }
    CHECK_EQUAL(members, 400);
    CHECK_EQUAL(nbSpaceCountTests(space, dSimpleSpaceClass), 400 * 399 / 2.0);
    CHECK_RANGE(nbSpaceCountTests(space, dSpaceGetClass(space)), 0, 400 * 399 / 8.0);
  }
}

RUN_TESTS(TEST(figureOneGivesItsFourLists), TEST(eachStrategyReachesItsOwnPairs), TEST(whyNotGivesTheFirstObstacle),
          TEST(everyKindAgreesWithBruteForceThroughChurn), TEST(aRunawayBodyHarmsNoOther),
          TEST(everyKindShowsItsCellsAndBeatsBruteForce))
