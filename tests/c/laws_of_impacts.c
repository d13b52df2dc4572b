/* An impact happens where and when the shapes meet, and nothing passes through a solid. */
#include "trial.h"

/* A speed in the scene's units, at which a body goes from `least` to `most` of those units in a step. */
static double speedForTravel(double least, double most) { return randomScale(least, most) / stepLength(); }

static dBodyID addBallAt(double radius, double mass, Vector at, Vector velocity) {
  dBodyID ball = addActor(sphereKind, (Vector){radius, 0, 0}, mass, turnedAt(at));
  setMotion(ball, velocity, origin.at);
  return ball;
}

static void runSteps(int count) {
  for (int i = 0; i < count; i++) {
    step();
  }
}

/* ---- Impulses ---- */

/* Their velocities and their places afterwards both follow from the impulse along the line of centres at the touch. */
LAW(twoSmoothBallsPartAsTheImpulseSays, .bound = 0.01, .trials = 120, .smallest = 0.01, .largest = 100,
    .weightless = true, .builtInOnly = true) {
  double bounce = (double[]){0, 0.5, 0.9, 1}[randomBelow(4)], speed = speedForTravel(0.002, 100);
  double radius = randomScale(0.2, 2), mass = randomScale(0.01, 100), sine = randomBetween(0, 0.9);
  double wait = randomBetween(1, 4) * stepLength();
  setSurface(0, (dReal)bounce);
  Vector normal = {sqrt(1 - sine * sine), sine, 0}, velocity = {speed, 0, 0}, centre = times(normal, 0.5 + radius);
  dBodyID first = addBallAt(0.5, 1, times(velocity, -wait), velocity),
          second = addBallAt(radius, mass, centre, origin.at);
  runSteps(6);
  double impulse = (1 + bounce) * speed * normal.x / (1 + 1 / mass), since = 6 * stepLength() - wait;
  Vector after1 = minus(velocity, times(normal, impulse)), after2 = times(normal, impulse / mass);
  double ofVelocity = fmax(lengthOf(minus(velocityOf(first), after1)), lengthOf(minus(velocityOf(second), after2)));
  double ofPlace = fmax(lengthOf(minus(positionOf(first), times(after1, since))),
                        lengthOf(minus(minus(positionOf(second), centre), times(after2, since))));
  return fmax(ofVelocity / speed, ofPlace / (speed * since + 1));
}

LAW(anyTwoSmoothElasticShapesKeepEnergyAndMomentum, .bound = 0.02, .trials = 120, .smallest = 0.01, .largest = 100,
    .weightless = true, .builtInOnly = true) {
  setSurface(0, 1);
  double speed = speedForTravel(0.02, 10), turnRate = fmin(speed, 0.5 / stepLength());
  for (int side = -1; side <= 1; side += 2) {
    Kind kind = (Kind)randomBelow(side < 0 ? meshKind : meshKind + 1);
    Vector at = {side * (1 + speed * stepLength()), randomBetween(-0.1, 0.1), 0};
    dBodyID body = addActor(kind, randomVector(0.2, 0.45), randomScale(0.3, 3), turnedAt(at));
    setMotion(body, (Vector){-side * speed, 0, 0}, times(randomDirection(), randomBetween(0, turnRate)));
  }
  Totals first = totals();
  runFor(3 / speed + 3 * stepLength());
  Totals last = totals();
  bool haveMet = fabs(velocityOf(trial.actors[0]).x - speed) > 1e-4 * speed;
  return haveMet ? fmax(fabs(last.energy / first.energy - 1), lengthOf(minus(last.momentum, first.momentum)) / speed)
                 : 1;
}

LAW(aBallRisesToTheSquareOfItsBounce, .bound = 0.01, .trials = 48, .smallest = 0.02, .largest = 30,
    .builtInOnly = true) {
  double bounce = randomBetween(0.5, 1), height = randomScale(3, 50);
  setSurface(0.5F, (dReal)bounce);
  addGround(5);
  dBodyID ball = addBallAt(0.5, 1, (Vector){0.1, 0.5 + height, 0.2}, origin.at);
  runFor(sqrt(2 * height) * (1 + bounce / 2));
  return fabs((positionOf(ball).y - 0.5 + totals().kinetic) / (bounce * bounce * height) - 1);
}

LAW(anImpactRunsAlongARowOfBalls, .bound = 0.01, .trials = 48, .smallest = 0.01, .largest = 10, .weightless = true,
    .builtInOnly = true) {
  int count = 2 + randomBelow(9);
  double speed = speedForTravel(0.02, 5), gap = randomBelow(2) ? 0 : randomScale(1e-4, 0.02);
  setSurface(0, 1);
  addBallAt(0.5, 1, (Vector){-1 - randomBetween(1, 3) * speed * stepLength(), 0, 0}, (Vector){speed, 0, 0});
  for (int i = 0; i < count; i++) {
    addBallAt(0.5, 1, (Vector){i * (1 + gap), 0, 0}, origin.at);
  }
  runFor(5 * stepLength() + count * gap / speed);
  double worst = 0;
  for (int i = 0; i <= count; i++) {
    worst = fmax(worst, lengthOf(minus(velocityOf(trial.actors[i]), (Vector){i == count ? speed : 0, 0, 0})));
  }
  return worst / speed;
}

