/* Every joint against mechanics, under both steppers, with the world at either end or at neither. */
#include "check.h"

#include "geometry.h"

#include <nestbox/joint.h>

#define DT (1.0F / 240)
#define PI 3.14159265358979323846

static dWorldID world;
static int (*stepper)(dWorldID, dReal);
static dBodyID bodies[2];
static Place site;

typedef dReal Getter(dJointID joint);

static void placeBall(dJointID joint) { dJointSetBallAnchor(joint, XYZ(site.at)); }
static void placeSlider(dJointID joint) { dJointSetSliderAxis(joint, XYZ(site.x)); }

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
  dJointSetPRAxis1(joint, XYZ(site.x));
  dJointSetPRAxis2(joint, XYZ(site.y));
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
  dJointSetAMotorAxis(joint, 2, 2, XYZ(site.z));
}

static void placeDoubleBall(dJointID joint) {
  dJointSetDBallAnchor1(joint, XYZ(site.at));
  dJointSetDBallAnchor2(joint, XYZ(plus(site.at, site.y)));
}

static void placeDoubleHinge(dJointID joint) {
  dJointSetDHingeAxis(joint, XYZ(site.x));
  dJointSetDHingeAnchor1(joint, XYZ(site.at));
  dJointSetDHingeAnchor2(joint, XYZ(plus(site.at, site.y)));
}

static dReal roll(dJointID joint) { return dJointGetAMotorAngle(joint, 0); }
static dReal pitch(dJointID joint) { return dJointGetAMotorAngle(joint, 1); }
static dReal yaw(dJointID joint) { return dJointGetAMotorAngle(joint, 2); }
static dReal rollRate(dJointID joint) { return dJointGetAMotorAngleRate(joint, 0); }
static dReal pitchRate(dJointID joint) { return dJointGetAMotorAngleRate(joint, 1); }
static dReal yawRate(dJointID joint) { return dJointGetAMotorAngleRate(joint, 2); }

typedef struct Type {
  const char *name;
  dJointID (*create)(dWorldID, dJointGroupID);
  void (*place)(dJointID);
  Getter *positions[3], *rates[3]; /* Of the freedoms that have stops. */
} Type;

static const Type types[] = {
    {"ball", dJointCreateBall, placeBall, {NULL}, {NULL}},
    {"hinge", dJointCreateHinge, placeHinge, {dJointGetHingeAngle}, {dJointGetHingeAngleRate}},
    {"slider", dJointCreateSlider, placeSlider, {dJointGetSliderPosition}, {dJointGetSliderPositionRate}},
    {"universal",
     dJointCreateUniversal,
     placeUniversal,
     {dJointGetUniversalAngle1, dJointGetUniversalAngle2},
     {dJointGetUniversalAngle1Rate, dJointGetUniversalAngle2Rate}},
    {"hinge2", dJointCreateHinge2, placeHinge2, {dJointGetHinge2Angle1}, {dJointGetHinge2Angle1Rate}},
    {"fixed", dJointCreateFixed, dJointSetFixed, {NULL}, {NULL}},
    {"piston",
     dJointCreatePiston,
     placePiston,
     {dJointGetPistonPosition, dJointGetPistonAngle},
     {dJointGetPistonPositionRate, dJointGetPistonAngleRate}},
    {"PR",
     dJointCreatePR,
     placePR,
     {dJointGetPRPosition, dJointGetPRAngle},
     {dJointGetPRPositionRate, dJointGetPRAngleRate}},
    {"PU",
     dJointCreatePU,
     placePU,
     {dJointGetPUAngle1, dJointGetPUAngle2, dJointGetPUPosition},
     {dJointGetPUAngle1Rate, dJointGetPUAngle2Rate, dJointGetPUPositionRate}},
    {"Euler motor", dJointCreateAMotor, placeEulerMotor, {roll, pitch, yaw}, {rollRate, pitchRate, yawRate}},
    {"double ball", dJointCreateDBall, placeDoubleBall, {NULL}, {NULL}},
    {"double hinge", dJointCreateDHinge, placeDoubleHinge, {NULL}, {NULL}},
};

static dBodyID makeBody(Place place) {
  dMass mass;
  dMassSetBoxTotal(&mass, 2, 1, 1.3F, 1.6F);
  dBodyID body = dBodyCreate(world);
  dBodySetMass(body, &mass);
  dBodySetPosition(body, XYZ(place.at));
  dBodySetRotation(body, ROTATION_OF(place));
  return body;
}

