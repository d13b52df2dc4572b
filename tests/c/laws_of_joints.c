/* Mechanisms of every type of joint keep their energy, their momentum and their shape. */
#include "linkage.h"

/* Bodies in a row along X. What slides has elastic ends, or it would go on for ever. */
static void buildChain(int count, bool hangs, bool hasTurnLimits, double bounce) {
  chain.count = 0;
  dBodyID before = NULL;
  for (int i = 0; i < count; i++) {
    Vector half = randomVector(0.1, 0.5);
    double mass = randomScale(0.5, 5);
    dBodyID body = addGhost(half, mass, turnedAt((Vector){i + 0.5, 0, 0}));
    Type type = (Type)randomBelow(typeCount);
    type = !before && (type == hinge2Type || type == fixedType) ? hingeType : type;
    if (before || hangs) {
      dJointID joint = chain.joints[chain.count++] = join(type, body, before, turnedAt((Vector){i, 0, 0}));
      if (slideOf(type) >= 0) {
        limit(joint, slideOf(type), randomBetween(0.2, 0.6) * trial.metre, bounce);
      }
      if (turnOf(type) >= 0 && hasTurnLimits) {
        limit(joint, turnOf(type), randomBetween(0.3, 1.2), bounce);
      }
    }
    before = body;
  }
}

static void spinAsOne(Vector spin) {
  for (int i = 0; i < trial.actorCount; i++) {
    setMotion(trial.actors[i], cross(spin, minus(positionOf(trial.actors[i]), (Vector){trial.actorCount / 2.0, 0, 0})),
              spin);
  }
}

static double weightMoment(void) {
  double sum = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    sum += massOf(trial.actors[i]) * positionOf(trial.actors[i]).x;
  }
  return sum;
}

/* In space a scene has no time of its own, so its spin is drawn in radians a second. */
static Vector randomTumble(void) { return times(randomDirection(), randomBetween(1, 10) * trial.second); }

static double lostAngularMomentum(Totals first, Vector centre) {
  Vector own = minus(first.angularMomentum, cross(centre, first.momentum));
  return lengthOf(minus(totals().angularMomentum, first.angularMomentum)) / lengthOf(own);
}

static Vector centreOfMass(void) {
  Vector sum = {0};
  double mass = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    sum = plus(sum, times(positionOf(trial.actors[i]), massOf(trial.actors[i])));
    mass += massOf(trial.actors[i]);
  }
  return times(sum, 1 / mass);
}

static void stopCentreOfMass(void) {
  double mass = 0;
  for (int i = 0; i < trial.actorCount; i++) {
    mass += massOf(trial.actors[i]);
  }
  Vector common = times(totals().momentum, 1 / mass);
  for (int i = 0; i < trial.actorCount; i++) {
    setMotion(trial.actors[i], minus(velocityOf(trial.actors[i]), common), spinOf(trial.actors[i]));
  }
}

LAW(aTumblingMechanismKeepsItsEnergyAndAngularMomentum, .bound = 0.01, .trials = 48, .smallest = 0.01, .largest = 100,
    .weightless = true) {
  buildChain(2 + randomBelow(3), false, false, 1);
  spinAsOne(randomTumble());
  stopCentreOfMass();
  Totals first = totals();
  Vector centre = centreOfMass();
  // An elastic limit that the spin presses on takes up its last small bounces, as a floor does.
  double rise = energyRise(10 / trial.second) / first.energy;
  bool slides = false;
  for (int i = 0; i < chain.count; i++) {
    dJointType type = dJointGetType(chain.joints[i]);
    slides |= type == dJointTypeSlider || type == dJointTypePiston || type == dJointTypePR || type == dJointTypePU;
  }
  double loss = slides ? 0 : 1 - totals().energy / first.energy;
  return fmax(fmax(rise, loss), fmax(lostAngularMomentum(first, centre), widestGap()));
}