/* ---- Barriers ---- */

static const Place facingLeft = {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};

/* A thin sheet across the X axis, of any kind that can be one. A mesh is left out if the shot has one too. */
static dGeomID addSheet(double reach, bool mayBeMesh) {
  double half = randomScale(0.01, 0.3);
  switch (randomBelow(mayBeMesh ? 4 : 3)) {
  case 0:
    return addSolid(boxKind, (Vector){reach, half, reach}, facingLeft)->geom;
  case 1:
    return addHullBox((Vector){reach, half, reach}, facingLeft);
  case 2:
    return addSolid(cylinderKind, (Vector){reach, reach, half}, (Place){origin.at, origin.y, origin.z, origin.x})->geom;
  default:
    return addSolid(meshGroundKind, (Vector){2 * reach / groundCells, 0, 0}, facingLeft)->geom;
  }
}

/* Gives a geom a body where it is, with the inertia of a ball. */
static dBodyID carry(dGeomID geom, double mass, double radius) {
  dBodyID body = addGhost((Vector){radius, radius, radius}, mass, origin);
  dMatrix3 rotation;
  dGeomCopyRotation(geom, rotation);
  dGeomSetBody(geom, body);
  dGeomSetOffsetWorldRotation(geom, rotation);
  return body;
}

static bool hasMesh(dBodyID body) {
  bool has = false;
  for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom)) {
    has |= dGeomGetClass(geom) == dTriMeshClass;
  }
  return has;
}

static dJointID tieToWorld(dJointID joint, dBodyID body) {
  dJointAttach(joint, body, NULL);
  return joint;
}

/* The place of a body as the sheet's body sees it. */
static Vector placeFrom(dBodyID sheet, dBodyID body) {
  return turnIn(placeOf(sheet), minus(positionOf(body), positionOf(sheet)));
}

/* Whether a body gets from the front of a sheet to its back in so many steps, other than round its rim. */
static bool crosses(dBodyID body, dBodyID sheet, double reach, int steps) {
  for (; steps > 0; steps--) {
    step();
    Vector at = placeFrom(sheet, body);
    if (hypot(at.y, at.z) > 0.8 * reach) {
      return false;
    }
    if (at.x > 0) {
      return true;
    }
  }
  return false;
}

static void drawRoughness(void) {
  setSurface((dReal)randomBetween(0, 1), randomBelow(2) ? 0 : (dReal)randomBetween(0, 1));
}

LAW(noShotPassesThroughASheet, .bound = 0, .trials = 300, .smallest = 0.01, .largest = 10, .weightless = true,
    .builtInOnly = true) {
  const double reach = 200;
  double speed = speedForTravel(0.2, 100), ownSpeed = randomBelow(2) ? 0 : speedForTravel(0.01, 20);
  drawRoughness();
  dBodyID shot = addAnyActor(1, turnedAt((Vector){-2 - randomBetween(0, 2) * speed * stepLength(), 7, 3}));
  setMotion(shot, (Vector){speed, 0, randomBetween(0, 0.2) * speed}, times(randomDirection(), speedForTravel(0.01, 3)));
  dBodyID sheet = carry(addSheet(reach, !hasMesh(shot)), randomScale(0.1, 1000), reach / 2);
  int support = randomBelow(4);
  if (support == 0) {
    dBodySetKinematic(sheet);
  } else if (support == 1) {
    dJointSetSliderAxis(tieToWorld(dJointCreateSlider(rig.world, 0), sheet), XYZ(worldAxis(origin.x)));
  } else if (support == 2) {
    dJointID hinge = tieToWorld(dJointCreateHinge(rig.world, 0), sheet);
    dJointSetHingeAnchor(hinge, XYZ(worldPoint((Vector){0, reach, 0})));
    dJointSetHingeAxis(hinge, XYZ(worldAxis(origin.z)));
  }
  setMotion(sheet, (Vector){-ownSpeed, 0, 0}, (Vector){0, 0, support == 2 ? -ownSpeed / reach : 0});
  return crosses(shot, sheet, reach, 30);
}

