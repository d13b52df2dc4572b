/* Joints and contacts together: things that people build, drop and drive. */
#include "linkage.h"

/* The widest gap in any joint, or the most that the energy gets over its first value, as a share of `energy`. */
static double worstOfRun(double time, double energy) {
  double first = totals().energy, worst = 0;
  for (int left = stepsIn(time); left > 0; left--) {
    step();
    worst = fmax(worst, fmax(widestGap(), (totals().energy - first) / energy));
  }
  return worst;
}

static bool isAnyUnder(double height) {
  bool isUnder = false;
  for (int i = 0; i < trial.actorCount; i++) {
    isUnder |= !(positionOf(trial.actors[i]).y > height);
  }
  return isUnder;
}

static Place aboutZ(Vector at) { return (Place){at, origin.z, origin.x, origin.y}; }

/* Its Z axis, along which a capsule lies, is `along`. */
static Place lyingAlong(Vector at, Vector along) {
  Vector side = unit(cross(along, fabs(along.z) < 0.9 ? origin.z : origin.x));
  return (Place){at, side, cross(along, side), along};
}

static dJointID addJoint(Type type, dBodyID first, dBodyID second, Place site) {
  return chain.joints[chain.count++] = join(type, first, second, site);
}

/* Planks hang in an arc between two fixed ends, and crates are dropped on them. */
LAW(aBridgeTakesFallingCrates, .bound = 0.05, .trials = 12, .smallest = 0.2, .largest = 3, .builtInOnly = true) {
  int count = 6 + randomBelow(12);
  double bend = randomScale(0.3, 1.5) / count, load = 0;
  Vector end = {-0.5 * count, 0, 0};
  dBodyID before = NULL;
  for (chain.count = 0; chain.count < count; chain.count++) {
    double angle = bend * (chain.count - (count - 1) / 2.0);
    Vector along = {cos(angle), sin(angle), 0};
    Place place = {plus(end, times(along, 0.5)), along, cross(origin.z, along), origin.z};
    dBodyID plank = addActor(boxKind, (Vector){0.45, 0.08, 1.5}, 1, place);
    chain.joints[chain.count] = join(hingeType, plank, before, (Place){end, origin.z, origin.x, origin.y});
    end = plus(end, along);
    before = plank;
  }
  chain.joints[chain.count++] = join(hingeType, before, NULL, (Place){end, origin.z, origin.x, origin.y});

  for (int i = 2 + randomBelow(5); i > 0; i--) {
    Vector at = {randomBetween(-0.25, 0.25) * count, 1.8 * i, randomBetween(-0.3, 0.3)};
    load += at.y * massOf(addActor(boxKind, (Vector){0.5, 0.5, 0.5}, randomScale(0.5, 10), placeAt(at.x, at.y, at.z)));
  }
  return worstOfRun(20, load);
}

/* A trunk with limbs of two parts each, on joints with limits. */
static void addRagdoll(Vector at) {
  static const Type types[] = {ballType, hingeType, universalType};
  dBodyID trunk = addActor(boxKind, (Vector){0.5, 0.7, 0.3}, randomScale(5, 30), placeAt(at.x, at.y, at.z));
  for (int limb = 0; limb < 4; limb++) {
    Vector along = unit((Vector){limb % 2 ? 1 : -1, limb < 2 ? 0.6 : -1.2, 0}), end = plus(at, times(along, 0.9));
    dBodyID before = trunk;
    for (int part = 0; part < 2; part++) {
      Place place = lyingAlong(plus(end, times(along, 0.5)), along);
      dBodyID body = addActor(capsuleKind, (Vector){0.15, 0.15, 0.3}, randomScale(1, 4), place);
      Type type = types[randomBelow(COUNT(types))];
      dJointID joint = addJoint(type, body, before, lyingAlong(end, along));
      if (turnOf(type) >= 0) {
        limit(joint, turnOf(type), randomBetween(0.3, 1.2), 0);
      }
      if (type == universalType) {
        limit(joint, 1, 1, 0);
      }
      end = plus(end, along);
      before = body;
    }
  }
}

LAW(ragdollsTumbleDownStairs, .bound = 0.05, .trials = 12, .smallest = 0.1, .largest = 3, .builtInOnly = true) {
  chain.count = 0;
  addGround(100);
  for (int i = 0; i < 6; i++) {
    addSolid(boxKind, (Vector){0.6, 0.5 * (6 - i), 8}, placeAt(1.2 * i, 0.5 * (6 - i), 0));
  }
  for (int i = 0, count = 1 + randomBelow(4); i < count; i++) {
    addRagdoll((Vector){randomBetween(1, 3), 9.5 + 5.5 * i, randomBetween(-0.5, 0.5)});
  }
  Vector velocity = randomVector(0, 1.5);
  for (int i = 0; i < trial.actorCount; i++) {
    setMotion(trial.actors[i], velocity, origin.at);
  }
  double worst = worstOfRun(15, totals().energy / 5);
  return isAnyUnder(0) ? 1 : worst;
}