LAW(aPendulumOfAnyJointsKeepsItsEnergy, .bound = 0.02, .trials = 48, .smallest = 0.03, .largest = 100) {
  chain.count = 0;
  dBodyID before = NULL;
  for (int i = 0, count = 1 + randomBelow(3); i < count; i++) {
    Vector half = randomVector(0.05, 0.5);
    double mass = randomScale(0.2, 20);
    dBodyID body = addGhost(half, mass, turnedAt((Vector){i + 0.5, 0, 0}));
    Type type = (Type)randomBelow(sliderType);
    type = !before && type == hinge2Type ? hingeType : type;
    chain.joints[chain.count++] = join(type, body, before, turnedAt((Vector){i, 0, 0}));
    before = body;
  }
  double swing = weightMoment(), drift = energyDrift(100) / swing;
  return fmax(drift, widestGap());
}

LAW(limitsMakeNoEnergyAndHold, .bound = 0.02, .trials = 48, .smallest = 0.03, .largest = 30) {
  static const double bounces[] = {0, 0, 0.5, 1};
  int count = 1 + randomBelow(4);
  buildChain(count, true, true, bounces[randomBelow(COUNT(bounces))]);
  double swing = weightMoment(), rise = energyRise(30) / swing;
  return fmax(rise, widestGap());
}

/* A parallelogram of hinges has three more rows than it needs. The ring of ball joints has none. */
LAW(aLoopKeepsItsEnergy, .bound = 0.02, .trials = 24, .smallest = 0.05, .largest = 30) {
  bool isFlat = randomBelow(2);
  int count = isFlat ? 3 : 3 + randomBelow(6);
  double angle = randomBetween(0.3, 1.2), width = randomBetween(0.7, 2), swing = 0;
  Vector corners[10] = {{0, 0, 0}, {sin(angle), -cos(angle), 0}, {width + sin(angle), -cos(angle), 0}, {width, 0, 0}};
  for (int i = 1; !isFlat && i <= count; i++) {
    corners[i] = (Vector){sin(2 * PI * i / (count + 1)), 0, 1 - cos(2 * PI * i / (count + 1))};
  }
  dBodyID before = NULL;
  chain.count = 0;
  for (int i = 0; i <= count; i++) {
    Vector middle = times(plus(corners[i], corners[i < count ? i + 1 : i]), 0.5), half = randomVector(0.1, 0.4);
    dBodyID body = i < count ? addGhost(half, randomScale(0.5, 5), turnedAt(middle)) : NULL;
    swing += body ? massOf(body) * (isFlat ? 1 - cos(angle) : 1) : 0;
    Place site = {corners[i], origin.z, origin.x, origin.y};
    chain.joints[chain.count++] = join(isFlat ? hingeType : ballType, body ? body : before, body ? before : NULL, site);
    before = body;
  }
  double drift = energyDrift(60) / swing;
  return fmax(drift, widestGap());
}

/* A fast wheel on a pivot precesses at m g l / (I w), and neither sinks nor spins up. */
LAW(aGyroscopePrecesses, .bound = 0.02, .trials = 16, .smallest = 0.05, .largest = 3) {
  double rate = randomBetween(15, 40), arm = randomBetween(0.3, 0.8), inertia = 0.5 * 0.5 / 2,
         precession = arm / (inertia * rate);
  dBodyID wheel = addActor(cylinderKind, (Vector){0.5, 0.5, 0.05}, 1, placeAt(0, 0, arm));
  join(ballType, wheel, NULL, origin);
  setMotion(wheel, (Vector){precession * arm, 0, 0}, (Vector){0, precession, rate});
  double turned = 0, worst = 0;
  int steps = stepsIn(30);
  for (int i = 0; i < steps; i++) {
    Vector before = positionOf(wheel);
    step();
    turned += atan2(cross(before, positionOf(wheel)).y, dot(before, positionOf(wheel)));
    worst = fmax(worst, fmax(fabs(positionOf(wheel).y / arm), fabs(dot(spinOf(wheel), placeOf(wheel).z) / rate - 1)));
  }
  return fmax(worst, fabs(turned / (precession * steps * stepLength()) - 1));
}

