/* Limits beyond a half turn, and the count of whole turns, for every angle of every joint under both steppers. */
#include "check.h"

#include "geometry.h"

#define DT (1.0F / 60)
#define PI 3.14159265358979323846

static dWorldID world;
static int (*stepper)(dWorldID, dReal);
static Place site;

static void placeHinge(dJointID joint) {
  dJointSetHingeAnchor(joint, XYZ(site.at));
  dJointSetHingeAxis(joint, XYZ(site.x));
}

static void placeUniversal(dJointID joint) {
  dJointSetUniversalAnchor(joint, XYZ(site.at));
  dJointSetUniversalAxis1(joint, XYZ(site.x));
  dJointSetUniversalAxis2(joint, XYZ(site.y));
}

static void placeHinge2(dJointID joint) {
  dJointSetHinge2Anchor(joint, XYZ(site.at));
  dJointSetHinge2Axis1(joint, XYZ(site.x));
  dJointSetHinge2Axis2(joint, XYZ(site.y));
}

static void placePiston(dJointID joint) {
  dJointSetPistonAnchor(joint, XYZ(site.at));
  dJointSetPistonAxis(joint, XYZ(site.x));
}

static void placePR(dJointID joint) {
  dJointSetPRAnchor(joint, XYZ(site.at));
  dJointSetPRAxis1(joint, XYZ(site.y));
  dJointSetPRAxis2(joint, XYZ(site.x));
}

static void placePU(dJointID joint) {
  dJointSetPUAnchor(joint, XYZ(site.at));
  dJointSetPUAxis1(joint, XYZ(site.x));
  dJointSetPUAxis2(joint, XYZ(site.y));
  dJointSetPUAxisP(joint, XYZ(site.z));
}

static void placeEulerMotor(dJointID joint) {
  dJointSetAMotorMode(joint, dAMotorEuler);
  dJointSetAMotorAxis(joint, 0, 1, XYZ(site.x));
  dJointSetAMotorAxis(joint, 2, 2, XYZ(site.y));
}

static void placeUserMotor(dJointID joint, int frame) {
  dJointSetAMotorNumAxes(joint, 3);
  dJointSetAMotorAxis(joint, 0, frame, XYZ(site.x));
  dJointSetAMotorAxis(joint, 1, frame, XYZ(site.y));
  dJointSetAMotorAxis(joint, 2, frame, XYZ(site.z));
}

static void placeMotorInWorld(dJointID joint) { placeUserMotor(joint, 0); }
static void placeMotorInBody(dJointID joint) { placeUserMotor(joint, 1); }

typedef struct Angle {
  const char *name;
  dJointID (*create)(dWorldID, dJointGroupID);
  void (*place)(dJointID);
  int freedom;
  const Vector *axis;
} Angle;

static const Angle angles[] = {
    {"hinge", dJointCreateHinge, placeHinge, 0, &site.x},
    {"universal", dJointCreateUniversal, placeUniversal, 0, &site.x},
    {"universal", dJointCreateUniversal, placeUniversal, 1, &site.y},
    {"hinge2", dJointCreateHinge2, placeHinge2, 0, &site.x},
    {"piston", dJointCreatePiston, placePiston, 1, &site.x},
    {"PR", dJointCreatePR, placePR, 1, &site.x},
    {"PU", dJointCreatePU, placePU, 0, &site.x},
    {"PU", dJointCreatePU, placePU, 1, &site.y},
    {"Euler motor", dJointCreateAMotor, placeEulerMotor, 0, &site.x},
    {"Euler motor", dJointCreateAMotor, placeEulerMotor, 2, &site.y},
    {"user motor", dJointCreateAMotor, placeMotorInWorld, 0, &site.x},
    {"user motor", dJointCreateAMotor, placeMotorInBody, 1, &site.y},
};

/* The joint under test. Its bodies have unit inertia and are centred on it, so they turn about one fixed axis. */
static struct {
  dJointID joint;
  dBodyID bodies[2];
  int freedom;
  Vector axis;
  double turned; /* By body 1 against body 2, added up from their poses. Right while a step is under a half turn. */
} bench;