/* A heavy ball on a light chain swings into a wall of bricks. */
LAW(aWreckingBallStaysOnItsChain, .bound = 0.05, .trials = 12, .smallest = 0.1, .largest = 3, .builtInOnly = true) {
  int links = 3 + randomBelow(10), rows = 2 + randomBelow(4);
  Vector end = {0, links + 2.5, 0}, along = unit((Vector){-1, randomBetween(-1, 0), randomBetween(-0.1, 0.1)});
  dBodyID before = NULL;
  chain.count = 0;
  addGround(100);
  for (int i = 0; i <= links; i++) {
    bool isBall = i == links;
    Place place = lyingAlong(plus(end, times(along, isBall ? 1 : 0.5)), along);
    dBodyID body = isBall ? addActor(sphereKind, (Vector){1, 1, 1}, randomScale(10, 500), place)
                          : addActor(capsuleKind, (Vector){0.12, 0.12, 0.35}, 1, place);
    addJoint(ballType, body, before, aboutZ(end));
    end = plus(end, along);
    before = body;
  }
  for (int i = 0; i < 4 * rows; i++) {
    int row = i / 4;
    addActor(boxKind, (Vector){0.5, 0.5, 0.5}, 10, placeAt(1.5, row + 0.5, 1.02 * (i % 4 - 1.5)));
  }
  double worst = worstOfRun(20, totals().energy / 5);
  return isAnyUnder(0) ? 1 : worst;
}

/* A chain lies over a rough bar, with a weight on each end. */
LAW(aChainHangsOverABar, .bound = 0.05, .trials = 12, .smallest = 0.05, .largest = 3, .builtInOnly = true) {
  int count = 14 + 2 * randomBelow(8);
  double weight = randomScale(1, 50);
  dBodyID before = NULL;
  setSurface(1, 0);
  addSolid(cylinderKind, (Vector){1.5, 1.5, 20}, placeAt(0, -1.8, 0));
  chain.count = 0;
  for (int i = 0; i < count; i++) {
    Vector at = {i + 0.5 - count / 2.0, 0, 0};
    dBodyID body =
        addActor(capsuleKind, (Vector){0.2, 0.2, 0.3}, i % (count - 1) ? 1 : weight, lyingAlong(at, origin.x));
    if (before) {
      addJoint(hingeType, body, before, aboutZ(minus(at, times(origin.x, 0.5))));
    }
    before = body;
  }
  double worst = worstOfRun(15, count * weight);
  return positionOf(trial.actors[count / 2]).y > -3 ? worst : 1;
}

/* Four motors of torque T drive a cart up a slope: a (M + 4 I / r^2) = 4 T / r - M g sin(slope). */
LAW(aCartClimbsAsItsMotorsSay, .bound = 0.02, .trials = 24, .smallest = 0.05, .largest = 3) {
  double slope = randomBetween(0, 0.2), load = randomScale(2, 200), acceleration = randomBetween(0.03, 0.15);
  Kind kind = randomBelow(2) ? sphereKind : cylinderKind;
  Type type = randomBelow(2) ? hingeType : hinge2Type;
  setSurface(1, 0);
  addGround(60);
  dBodyID chassis = addActor(boxKind, (Vector){1.5, 0.15, 0.4}, load, placeAt(0, 0.6, 0));
  dBodyID wheels[4];
  chain.count = 0;
  for (int i = 0; i < 4; i++) {
    Vector at = {i % 2 ? 1.3 : -1.3, 0.5, i < 2 ? 1 : -1};
    wheels[i] = addActor(kind, (Vector){0.5, 0.5, 0.15}, 1, placeAt(at.x, at.y, at.z));
    dJointID joint =
        addJoint(type, chassis, wheels[i], type == hingeType ? aboutZ(at) : (Place){at, origin.y, origin.z, origin.x});
    if (type == hinge2Type) {
      limit(joint, 0, 0, 0);
    }
  }
  runFor(20 * stepLength());
  double inertia = timesInertia(wheels[0], origin.z).z, mass = load + 4;
  double torque = (acceleration * (mass + 4 * inertia / 0.25) + mass * sin(slope)) * 0.5 / 4;
  for (int i = 0, axle = type == hingeType ? 0 : dParamGroup; i < 4; i++) {
    nbJointSetParam(chain.joints[i], axle + dParamVel, (dReal)(1000 / trial.second));
    nbJointSetParam(chain.joints[i], axle + dParamFMax, (dReal)(torque * forceUnit() * trial.metre));
  }
  setGravity((Vector){-sin(slope), -cos(slope), 0});
  runFor(10);
  return fabs(velocityOf(chassis).x / (acceleration * stepsIn(10) * stepLength()) - 1);
}