/* A bat swings about its middle, and a body waits in its way. */
LAW(aSwingingBatNeverMisses, .bound = 0, .trials = 200, .smallest = 0.01, .largest = 10, .weightless = true,
    .builtInOnly = true) {
  const double reach = 30;
  double rate = speedForTravel(0.02, 1.5), ahead = randomBetween(0.4, 1.2), distance = randomBetween(6, 15);
  drawRoughness();
  dBodyID body = addAnyActor(1, turnedAt((Vector){-distance * sin(ahead), distance * cos(ahead), 0}));
  dBodyID bat = carry(addSheet(reach, !hasMesh(body)), randomScale(10, 1000), reach / 2);
  if (randomBelow(2)) {
    dBodySetKinematic(bat);
  } else {
    dJointID hinge = tieToWorld(dJointCreateHinge(rig.world, 0), bat);
    dJointSetHingeAnchor(hinge, XYZ(worldPoint(origin.at)));
    dJointSetHingeAxis(hinge, XYZ(worldAxis(origin.z)));
  }
  setMotion(bat, origin.at, (Vector){0, 0, rate});
  if (randomBelow(2)) {
    dBodyDisable(body);
  }
  return crosses(body, bat, reach, 3 + (int)(ahead / (rate * stepLength())));
}

/* They knock each other about, so many change course within a step. The error is how many get out. */
LAW(aStormStaysInItsThinBox, .bound = 0, .trials = 24, .smallest = 0.02, .largest = 10, .builtInOnly = true) {
  int side = 2 + randomBelow(4);
  double half = 0.9 * side + 0.5, wall = randomScale(0.01, 0.2), speed = speedForTravel(0.3, 10);
  setSurface((dReal)randomBetween(0, 0.5), (dReal)randomBetween(0, 1));
  nbWorldSetMaxWork(rig.world, randomBelow(3) ? nbDefaultMaxWork : 0);
  for (int face = 0; face < 6; face++) {
    Vector axis = (Vector[]){origin.x, origin.y, origin.z}[face / 2],
           at = times(axis, (face % 2 ? 1 : -1) * (half + wall));
    addSolid(boxKind, plus((Vector){half + 1, half + 1, half + 1}, times(axis, wall - half - 1)),
             placeAt(at.x, at.y, at.z));
  }
  for (int i = 0; i < side * side * side; i++) {
    int column = i % side, row = i / side % side, layer = i / (side * side);
    Vector at = minus(times((Vector){column, row, layer}, 1.8), times((Vector){1, 1, 1}, 0.9 * (side - 1)));
    Kind kind = (Kind)randomBelow(meshKind);
    dBodyID body = addActor(kind, randomVector(0.15, 0.4), randomScale(0.1, 10), turnedAt(at));
    setMotion(body, times(randomDirection(), speed), origin.at);
  }
  runSteps(40);
  int escaped = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    Vector at = positionOf(trial.actors[i]);
    escaped += !(fmax(fabs(at.x), fmax(fabs(at.y), fabs(at.z))) < half + wall);
  }
  return escaped;
}

/* ---- Sensors ---- */

static bool isSensed(void) {
  nbContactInfo contacts[32];
  int count = nbWorldGetContacts(rig.world, contacts, COUNT(contacts));
  for (int i = 0; i < count && i < COUNT(contacts); i++) {
    if (contacts[i].flags & nbContactSensor) {
      return true;
    }
  }
  return false;
}

/* With a wall behind the sensor, the shot may go through it and come back within one step. */
LAW(everyCrossingOfASensorIsReported, .bound = 0, .trials = 200, .smallest = 0.01, .largest = 10, .weightless = true,
    .builtInOnly = true) {
  double speed = speedForTravel(0.5, 100), start = 3 + randomBetween(0, 2) * speed * stepLength();
  setSurface(0, 1);
  dBodyID shot = addAnyActor(1, turnedAt((Vector){-start, 0.3, 0.2}));
  dGeomID sensor = addSheet(20, !hasMesh(shot));
  nbGeomSetSensor(sensor, 1);
  if (randomBelow(3) == 0) {
    dBodyID carrier = carry(sensor, 1, 1);
    dBodySetKinematic(carrier);
    setMotion(carrier, (Vector){-speed, 0, 0}, origin.at);
  } else {
    setMotion(shot, (Vector){speed, 0, 0}, origin.at);
  }
  if (randomBelow(2)) {
    addSolid(boxKind, (Vector){1, 20, 20}, placeAt(4, 0, 0));
  }
  for (int left = stepsIn(start / speed) + 2; left > 0; left--) {
    step();
    if (isSensed()) {
      return 0;
    }
  }
  return 1;
}

RUN_TESTS(TEST(twoSmoothBallsPartAsTheImpulseSays), TEST(anyTwoSmoothElasticShapesKeepEnergyAndMomentum),
          TEST(aBallRisesToTheSquareOfItsBounce), TEST(anImpactRunsAlongARowOfBalls), TEST(noShotPassesThroughASheet),
          TEST(aSwingingBatNeverMisses), TEST(aStormStaysInItsThinBox), TEST(everyCrossingOfASensorIsReported))