static void build(const Angle *angle, unsigned ends, bool exact) {
  NOTE("%s %d, ends %u, %s", angle->name, angle->freedom, ends, exact ? "dWorldStep" : "dWorldQuickStep");
  world = dWorldCreate();
  dWorldSetCFM(world, exact ? 1e-9F : 1e-5F);
  stepper = exact ? dWorldStep : dWorldQuickStep;
  site = randomPlace(0.3);
  for (int side = 0; side < 2; side++) {
    Place pose = randomPlace(0);
    bench.bodies[side] = ends >> side & 1 ? dBodyCreate(world) : NULL;
    if (bench.bodies[side]) {
      dBodySetPosition(bench.bodies[side], XYZ(site.at));
      dBodySetRotation(bench.bodies[side], ROTATION_OF(pose));
    }
  }
  bench.joint = angle->create(world, 0);
  dJointAttach(bench.joint, bench.bodies[0], bench.bodies[1]);
  angle->place(bench.joint);
  for (int other = 0; other < 3; other++) { // Rounding would set the other freedoms drifting, and the axis with them.
    if (other != angle->freedom) {
      nbJointSetParam(bench.joint, other * dParamGroup + dParamLoStop, 0);
      nbJointSetParam(bench.joint, other * dParamGroup + dParamHiStop, 0);
    }
  }
  bench.freedom = angle->freedom;
  bench.axis = *angle->axis;
  bench.turned = 0;
}

static void forEachAngle(void (*check)(void)) {
  for (int i = 0; i < 2 * COUNT(angles); i++) {
    for (unsigned ends = 1; ends <= 3; ends++) {
      build(&angles[i / 2], ends, i % 2);
      check();
      dWorldDestroy(world);
    }
  }
}

static void run(int steps) {
  for (int i = 0; i < steps; i++) {
    dQuaternion before[2], turn;
    for (int side = 0; side < 2; side++) {
      if (bench.bodies[side]) {
        dBodyCopyQuaternion(bench.bodies[side], before[side]);
      }
    }
    stepper(world, DT);
    for (int side = 0; side < 2; side++) {
      if (bench.bodies[side]) {
        dQMultiply2(turn, dBodyGetQuaternion(bench.bodies[side]), before[side]);
        bench.turned += (side ? -2 : 2) * atan(dot(vectorAt(turn + 1), bench.axis) / turn[0]);
      }
    }
  }
}

static double total(void) { return nbJointGetTotalAngle(bench.joint, bench.freedom); }
static void limit(double low, double high) { nbJointSetLimits(bench.joint, bench.freedom, (dReal)low, (dReal)high); }

static void drive(dReal velocity, dReal torque) {
  nbJointSetParam(bench.joint, bench.freedom * dParamGroup + dParamVel, velocity);
  nbJointSetParam(bench.joint, bench.freedom * dParamGroup + dParamFMax, torque);
}

static void spin(double rate) {
  int side = bench.bodies[0] == NULL;
  dBodySetAngularVel(bench.bodies[side], XYZ(times(bench.axis, side ? -rate : rate)));
}

/* As in ODE, a stop of dWorldStep acts only once it is passed. A motor of 40 N m can then gain a h^2 on it. */
static void checkStandsAt(double angle) {
  double play = stepper == dWorldStep ? 2 * 40 * DT * DT : 0;
  CHECK_NEAR(bench.turned, angle, 0.01 + play);
  CHECK_NEAR(total(), bench.turned, 0.005);
}

static void checkLimits(void) {
  static const double ranges[][2] = {{0, 3.14}, {-PI, PI}, {-1, 1.5 * PI}, {-2 * PI, 2 * PI}, {-14, -9}, {7, 7}};
  for (int i = 0; i < COUNT(ranges); i++) {
    limit(ranges[i][0], ranges[i][1]);
    for (int end = 1; end >= 0; end--) {
      drive(end ? 8 : -8, 40);
      run(140);
      checkStandsAt(ranges[i][end]);
    }
  }
}

static void aMotorStopsAtBothLimitsWhereverTheyAre(void) { forEachAngle(checkLimits); }

static void checkOneSidedLimits(void) {
  for (int sign = -1; sign <= 1; sign += 2) {
    limit(sign > 0 ? -dInfinity : -1, sign > 0 ? 5 : dInfinity);
    drive((dReal)(-8 * sign), 40);
    run(120);
    CHECK_RANGE(-sign * bench.turned, 4 * PI, 17);
    drive((dReal)(8 * sign), 40);
    run(240);
    checkStandsAt(sign > 0 ? 5 : -1);
  }
}