static void begin(int exact) {
  NOTE("%s", exact ? "dWorldStep" : "dWorldQuickStep");
  world = dWorldCreate();
  stepper = exact ? dWorldStep : dWorldQuickStep;
  site = randomPlace(0.3);
}

static void run(int steps) {
  for (int i = 0; i < steps; i++) {
    stepper(world, DT);
  }
}

static dJointID join(const Type *type, dBodyID first, dBodyID second) {
  dJointID joint = type->create(world, 0);
  dJointAttach(joint, first, second);
  type->place(joint);
  return joint;
}

/* `ends` has a bit for each end that is a body. */
static void forEachJoint(unsigned leastEnds, void (*check)(const Type *type, dJointID joint)) {
  for (int i = 0; i < 2 * COUNT(types); i++) {
    for (unsigned ends = leastEnds; ends <= 3; ends++) {
      begin(i % 2);
      NOTE("%s, ends %u, %s", types[i / 2].name, ends, i % 2 ? "dWorldStep" : "dWorldQuickStep");
      for (int side = 0; side < 2; side++) {
        bodies[side] = ends >> side & 1 ? makeBody(randomPlace(0.5)) : NULL;
      }
      check(&types[i / 2], join(&types[i / 2], bodies[0], bodies[1]));
      dWorldDestroy(world);
    }
  }
}

static void kickBodies(void) {
  for (int side = 0; side < 2; side++) {
    Vector velocity = randomVector(-0.5, 0.5), spin = randomVector(-0.7, 0.7);
    if (bodies[side]) {
      dBodySetLinearVel(bodies[side], XYZ(velocity));
      dBodySetAngularVel(bodies[side], XYZ(spin));
    }
  }
  run(5); // The joint takes out the motion that it forbids.
}

static void checkConservation(const Type *type, dJointID joint) {
  (void)type, (void)joint;
  nbWorldTotals before, after;
  kickBodies();
  nbWorldGetTotals(world, &before);
  run(240);
  nbWorldGetTotals(world, &after);
  CHECK_NEAR(after.kineticEnergy, before.kineticEnergy, 0.01 * before.kineticEnergy + 1e-6);
  for (int i = 0; i < 3 && bodies[0] && bodies[1]; i++) {
    CHECK_NEAR(after.momentum[i], before.momentum[i], 1e-4);
    CHECK_NEAR(after.angularMomentum[i], before.angularMomentum[i], 5e-3);
  }
}

static void aJointDoesNoWorkAndKeepsMomentum(void) { forEachJoint(1, checkConservation); }

static void checkRates(const Type *type, dJointID joint) {
  kickBodies();
  run(30);
  for (int i = 0; i < 3 && type->positions[i]; i++) {
    double before = type->positions[i](joint);
    run(1);
    CHECK_NEAR((type->positions[i](joint) - before) / DT, type->rates[i](joint), 0.02);
  }
}

static void eachRateIsTheDerivativeOfItsPosition(void) { forEachJoint(1, checkRates); }

static void checkMotorsAndStops(const Type *type, dJointID joint) {
  for (int sign = 1; sign >= -1; sign -= 2) {
    for (int i = 0; i < 3 && type->positions[i]; i++) {
      nbJointSetParam(joint, dParamLoStop + i * dParamGroup, -0.1F);
      nbJointSetParam(joint, dParamHiStop + i * dParamGroup, 0.2F);
      nbJointSetParam(joint, dParamVel + i * dParamGroup, 0.5F * (dReal)sign);
      nbJointSetParam(joint, dParamFMax + i * dParamGroup, 40);
    }
    run(48);
    for (int i = 0; i < 3 && type->positions[i]; i++) {
      CHECK_NEAR(type->rates[i](joint), 0.5 * sign, 0.01);
    }
    run(150);
    for (int i = 0; i < 3 && type->positions[i]; i++) {
      CHECK_NEAR(type->positions[i](joint), sign > 0 ? 0.2 : -0.1, 0.005);
    }
  }
}

/* ODE mirrors both for a joint that is attached as (0, body). */
static void motorsAndStopsAgreeWithTheGetters(void) { forEachJoint(1, checkMotorsAndStops); }

