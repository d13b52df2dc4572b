/* Solids bear their loads, whatever the sizes, the masses and the direction. */
#include "trial.h"

static double strayOf(dBodyID body, Vector start) { return lengthOf(minus(positionOf(body), start)); }

/* The farthest that any actor ends from where it is now, after `time`. `act` is called before each step. */
static double farthestStray(double time, void (*act)(void)) {
  static Vector starts[mostActors];
  for (int i = 0; i < trial.actorCount; i++) {
    starts[i] = positionOf(trial.actors[i]);
  }
  for (int left = stepsIn(time); left > 0; left--) {
    if (act) {
      act();
    }
    step();
  }
  double farthest = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    double stray = strayOf(trial.actors[i], starts[i]);
    farthest = stray <= farthest ? farthest : stray;
  }
  return farthest;
}

/* A block, an upright cylinder or a hull with a block's corners, 1 high, turned anyhow about the vertical. */
static dBodyID addBlock(double width, double mass, Vector at) {
  double angle = randomBetween(0, PI);
  Place place = {at, {cos(angle), 0, sin(angle)}, {sin(angle), 0, -cos(angle)}, upright.z};
  int kind = randomBelow(4);
  if (kind > 0) {
    return addActor(kind == 1 ? cylinderKind : boxKind, (Vector){width / 2, width / 2, 0.5}, mass, place);
  }
  return addBodyFor(addHullBox((Vector){width / 2, width / 2, 0.5}, place), mass, place);
}

static void addTower(int height, double growth, double x) {
  for (int i = 0; i < height; i++) {
    Vector at = plus((Vector){x, i + 0.5, 0}, randomVector(-0.03, 0.03));
    addBlock(randomBetween(1, 1.3), pow(growth, i), (Vector){at.x, i + 0.5, at.z});
  }
}

/* The error is a share of its height. */
LAW(aTowerStands, .bound = 0.01, .trials = 40, .smallest = 0.01, .largest = 100) {
  int height = 2 + randomBelow(15);
  addGround(5);
  addTower(height, pow(randomScale(0.001, 1000), 1.0 / (height - 1)), 0);
  return farthestStray(fmin(4 / trial.second + 20, 400), NULL) / height;
}

/* A crowd of idle blocks touches the tower's foot, which makes one large island of them all. */
LAW(aTowerStandsAmongIdleNeighbours, .bound = 0.02, .trials = 10, .smallest = 0.05, .largest = 10) {
  int height = 2 + randomBelow(5), side = 5 + 2 * randomBelow(8);
  double ratio = randomScale(10, 1000);
  addGround(side);
  for (int i = 0; i < side * side; i++) {
    int column = i % side - side / 2, row = i / side - side / 2;
    addActor(boxKind, (Vector){0.5, 0.5, 0.5}, 1, placeAt(column, 0.5, row));
  }
  for (int i = 1; i < height; i++) {
    addActor(boxKind, (Vector){0.45, 0.5, 0.45}, pow(ratio, (double)i / (height - 1)), placeAt(0, i + 0.5, 0));
  }
  return farthestStray(2 / trial.second + 5, NULL) / height;
}

LAW(aBrickWallStands, .bound = 0.02, .trials = 8, .smallest = 0.05, .largest = 10) {
  int width = 3 + randomBelow(10), height = 4 + randomBelow(12);
  addGround(2 * width);
  for (int row = 0; row < height; row++) {
    for (int start = -(row % 2); start < 2 * width; start += 2) { // Every other row ends in half bricks.
      double left = fmax(start, 0), right = fmin(start + 2, 2 * width), half = (right - left) / 2;
      addActor(boxKind, (Vector){half - 0.01, 0.5, 0.75}, half, placeAt(left + half - width, row + 0.5, 0));
    }
  }
  return farthestStray(2 / trial.second + 5, NULL) / height;
}

static double press;

static void pressFromTheSide(void) { pushOn(trial.actors[trial.actorCount - 1], (Vector){-press, 0, 0}); }

/* A row of blocks is held against a wall by a force, and hangs there by friction alone. */
LAW(aPressedRowHolds, .bound = 0.02, .trials = 30, .smallest = 0.02, .largest = 30, .builtInOnly = true) {
  int count = 1 + randomBelow(6);
  double weight = 0;
  addSolid(boxKind, (Vector){1, 3, 3}, placeAt(-1, 0, 0));
  for (int i = 0; i < count; i++) {
    weight += massOf(addActor(boxKind, (Vector){0.25, 0.5, 0.5}, randomScale(0.2, 5), placeAt(0.25 + 0.5 * i, 0, 0)));
  }
  press = weight * (2 + count) * randomScale(1, 100);
  return farthestStray(2 / trial.second + 5, pressFromTheSide);
}

/* The error is how deep the light one ever sinks into the ground, or the heavy one into it. */
LAW(aHeavyWeightLandsOnALightBlock, .bound = 0.05, .trials = 40, .smallest = 0.02, .largest = 30, .builtInOnly = true) {
  addGround(10);
  dBodyID light = addBlock(randomBetween(1, 2), 1, (Vector){0, 0.5, 0});
  dBodyID heavy = addBlock(randomBetween(1, 2), randomScale(10, 10000), (Vector){0, 1.5 + randomScale(0.1, 30), 0});
  double deepest = 0;
  for (int left = stepsIn(12); left > 0; left--) {
    step();
    deepest = fmax(deepest, fmax(0.5 - positionOf(light).y, 1 - positionOf(heavy).y + positionOf(light).y));
  }
  return deepest;
}

/* A plank lies across two posts, and something heavy lies on the plank. */
LAW(aTableBearsALoad, .bound = 0.02, .trials = 30, .smallest = 0.02, .largest = 30) {
  addGround(10);
  for (int side = -1; side <= 1; side += 2) {
    addBlock(0.6, 1, (Vector){2 * side, 0.5, 0});
  }
  addActor(boxKind, (Vector){2.5, 0.1, 0.6}, randomScale(0.2, 5), placeAt(0, 1.1, 0));
  addBlock(1, randomScale(1, 1000), (Vector){randomBetween(-1.5, 1.5), 1.7, 0});
  return farthestStray(3 / trial.second + 10, NULL);
}

/* A kinematic lid comes down until there is no room. Nothing can be right then, but nothing may be flung or lost. */
LAW(aCrushedBodyStaysBetweenItsJaws, .bound = 1, .trials = 30, .smallest = 0.05, .largest = 10, .builtInOnly = true) {
  addSolid(boxKind, (Vector){40, 2, 40}, placeAt(0, -2, 0));
  dBodyID body = addAnyActor(1, turnedAt((Vector){0, 0.8, 0}));
  dBodyID lid = addActor(boxKind, (Vector){40, 2, 40}, 1, placeAt(0, 4, 0));
  dBodySetKinematic(lid);
  double speed = randomScale(0.1, 1), fastest = 0;
  for (int left = stepsIn(2 / speed + 5); left > 0; left--) {
    setMotion(lid, (Vector){0, -fmin(speed, (positionOf(lid).y - 2.1) / stepLength()), 0}, origin.at);
    step();
    fastest = fmax(fastest, lengthOf(velocityOf(body)));
  }
  return fmax(fabs(positionOf(body).y), fastest / 30);
}

RUN_TESTS(TEST(aTowerStands), TEST(aTowerStandsAmongIdleNeighbours), TEST(aBrickWallStands), TEST(aPressedRowHolds),
          TEST(aHeavyWeightLandsOnALightBlock), TEST(aTableBearsALoad), TEST(aCrushedBodyStaysBetweenItsJaws))