static void aLimitOnOneSideLeavesTheOtherFree(void) { forEachAngle(checkOneSidedLimits); }

/* How far a step turns a body: dWorldStep keeps ODE's 2 atan(w h / 2). */
static double turnPerStep(double rate) { return stepper == dWorldStep ? 2 * atan(rate * DT / 2) : rate * DT; }

static void checkFastCount(void) {
  static const double rates[] = {200, -370, 120 * PI, 3, 900, -20, 0};
  double expected = 0;
  for (int i = 0; i < COUNT(rates); i++) {
    for (int side = 0; side < 2; side++) {
      if (bench.bodies[side]) {
        dBodySetAngularVel(bench.bodies[side], 0, 0, 0);
      }
    }
    spin(rates[i]);
    CHECK_NEAR(total(), expected, 0.5); // A new velocity is not a turn.
    run(3);
    expected += 3 * turnPerStep(rates[i]);
    CHECK_NEAR(total(), expected, 0.5);
  }
}

static void turnsAreCountedAtSeveralToAStep(void) { forEachAngle(checkFastCount); }

static void aFastWheelStopsAtItsLimitOrBouncesOffIt(void) {
  for (int i = 0; i < 40; i++) {
    double rate = randomBetween(190, 340), high = randomBetween(1, 40), bounce = i % 2 ? 0.5 : 0;
    build(&angles[0], 1, false);
    limit(-dInfinity, high);
    dJointSetHingeParam(bench.joint, dParamBounce, (dReal)bounce);
    spin(rate);
    run(20);
    CHECK_NEAR(dJointGetHingeAngleRate(bench.joint), -bounce * rate, 0.02 * rate);
    // A rebound may start up to a sub-step early or late.
    CHECK_NEAR(total(), high - bounce * (rate * 20 * DT - high), bounce > 0 ? 2.2 : 0.01);
    dWorldDestroy(world);
  }
}

/* With k = erp / (h cfm), a torque T winds it up by T / k. */
static void aSoftLimitIsASpringOverSeveralTurns(void) {
  for (int exact = 0; exact < 2; exact++) {
    const dReal stiffness = 9, damping = 6;
    build(&angles[0], 1, exact);
    limit(0, 0);
    dJointSetHingeParam(bench.joint, dParamStopERP, DT * stiffness / (DT * stiffness + damping));
    dJointSetHingeParam(bench.joint, dParamStopCFM, 1 / (DT * stiffness + damping));
    for (int i = 0; i < 300; i++) {
      dJointAddHingeTorque(bench.joint, 90);
      run(1);
    }
    checkStandsAt(90 / stiffness);
  }
}

static void aMotorThatStartsAtOnceIsCounted(void) {
  for (int exact = 0; exact < 2; exact++) {
    build(&angles[0], 1, exact);
    limit(0, 200);
    drive(300, dInfinity);
    run(10);
    CHECK_NEAR(total(), 10 * turnPerStep(300), 0.7);
  }
}

static void turnBodyTo(double angle, const dReal *start) {
  dQuaternion turn, pose;
  dQFromAxisAndAngle(turn, XYZ(bench.axis), (dReal)angle);
  dQMultiply0(pose, turn, start);
  dBodySetQuaternion(bench.bodies[0], pose);
}

static void aBodyThatIsPlacedGoesTheWayThatItsLimitsAllow(void) {
  build(&angles[0], 1, false);
  dQuaternion start;
  dBodyCopyQuaternion(bench.bodies[0], start);
  limit(-0.5, 5);
  const double places[] = {4.5, 0, 2, 4.9, -0.4};
  for (int i = 0; i < COUNT(places); i++) {
    turnBodyTo(places[i], start);
    CHECK_NEAR(total(), places[i], 1e-4);
    run(10);
    CHECK_NEAR(total(), places[i], 1e-3);
  }
  nbJointSetTotalAngle(bench.joint, 0, 12);
  CHECK_NEAR(total(), 4 * PI - 0.4, 1e-3);
}