static void checkFeedback(const Type *type, dJointID joint) {
  (void)type;
  dJointFeedback feedback;
  dJointSetFeedback(joint, &feedback);
  kickBodies();
  Vector before = vectorAt(dBodyGetLinearVel(bodies[0]));
  dBodyAddForce(bodies[0], 3, -4, 5);
  run(1);
  Vector net = times(minus(vectorAt(dBodyGetLinearVel(bodies[0])), before), 2 / DT);
  CHECK_VECTOR(feedback.f1, net.x - 3, net.y + 4, net.z - 5, 0.01);
  CHECK_VECTOR(feedback.f2, -feedback.f1[0], -feedback.f1[1], -feedback.f1[2], 1e-5);
  CHECK(dAreConnected(bodies[1], bodies[0]) && dConnectingJoint(bodies[0], bodies[1]) == joint);
}

static void feedbackIsTheForceThatNewtonAsksFor(void) { forEachJoint(3, checkFeedback); }

/* A spring with k = ERP / (dt CFM) lets 2 kg sag by m g / k. */
static void aJointHasItsOwnSoftness(void) {
  for (int i = 0; i < 2 * 3; i++) {
    begin(i % 2);
    dWorldSetGravity(world, 0, 0, -10);
    site = origin;
    dBodyID body = makeBody(origin);
    const Type *type = &types[(const int[]){0, 1, 5}[i / 2]];
    dJointID joint = join(type, body, NULL);
    nbJointSetERP(joint, 0.1F);
    nbJointSetCFM(joint, 0.02F);
    CHECK(nbJointGetERP(joint) == 0.1F && nbJointGetCFM(joint) == 0.02F);
    run(480);
    CHECK_NEAR(dBodyGetPosition(body)[2], -20 * DT * 0.02 / 0.1, 2e-4);
  }
}

static void aStopBounces(void) {
  for (int exact = 0; exact < 2; exact++) {
    begin(exact);
    site = origin;
    dBodyID body = makeBody(origin);
    dJointID joint = join(&types[2], body, NULL);
    dJointSetSliderParam(joint, dParamHiStop, 0.5F);
    dJointSetSliderParam(joint, dParamBounce, 0.6F);
    dBodySetLinearVel(body, 2, 0, 0);
    run(100);
    CHECK_NEAR(dJointGetSliderPositionRate(joint), -1.2, 0.02);
  }
}

static void stopsAtPiLeaveAWheelFree(void) {
  for (int exact = 0; exact < 2; exact++) {
    begin(exact);
    site = origin;
    dBodyID body = makeBody(origin);
    dJointID joint = join(&types[1], body, NULL);
    dJointSetHingeParam(joint, dParamLoStop, (dReal)-PI);
    dJointSetHingeParam(joint, dParamHiStop, (dReal)PI);
    dBodySetAngularVel(body, 8, 0, 0);
    run(240);
    CHECK_NEAR(dJointGetHingeAngle(joint), 8 - 2 * PI, 0.002);
  }
}

/* ODE gets these wrong for bodies that are turned. */
static void anOffsetIsThePresentPosition(void) {
  begin(1);
  dBodyID first = makeBody(randomPlace(1)), second = makeBody(randomPlace(1));
  dJointID hinge = join(&types[1], first, second), universal = join(&types[3], first, second);
  dJointID piston = join(&types[6], first, second), cross = join(&types[8], first, second),
           slider = join(&types[2], first, NULL);
  dJointSetHingeAxisOffset(hinge, XYZ(site.y), 0.7F);
  CHECK_NEAR(dJointGetHingeAngle(hinge), 0.7, 1e-5);
  dReal angle1, angle2;
  dJointSetUniversalAxis2Offset(universal, XYZ(site.z), 0.3F, -0.4F);
  dJointGetUniversalAngles(universal, &angle1, &angle2);
  CHECK_NEAR(angle1, 0.3, 1e-5);
  CHECK_NEAR(angle2, -0.4, 1e-5);
  dJointSetPistonAnchorOffset(piston, XYZ(site.at), XYZ(times(site.x, 0.5)));
  CHECK_NEAR(dJointGetPistonPosition(piston), 0.5, 1e-5);
  dJointSetPUAnchorOffset(cross, XYZ(site.at), XYZ(times(site.z, 0.5)));
  CHECK_NEAR(dJointGetPUPosition(cross), 0.5, 1e-5);
  dJointSetSliderAxisDelta(slider, XYZ(site.x), XYZ(times(site.x, 0.5)));
  CHECK_NEAR(dJointGetSliderPosition(slider), -0.5, 1e-5);
}

