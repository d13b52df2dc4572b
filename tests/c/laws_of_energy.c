/* Contacts never make energy, and hand-written forces do not either. */
#include "trial.h"

static void drawSurface(void) {
  static const dReal bounces[] = {0, 0, 0.3F, 0.6F, 0.9F, 1};
  dReal mu = randomBelow(6) ? (dReal)randomBetween(0.1, 1.2) : 0;
  setSurface(mu, bounces[randomBelow(COUNT(bounces))]);
}

/* A near callback sees a contact only once it overlaps, by as much as a step's travel. Lifting the body out again is
 * no fault of the stepper's. */
static double liftAllowance(double mass, double speed) {
  return rig.path == callback ? mass * speed * stepLength() : 0;
}

LAW(aThrownThingGainsNoEnergyAndStaysAboveTheFloor, .bound = 0.01, .trials = 96, .smallest = 0.01, .largest = 100) {
  drawSurface();
  addSolid(planeKind, origin.at, placeAt(0, -3, 0)); // In case it goes over the edge.
  addGround(60);
  double mass = randomScale(0.01, 100);
  dBodyID body = addAnyActor(mass, turnedAt((Vector){0, randomBetween(1.2, 4), 0}));
  Vector velocity = times(randomDirection(), randomBetween(0, 3));
  setMotion(body, velocity, times(randomDirection(), randomBetween(0, 6)));
  double energy = totals().energy, rise = energyRise(12) - liftAllowance(mass, 2 * sqrt(2 * energy / mass));
  Vector end = positionOf(body);
  bool isLost = end.y < 0 && rig.path == builtIn && fmax(fabs(end.x), fabs(end.z)) < 50;
  return isLost ? 1 : fmax(rise, 0) / energy;
}

/* It may turn by up to three radians in a step. */
LAW(aFreeBodyKeepsItsEnergyHoweverItTumbles, .bound = 0.02, .trials = 48, .smallest = 0.01, .largest = 100,
    .weightless = true) {
  dBodyID body = addGhost(randomHalves(boxKind), 1, turnedAt(origin.at));
  setMotion(body, origin.at, times(randomDirection(), randomScale(0.05, 3) / stepLength()));
  double energy = totals().energy;
  return energyDrift(600 * stepLength()) / energy;
}

static void addBin(double half) {
  addGround(2 * half);
  for (int side = -1; side <= 1; side += 2) {
    addSolid(boxKind, (Vector){0.5, 100, half + 1}, placeAt(side * (half + 0.5), 99, 0));
    addSolid(boxKind, (Vector){half + 1, 100, 0.5}, placeAt(0, 99, side * (half + 0.5)));
  }
}

static int countEscaped(double half) {
  int escaped = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    Vector at = positionOf(trial.actors[i]);
    escaped += !(at.y > 0 && fabs(at.x) < half && fabs(at.z) < half);
  }
  return escaped;
}

static double dropCrowd(void) {
  drawSurface();
  addBin(1.6);
  double spread = randomBelow(2) ? 1 : 30;
  for (int i = 0, count = 3 + randomBelow(30); i < count; i++) {
    int layer = i / 4;
    Place place = turnedAt((Vector){i % 2 * 1.6 - 0.8, 1 + 1.7 * layer, i / 2 % 2 * 1.6 - 0.8});
    Kind kind = (Kind)randomBelow(meshKind + 1);
    double mass = randomScale(1, spread);
    dBodyID body = kind == meshKind ? addCompound(mass, place) : addActor(kind, randomVector(0.15, 0.35), mass, place);
    Vector velocity = randomVector(-1, 1);
    setMotion(body, velocity, randomVector(-2, 2));
  }
  double energy = totals().energy, rise = energyRise(12);
  return countEscaped(1.6) + rise / energy;
}

LAW(aCrowdGainsNoEnergyAndStaysInItsBin, .bound = 0.01, .trials = 16, .smallest = 0.02, .largest = 20,
    .builtInOnly = true) {
  return dropCrowd();
}