static void narrowLimitsDoNotUnwindAWheel(void) {
  build(&angles[0], 1, false);
  spin(20);
  run(60);
  dReal angle = dJointGetHingeAngle(bench.joint), low, high;
  CHECK_NEAR(angle, 20 - 6 * PI, 0.01);
  limit(angle - 0.5, angle + 0.5);
  run(60);
  checkStandsAt(20.5);
  nbJointGetLimits(bench.joint, 0, &low, &high);
  CHECK_NEAR(low, 19.5, 0.01);
}

static void odesStopsKeepTheirMeaning(void) {
  build(&angles[0], 1, false);
  limit(-7, 7);
  dJointSetHingeParam(bench.joint, dParamHiStop, 7);
  spin(10);
  run(60);
  checkStandsAt(10);
  dReal low, high;
  nbJointGetLimits(bench.joint, 0, &low, &high);
  CHECK(low == -dInfinity && high == dInfinity);
  dJointSetHingeParam(bench.joint, dParamLoStop, -3);
  dJointSetHingeParam(bench.joint, dParamHiStop, 1);
  run(60);
  checkStandsAt(4 * PI + 1);
  nbJointGetLimits(bench.joint, 0, &low, &high);
  CHECK_NEAR(high, 4 * PI + 1, 1e-4);
}

static void aSnapshotKeepsTheCount(void) {
  build(&angles[0], 1, false);
  limit(0, 15);
  spin(10);
  run(60);
  nbSnapshot *snapshot = nbSnapshotCreate(nbContextGetCurrent());
  run(60);
  uint32_t hash = nbWorldGetHash(world);
  nbSnapshotRestore(snapshot);
  CHECK_NEAR(total(), 10, 0.01);
  run(60);
  CHECK_EQUAL(nbWorldGetHash(world), hash);
  CHECK_NEAR(total(), 15, 0.01);
}

static void anOffsetAndAGivenAngleStartTheCount(void) {
  build(&angles[0], 1, false);
  dJointSetHingeAxisOffset(bench.joint, XYZ(site.x), 9);
  CHECK_NEAR(total(), 9, 1e-4);
  build(&angles[COUNT(angles) - 1], 1, false);
  spin(2);
  run(30);
  dJointSetAMotorAngle(bench.joint, 1, 10);
  run(30);
  CHECK_NEAR(total(), 11, 0.01);
  CHECK_EQUAL(dJointGetAMotorAngle(bench.joint, 1), 10);
}

static void badInputIsRefusedWithNothingChanged(void) {
  build(&angles[0], 1, false);
  limit(-4, 5);
  CHECK_ERROR(limit(2, 1), "high limit");
  CHECK_ERROR(limit(NAN, 1), "low limit");
  CHECK_ERROR(limit(dInfinity, dInfinity), "low limit");
  CHECK_ERROR(nbJointSetLimits(bench.joint, 1, 0, 1), "no limits on its freedom 1");
  CHECK_ERROR(nbJointSetLimits(dJointCreateHinge2(world, 0), 1, 0, 1), "no limits");
  CHECK_ERROR(nbJointGetTotalAngle(dJointCreateSlider(world, 0), 0), "no angle");
  CHECK_ERROR(nbJointGetTotalAngle(bench.joint, -1), "no angle");
  CHECK_ERROR(nbJointSetTotalAngle(bench.joint, 0, NAN), "angle");
  dReal low, high;
  nbJointGetLimits(bench.joint, 0, &low, &high);
  CHECK(low == -4 && high == 5 && total() == 0);
}

RUN_TESTS(TEST(aMotorStopsAtBothLimitsWhereverTheyAre), TEST(aLimitOnOneSideLeavesTheOtherFree),
          TEST(turnsAreCountedAtSeveralToAStep), TEST(aFastWheelStopsAtItsLimitOrBouncesOffIt),
          TEST(aSoftLimitIsASpringOverSeveralTurns), TEST(aMotorThatStartsAtOnceIsCounted),
          TEST(aBodyThatIsPlacedGoesTheWayThatItsLimitsAllow), TEST(narrowLimitsDoNotUnwindAWheel),
          TEST(odesStopsKeepTheirMeaning), TEST(aSnapshotKeepsTheCount), TEST(anOffsetAndAGivenAngleStartTheCount),
          TEST(badInputIsRefusedWithNothingChanged))