/* Parallel hinges in a loop have redundant rows. The error is the force across the plane, as a share of the weight. */
LAW(aSwingingLoopPullsOnlyInItsOwnPlane, .bound = 0.02, .trials = 24, .smallest = 0.05, .largest = 10) {
  int count = 3 + randomBelow(6);
  double bend = 2.0 / count, weight = 0;
  dJointFeedback loads[2];
  Vector end = origin.at;
  dBodyID before = NULL;
  for (chain.count = 0; chain.count < count;) {
    double angle = bend * (chain.count - (count - 1) / 2.0);
    Vector along = {cos(angle), sin(angle), 0};
    dBodyID link =
        addGhost((Vector){0.1, 0.1, 0.5}, randomScale(1, 3), lyingAlong(plus(end, times(along, 0.5)), along));
    addJoint(hingeType, link, before, aboutZ(end));
    weight += massOf(link);
    end = plus(end, along);
    before = link;
  }
  dJointSetFeedback(chain.joints[0], &loads[0]);
  dJointSetFeedback(addJoint(hingeType, before, NULL, aboutZ(end)), &loads[1]);
  double worst = 0;
  for (int left = stepsIn(10); left > 0; left--) {
    step();
    for (int i = 0; i < 2; i++) {
      worst = fmax(worst, fabs(sceneVector(loads[i].f1, forceUnit()).z) / weight);
    }
  }
  return worst;
}

/* Each that is counted has come out through the wall or a lid. */
LAW(aTurningDrumKeepsItsLoad, .bound = 0, .trials = 6, .smallest = 0.01, .largest = 0.5, .builtInOnly = true) {
  const double radius = 6, wall = randomScale(0.05, 0.5);
  dBodyID drum = addGhost((Vector){1, 1, 1}, 1, origin);
  for (int i = 0; i < 14; i++) {
    Vector out = {cos(i * PI / 6), sin(i * PI / 6), 0};
    Place place = i < 12 ? (Place){times(out, radius + wall), out, cross(origin.z, out), origin.z}
                         : placeAt(0, 0, (i == 12 ? 1 : -1) * (3 + wall));
    dGeomID geom = addSolid(boxKind, i < 12 ? (Vector){wall, 2, 4} : (Vector){8, 8, wall}, origin)->geom;
    place = worldPlace(place);
    dGeomSetBody(geom, drum);
    dGeomSetOffsetWorldPosition(geom, XYZ(place.at));
    dGeomSetOffsetWorldRotation(geom, ROTATION_OF(place));
  }
  dBodySetKinematic(drum);
  setMotion(drum, origin.at, (Vector){0, 0, 0.25});
  for (int i = 0; i < 64; i++) {
    int column = i % 4, row = i / 4 % 4, layer = i / 16;
    addActor((Kind)randomBelow(meshKind), randomVector(0.25, 0.35), 1,
             turnedAt(times((Vector){column - 1.5, row - 1.5, layer - 1.5}, 1.45)));
  }
  runFor(20);
  int escaped = 0;
  for (int i = 1; i < trial.actorCount; i++) {
    Vector at = positionOf(trial.actors[i]);
    escaped += !(hypot(at.x, at.y) < 1.04 * radius && fabs(at.z) < 3);
  }
  return escaped;
}

/* The time for the fall to pass along a row, in the scene's own units, cannot depend on its size or on the timestep. */
static double timeOfDominoRun(void) {
  enum { count = 20 };
  setSurface(0.4F, 0);
  addSolid(planeKind, origin.at, origin);
  int first = trial.actorCount;
  for (int i = 0; i < count; i++) {
    addActor(boxKind, (Vector){0.075, 0.5, 0.25}, 1, placeAt(0.6 * i, 0.5, 3 * first));
  }
  setMotion(trial.actors[first], (Vector){0.75, 0.11, 0}, (Vector){0, 0, -1.5});
  double time = 0;
  for (; time < 40 && placeOf(trial.actors[first + count - 1]).y.x < 0.5; time += stepLength()) {
    step();
  }
  return time;
}

LAW(dominoesFallAsFastAtAnyTimestep, .bound = 0.05, .trials = 8, .smallest = 0.03, .largest = 1, .builtInOnly = true) {
  double time = timeOfDominoRun();
  trial.dt = 0.02 * trial.second;
  return fabs(time / timeOfDominoRun() - 1);
}

RUN_TESTS(TEST(aTurningDrumKeepsItsLoad), TEST(dominoesFallAsFastAtAnyTimestep), TEST(aBridgeTakesFallingCrates),
          TEST(ragdollsTumbleDownStairs), TEST(aWreckingBallStaysOnItsChain), TEST(aChainHangsOverABar),
          TEST(aCartClimbsAsItsMotorsSay), TEST(aSwingingLoopPullsOnlyInItsOwnPlane))