static void aJointMayBePlacedBeforeItIsAttached(void) {
  begin(1);
  dJointID joint = join(&types[1], NULL, NULL);
  dJointAttach(joint, makeBody(randomPlace(1)), makeBody(randomPlace(1)));
  dVector3 result;
  dJointGetHingeAnchor2(joint, result);
  CHECK_VECTOR(result, site.at.x, site.at.y, site.at.z, 1e-6);
  dJointGetHingeAxis(joint, result);
  CHECK_VECTOR(result, site.x.x, site.x.y, site.x.z, 1e-6);
  CHECK_NEAR(dJointGetHingeAngle(joint), 0, 1e-6);
}

static dJointID addWheel(Vector centre, Vector axis) {
  Place place = randomPlace(0);
  place.at = centre;
  dJointID hinge = dJointCreateHinge(world, 0);
  dJointAttach(hinge, makeBody(place), NULL);
  dJointSetHingeAnchor(hinge, XYZ(centre));
  dJointSetHingeAxis(hinge, XYZ(axis));
  return hinge;
}

/* Radii of 1 and 0.5 in each mode, so the second wheel turns twice as far: backwards for parallel gears. */
static void aTransmissionKeepsItsRatioAndItsPlay(void) {
  for (int i = 0; i < 2 * 3 * 2; i++) {
    begin(i % 2);
    int mode = i / 2 % 3;
    dReal backlash = i < 6 ? 0 : 0.05F;
    NOTE("case %d", i);
    bool bevel = mode == dTransmissionIntersectingAxes;
    Vector centre = plus(site.at, turnOut(site, bevel ? (Vector){1, 0, 0.5}
                                                      : (Vector){mode == dTransmissionChainDrive ? 2 : 1.5, 0, 0}));
    dJointID driver = addWheel(site.at, site.z), driven = addWheel(centre, bevel ? site.x : site.z),
             joint = dJointCreateTransmission(world, 0);
    dJointAttach(joint, dJointGetBody(driver, 0), dJointGetBody(driven, 0));
    dJointSetTransmissionMode(joint, mode);
    dJointSetTransmissionAnchor1(joint, XYZ(site.at));
    dJointSetTransmissionAnchor2(joint, XYZ(centre));
    dJointSetTransmissionAxis1(joint, XYZ(site.z));
    dJointSetTransmissionAxis2(joint, XYZ(bevel ? site.x : site.z));
    dJointSetTransmissionRatio(joint, 2);
    dJointSetTransmissionRadius1(joint, 1);
    dJointSetTransmissionRadius2(joint, 0.5F);
    dJointSetTransmissionBacklash(joint, backlash);
    CHECK_NEAR(dJointGetTransmissionRadius1(joint), 1, 1e-5);
    CHECK_NEAR(dJointGetTransmissionRadius2(joint), 0.5, 1e-5);
    dJointSetHingeParam(driver, dParamVel, 4);
    dJointSetHingeParam(driver, dParamFMax, 30);
    dJointSetHingeParam(driven, dParamFMax, 3); // A brake, which takes up the play.
    run(600);
    double ratio = mode == dTransmissionParallelAxes ? -2 : 2;
    CHECK_NEAR(dJointGetHingeAngleRate(driven), 4 * ratio, 0.02);
    CHECK_NEAR(remainder(dJointGetHingeAngle(driven) - ratio * (dJointGetHingeAngle(driver) - backlash), 2 * PI), 0,
               0.005);
  }
}