/* A motor that never reaches its speed gives a constant force, whose work is that times the way. */
LAW(aMotorDoesTheWorkOfItsForce, .bound = 0.02, .trials = 36, .smallest = 0.03, .largest = 30, .weightless = true) {
  static const Type types[] = {hingeType, universalType, hinge2Type, sliderType, pistonType, prType, puType};
  Type type = types[randomBelow(COUNT(types))];
  dBodyID bodies[2];
  for (int i = 0; i < 2; i++) {
    Vector half = randomVector(0.2, 0.5);
    bodies[i] = addGhost(half, randomScale(0.5, 5), placeAt(i - 0.5, 0, 0));
  }
  dJointID joint = join(type, bodies[0], bodies[1], randomPlace(0.2));
  bool slides = type == sliderType;
  int freedom = slides ? 0 : turnOf(type), steps = 120;
  double force = 4 / pow(steps * stepLength(), 2) * (slides ? 1 : 0.1);
  nbJointSetParam(joint, freedom * dParamGroup + dParamVel, 1e5F);
  nbJointSetParam(joint, freedom * dParamGroup + dParamFMax, (dReal)(force * forceUnit() * (slides ? 1 : trial.metre)));
  for (int i = 0; i < steps; i++) {
    step();
  }
  double way = slides ? dJointGetSliderPosition(joint) / trial.metre : nbJointGetTotalAngle(joint, freedom);
  return fabs(totals().kinetic / (force * way) - 1);
}

/* An arm of welds, or of hinges whose motors brake them, holds a heavy weight out level. The error is its sag. */
LAW(anArmHoldsAHeavyWeight, .bound = 0.01, .trials = 24, .smallest = 0.02, .largest = 30) {
  int count = 2 + randomBelow(6);
  bool isBraked = randomBelow(2);
  double weight = randomScale(1, 1000);
  dBodyID before = NULL;
  for (int i = 0; i < count; i++) {
    dBodyID body = addGhost((Vector){0.5, 0.1, 0.1}, i == count - 1 ? weight : 1, placeAt(i + 0.5, 0, 0));
    dJointID joint =
        join(isBraked ? hingeType : fixedType, body, before, (Place){{i, 0, 0}, origin.z, origin.x, origin.y});
    if (isBraked) {
      dJointSetHingeParam(joint, dParamFMax, (dReal)(2 * (weight + count) * count * forceUnit() * trial.metre));
    }
    before = body;
  }
  runFor(20);
  return fabs(positionOf(before).y) / count;
}

LAW(aLongChainWithAHeavyEndKeepsItsLength, .bound = 0.01, .trials = 12, .smallest = 0.05, .largest = 3) {
  int count = 10 + randomBelow(40);
  Type type = randomBelow(2) ? ballType : hingeType;
  double weight = randomScale(1, 300), angle = randomBetween(0.2, 1.2), longest = 0;
  Vector along = {sin(angle), -cos(angle), 0};
  dBodyID before = NULL;
  for (int i = 0; i < count; i++) {
    Place place = {times(along, i + 0.5), along, cross(origin.z, along), origin.z};
    dBodyID body = addGhost((Vector){0.5, 0.15, 0.15}, i == count - 1 ? weight : 1, place);
    join(type, body, before, (Place){times(along, i), origin.z, origin.x, origin.y});
    before = body;
  }
  double first = totals().energy, rise = 0;
  for (int left = stepsIn(30); left > 0; left--) {
    step();
    longest = fmax(longest, lengthOf(positionOf(before)));
    rise = fmax(rise, (totals().energy - first) / fabs(first));
  }
  return fmax(rise, fmax(longest / (count - 0.5) - 1, 0));
}

RUN_TESTS(TEST(aTumblingMechanismKeepsItsEnergyAndAngularMomentum), TEST(aPendulumOfAnyJointsKeepsItsEnergy),
          TEST(limitsMakeNoEnergyAndHold), TEST(aLoopKeepsItsEnergy), TEST(aGyroscopePrecesses),
          TEST(aMotorDoesTheWorkOfItsForce), TEST(anArmHoldsAHeavyWeight), TEST(aLongChainWithAHeavyEndKeepsItsLength))
