/* Things that must stand, and things that must fall. */
#include "rig.h"

typedef struct Placed {
  dBodyID body;
  double x, y, z;
} Placed;

static Placed place(dReal kilograms, double x, double y, double z) {
  return (Placed){addCube(kilograms, x, y, z), x, y, z};
}

/* The farthest that any box gets from its place at any step. */
static double worstStray(const Placed *boxes, int count, int steps) {
  double worst = 0;
  for (int step = 0; step < steps; step++) {
    run(1);
    for (int i = 0; i < count; i++) {
      double stray = distanceTo(dBodyGetPosition(boxes[i].body), boxes[i].x, boxes[i].y, boxes[i].z);
      worst = stray <= worst ? worst : stray;
    }
  }
  return worst;
}

static void towersStandForThirtySeconds(void) {
  FOR_BOTH_PATHS(path) {
    for (int height = 20; height <= 40; height += 20) {
      Placed boxes[40];
      begin(path);
      addFloor();
      for (int i = 0; i < height; i++) {
        double x = randomBetween(-0.01, 0.01), z = randomBetween(-0.01, 0.01);
        boxes[i] = place(1, x, i + 0.5, z);
      }
      CHECK_RANGE(worstStray(boxes, height, 1800), 0, 0.1);
    }
  }
}

/* Effort that rose and fell with the load would pump a tower's slowest swing for ever. */
static void towersOfEveryHeightComeToRest(void) {
  for (int height = 15; height <= 60; height += 5) {
    begin(builtIn);
    addFloor();
    dBodyID top = NULL;
    for (int i = 0; i < height; i++) {
      top = addCube(1, 0, i + 0.5, 0);
    }
    run(300);
    double fastest = 0;
    for (int step = 0; step < 120; step++) {
      run(1);
      fastest = fmax(fastest, fabs(dBodyGetLinearVel(top)[1]));
    }
    NOTE("%d high", height);
    CHECK_RANGE(fastest, 0, 0.005);
  }
}

/* Warm starting alone does not hold these at four sub-steps; pinning does. */
static void aTowerOfTwentyStandsOnFourSubsteps(void) {
  FOR_BOTH_PATHS(path) {
    Placed boxes[20];
    begin(path);
    nbWorldSetSubsteps(rig.world, 4);
    addFloor();
    for (int i = 0; i < COUNT(boxes); i++) {
      boxes[i] = place(1, randomBetween(-0.01, 0.01), i + 0.5, 0);
    }
    CHECK_RANGE(worstStray(boxes, COUNT(boxes), 1800), 0, 0.5);
  }
}

static void aHeavyBoxRestsOnALightOne(void) {
  FOR_BOTH_PATHS(path) {
    for (int i = 0; i < 2; i++) {
      begin(path);
      addFloor();
      addCube(1, 0, 0.5, 0);
      Placed heavy = place(i ? 1000 : 100, 0.01, 1.5, 0);
      CHECK_RANGE(worstStray(&heavy, 1, 600), 0, i ? 0.05 : 0.02);
    }
  }
}

/* It stays exactly when its centre is over the support. */
static void anOverhangingBoxTopples(void) {
  FOR_BOTH_PATHS(path) {
    for (int over = 0; over < 2; over++) {
      begin(path);
      addFloor();
      addCube(1, 0, 0.5, 0);
      dBodyID top = addCube(1, over ? 0.52 : 0.48, 1.5, 0);
      run(300);
      CHECK_NEAR(heightOf(top), over ? 0.5 : 1.5, 0.01);
    }
  }
}

/* A box twice as tall as wide tips at atan(1/2) = 26.6 degrees. Pinned arms must not hide a slow tilt. */
static void aSlowTiltTopplesABoxAtTheRightAngle(void) {
  FOR_BOTH_PATHS(path) {
    begin(path);
    setSurface(1, 0);
    dBodyID table = addBrick(1, (const dReal[]){8, 0.2F, 8}, 0, -0.1, 0);
    dBodyID box = addBrick(1, (const dReal[]){0.5F, 1, 0.5F}, 0, 0.5, 0);
    dBodySetKinematic(table);
    dBodySetAngularVel(table, 0, 0, (dReal)(PI / 180));
    run(25 * 60);
    CHECK_NEAR(dBodyGetQuaternion(box)[3], dBodyGetQuaternion(table)[3], 0.005);
    run(4 * 60);
    CHECK_RANGE(dBodyGetQuaternion(box)[3] - dBodyGetQuaternion(table)[3], 0.1, 2);
  }
}

static void stacksStandAtAnyScale(void) {
  const dReal sizes[] = {0.01F, 0.1F, 10, 100};
  for (int s = 0; s < COUNT(sizes); s++) {
    dReal size = sizes[s];
    begin(builtIn);
    NOTE("cubes of %g m", size);
    dCreatePlane(rig.space, 0, 1, 0, 0);
    dBodyID top = NULL;
    for (int i = 0; i < 3; i++) {
      top =
          addBrick(1000 * size * size * size, (const dReal[]){size, size, size}, 0.02 * size * i, (i + 0.5) * size, 0);
    }
    run(300);
    CHECK_VECTOR(dBodyGetPosition(top), 0.04 * size, 2.5 * size, 0, 0.003 + 0.001 * size);
  }
}

RUN_TESTS(TEST(towersStandForThirtySeconds), TEST(towersOfEveryHeightComeToRest),
          TEST(aTowerOfTwentyStandsOnFourSubsteps), TEST(aHeavyBoxRestsOnALightOne), TEST(anOverhangingBoxTopples),
          TEST(aSlowTiltTopplesABoxAtTheRightAngle), TEST(stacksStandAtAnyScale))