static void motorsWithoutLocksDriveAndStop(void) {
  for (int exact = 0; exact < 2; exact++) {
    begin(exact);
    dWorldSetGravity(world, 0, 0, -10);
    dBodyID body = makeBody(randomPlace(0));
    dJointID plane = dJointCreatePlane2D(world, 0), linear = dJointCreateLMotor(world, 0),
             angular = dJointCreateAMotor(world, 0);
    const dJointID all[] = {plane, linear, angular};
    for (int i = 0; i < COUNT(all); i++) {
      dJointAttach(all[i], body, NULL);
    }
    Vector up = vectorAt(dBodyGetRotation(body) + 8);
    dJointSetPlane2DXParam(plane, dParamVel, 1);
    dJointSetPlane2DXParam(plane, dParamFMax, 50);
    dJointSetLMotorNumAxes(linear, 1);
    dJointSetLMotorAxis(linear, 0, 0, 0, 1, 0);
    dJointSetLMotorParam(linear, dParamVel, dInfinity);
    dJointSetLMotorParam(linear, dParamFMax, 4);
    dJointSetAMotorNumAxes(angular, 1);
    dJointSetAMotorAxis(angular, 0, 0, 0, 0, 1);
    dJointSetAMotorParam(angular, dParamHiStop, 0.3F);
    double angle = 0;
    for (int i = 0; i < 240; i++) {
      dJointSetAMotorAngle(angular, 0, (dReal)angle);
      dJointAddAMotorTorques(angular, 1, 0, 0);
      dQuaternion before, turn;
      dBodyCopyQuaternion(body, before);
      run(1);
      dQMultiply2(turn, dBodyGetQuaternion(body), before);
      angle += 2 * turn[3];
    }
    CHECK_VECTOR(dBodyGetLinearVel(body), 1, 2, 0, 0.005);
    CHECK_NEAR(dBodyGetPosition(body)[2], 0, 1e-3);
    CHECK_VECTOR(dBodyGetRotation(body) + 8, up.x, up.y, up.z, 2e-3); // It has turned about Z alone.
    CHECK_NEAR(angle, 0.3, 0.005);
  }
}

static void aWorldIsWrittenAsText(void) {
  begin(0);
  join(&types[1], NULL, makeBody((Place){{1, 2, 3}, origin.x, origin.y, origin.z}));
  char text[1000] = "";
  FILE *file = tmpfile();
  if (file) {
    dWorldExportDIF(world, file, "my_");
    CHECK(fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, sizeof text - 1, file) > 0);
    (void)fclose(file);
  }
  CHECK(strstr(text, "pos = {1, 2, 3}") && strstr(text, "mass = 2,") &&
        strstr(text, "\"hinge\",\n  body2 = my_body[0]"));
}

static void badInputIsRefusedWithNothingChanged(void) {
  begin(0);
  dJointID hinge = join(&types[1], makeBody(origin), NULL), motor = dJointCreateAMotor(world, 0);
  CHECK_ERROR(dJointSetHingeAxis(hinge, 0, 0, 0), "not zero");
  CHECK_ERROR(dJointSetHingeAnchor(hinge, NAN, 0, 0), "anchor");
  CHECK_ERROR(dJointSetHingeParam(hinge, dParamFMax, -1), "dParamFMax");
  CHECK_ERROR(dJointSetHingeParam(hinge, dParamVel, NAN), "dParamVel");
  CHECK_ERROR(dJointSetHingeParam(hinge, 77, 1), "not a joint parameter");
  CHECK_ERROR(dJointAddHingeTorque(hinge, INFINITY), "torque");
  CHECK_ERROR(dJointGetSliderPosition(hinge), "hinge joint, not a slider");
  CHECK_ERROR(dJointSetAMotorAxis(motor, 3, 0, 1, 0, 0), "3");
  CHECK_ERROR(dJointSetAMotorNumAxes(motor, 4), "count of axes");
  dVector3 axis;
  dJointGetHingeAxis(hinge, axis);
  CHECK_VECTOR(axis, site.x.x, site.x.y, site.x.z, 1e-6);
  CHECK(dJointGetHingeParam(hinge, dParamFMax) == 0 && dJointGetHingeParam(hinge, dParamLoStop) == -dInfinity);
}

RUN_TESTS(TEST(aJointDoesNoWorkAndKeepsMomentum), TEST(eachRateIsTheDerivativeOfItsPosition),
          TEST(motorsAndStopsAgreeWithTheGetters), TEST(feedbackIsTheForceThatNewtonAsksFor),
          TEST(aJointHasItsOwnSoftness), TEST(aStopBounces), TEST(stopsAtPiLeaveAWheelFree),
          TEST(anOffsetIsThePresentPosition), TEST(aJointMayBePlacedBeforeItIsAttached),
          TEST(aTransmissionKeepsItsRatioAndItsPlay), TEST(motorsWithoutLocksDriveAndStop), TEST(aWorldIsWrittenAsText),
          TEST(badInputIsRefusedWithNothingChanged))