LAW(soItIsAtAnyCapOnWork, .bound = 0.02, .trials = 24, .smallest = 0.05, .largest = 20, .builtInOnly = true) {
  static const int caps[] = {0, 3000, 30000};
  nbWorldSetMaxWork(rig.world, caps[randomBelow(COUNT(caps))]);
  return dropCrowd();
}

/* The error is the greatest speed, in their sizes for each step. */
LAW(undoingAnOverlapLeavesNoSpeed, .bound = 1e-3, .trials = 24, .smallest = 0.01, .largest = 10, .weightless = true) {
  drawSurface();
  for (int count = 2 + randomBelow(randomBelow(2) ? 3 : 40); count > 0; count--) {
    Kind kind = (Kind)randomBelow(meshKind);
    Vector half = randomVector(0.2, 0.5);
    addActor(kind, half, 1, randomPlace(0.4));
  }
  double fastest = 0;
  for (int i = 0; i < 60; i++) {
    step();
    fastest = fmax(fastest, sqrt(2 * totals().kinetic / trial.actorCount));
  }
  return fastest * stepLength();
}

/* A ball or a wheel with its weight off centre rocks for ever, since nothing slips. */
LAW(aWeightedRollerKeepsItsEnergy, .bound = 0.02, .trials = 48, .smallest = 0.03, .largest = 10) {
  setSurface(2, 0);
  addGround(20);
  double offset = randomBetween(0.05, 0.2), angle = randomBetween(0.5, 1.5);
  Kind kind = (Kind[]){sphereKind, cylinderKind, capsuleKind}[randomBelow(3)];
  Vector down = {sin(angle), -cos(angle), 0};
  dBodyID body = addActor(kind, (Vector){0.5, 0.5, 0.4}, 1, placeAt(offset * down.x, 0.5 + offset * down.y, 0));
  dGeomSetOffsetPosition(dBodyGetFirstGeom(body), XYZ(times(down, -offset * trial.metre)));
  runFor(fmax(0.5, 20 * stepLength())); // A near callback needs it to sink in first.
  return energyDrift(60) / (offset * (1 - cos(angle)));
}

/* Without friction a top keeps its energy, and its angular momentum about the vertical. */
LAW(aSmoothTopKeepsItsEnergy, .bound = 0.01, .trials = 24, .smallest = 0.05, .largest = 3, .builtInOnly = true) {
  setSurface(0, 0);
  addGround(20);
  double tilt = randomBetween(0.05, 0.4);
  Place place = {{0, 0.05 + 0.5 * cos(tilt), 0}, {cos(tilt), -sin(tilt), 0}, {0, 0, -1}, {sin(tilt), cos(tilt), 0}};
  dBodyID body = addActor(cylinderKind, (Vector){0.5, 0.5, 0.05}, 1, place);
  dGeomID tip = addSolid(sphereKind, (Vector){0.05, 0, 0}, origin)->geom;
  dGeomSetBody(tip, body);
  dGeomSetOffsetPosition(tip, 0, 0, (dReal)(-0.5 * trial.metre));
  setMotion(body, origin.at, times(place.z, randomBetween(6, 12)));
  Totals first = totals();
  double drift = energyDrift(40) / first.kinetic;
  return fmax(drift, fabs(totals().angularMomentum.y / first.angularMomentum.y - 1));
}

LAW(aRollingCoinGainsNoEnergy, .bound = 0.01, .trials = 32, .smallest = 0.02, .largest = 3, .builtInOnly = true) {
  setSurface((dReal)randomBetween(0.5, 1.5), 0);
  addSolid(planeKind, origin.at, origin);
  double lean = randomBetween(0.02, 0.4), speed = randomBetween(0.5, 3), thickness = randomBetween(0.02, 0.1);
  Place place = {{0, 0.5 * cos(lean) + thickness * sin(lean), 0},
                 {1, 0, 0},
                 {0, cos(lean), sin(lean)},
                 {0, -sin(lean), cos(lean)}};
  dBodyID body = addActor(cylinderKind, (Vector){0.5, 0.5, thickness}, 1, place);
  setMotion(body, (Vector){speed, 0, 0}, times(place.z, -speed / 0.5));
  double energy = totals().energy;
  return energyRise(40) / energy;
}

/* ---- Forces that a program adds before each step ---- */

/* The farthest from `centre` that the body gets in one period, after many. */
static double lastAmplitude(dBodyID body, Vector centre, double stiffness, double period) {
  double farthest = 0;
  for (int left = stepsIn(30 * period), last = stepsIn(period); left > 0; left--) {
    pushOn(body, times(minus(centre, positionOf(body)), stiffness));
    step();
    farthest = left < last ? fmax(farthest, fabs(positionOf(body).x - centre.x)) : 0;
  }
  return farthest;
}

/* It hangs free, runs on a rail, or slides on smooth ground. */
LAW(aHandWrittenSpringKeepsItsAmplitude, .bound = 0.05, .trials = 48, .smallest = 0.03, .largest = 30) {
  setSurface(0, 0);
  double period = randomScale(50, 200) * stepLength(), amplitude = randomBetween(0.3, 3), mass = randomScale(0.1, 100);
  dBodyID body = addActor((Kind)randomBelow(2), (Vector){0.5, 0.5, 0.5}, mass, placeAt(amplitude, 0.5, 0));
  int support = randomBelow(3);
  if (support == 0) {
    dJointID rail = dJointCreateSlider(rig.world, 0);
    dJointAttach(rail, body, NULL);
    dJointSetSliderAxis(rail, XYZ(worldAxis(origin.x)));
  } else if (support == 1) {
    addGround(20);
  }
  return fabs(lastAmplitude(body, (Vector){0, 0.5, 0}, mass * pow(2 * PI / period, 2), period) / amplitude - 1);
}

LAW(aHandWrittenTorsionSpringKeepsItsAmplitude, .bound = 0.05, .trials = 24, .smallest = 0.03, .largest = 30) {
  double period = randomScale(50, 200) * stepLength(), amplitude = randomBetween(0.2, 1.2), farthest = 0;
  dBodyID body = addGhost(randomVector(0.2, 0.5), 1, placeAt(randomBetween(0, 1), 0, 0));
  dJointID hinge = dJointCreateHinge(rig.world, 0);
  dJointAttach(hinge, body, NULL);
  dJointSetHingeAnchor(hinge, XYZ(worldPoint(origin.at)));
  dJointSetHingeAxis(hinge, XYZ(worldAxis(origin.y)));
  double inertia = timesInertia(body, origin.y).y + pow(positionOf(body).x, 2);
  for (int left = stepsIn(30 * period), last = stepsIn(period); left > 0; left--) {
    twist(body, times(origin.y, inertia * pow(2 * PI / period, 2) * (amplitude - dJointGetHingeAngle(hinge))));
    step();
    farthest = left < last ? fmax(farthest, fabs(dJointGetHingeAngle(hinge) - amplitude)) : 0;
  }
  return fabs(farthest / amplitude - 1);
}

LAW(aBodyWhoseWeightIsCancelledHovers, .bound = 0.01, .trials = 12, .smallest = 0.1, .largest = 10) {
  double mass = randomScale(0.1, 100);
  dBodyID body = addAnyActor(mass, origin);
  for (int left = stepsIn(20); left > 0; left--) {
    pushOn(body, (Vector){0, mass, 0});
    step();
  }
  return lengthOf(positionOf(body));
}

RUN_TESTS(TEST(aFreeBodyKeepsItsEnergyHoweverItTumbles), TEST(aThrownThingGainsNoEnergyAndStaysAboveTheFloor),
          TEST(aCrowdGainsNoEnergyAndStaysInItsBin), TEST(soItIsAtAnyCapOnWork), TEST(undoingAnOverlapLeavesNoSpeed),
          TEST(aWeightedRollerKeepsItsEnergy), TEST(aSmoothTopKeepsItsEnergy), TEST(aRollingCoinGainsNoEnergy),
          TEST(aHandWrittenSpringKeepsItsAmplitude), TEST(aHandWrittenTorsionSpringKeepsItsAmplitude),
          TEST(aBodyWhoseWeightIsCancelledHovers))
