/* The joints of a saved scene. */
#include "save/writer.h"

typedef void Getter(dJointID joint, dVector3 result);
typedef dReal Measure(dJointID joint);

typedef struct Kind {
  const char *type;
  int motors;
  Getter *anchors[2], *axes[3];
  Measure *limited[3]; /* The freedoms that have stops. */
} Kind;

static dReal firstMotorAngle(dJointID joint) { return dJointGetAMotorAngle(joint, 0); }
static dReal secondMotorAngle(dJointID joint) { return dJointGetAMotorAngle(joint, 1); }
static dReal thirdMotorAngle(dJointID joint) { return dJointGetAMotorAngle(joint, 2); }

static const Kind kinds[] = {
    [dJointTypeBall] = {"ball", .anchors = {dJointGetBallAnchor}},
    [dJointTypeHinge] = {"hinge", 1, {dJointGetHingeAnchor}, {dJointGetHingeAxis}, {dJointGetHingeAngle}},
    [dJointTypeSlider] = {"slider", 1, {NULL}, {dJointGetSliderAxis}, {dJointGetSliderPosition}},
    [dJointTypeUniversal] = {"universal",
                             2,
                             {dJointGetUniversalAnchor},
                             {dJointGetUniversalAxis1, dJointGetUniversalAxis2},
                             {dJointGetUniversalAngle1, dJointGetUniversalAngle2}},
    [dJointTypeHinge2] = {"hinge2",
                          2,
                          {dJointGetHinge2Anchor, dJointGetHinge2Anchor2},
                          {dJointGetHinge2Axis1, dJointGetHinge2Axis2},
                          {dJointGetHinge2Angle1}},
    [dJointTypeFixed] = {.type = "fixed"},
    [dJointTypeNull] = {.type = "null"},
    [dJointTypeAMotor] = {"amotor", 3, .limited = {firstMotorAngle, secondMotorAngle, thirdMotorAngle}},
    [dJointTypeLMotor] = {"lmotor", .motors = 3},
    [dJointTypePlane2D] = {"plane2d", .motors = 3},
    [dJointTypePR] =
        {"pr", 2, {dJointGetPRAnchor}, {dJointGetPRAxis1, dJointGetPRAxis2}, {dJointGetPRPosition, dJointGetPRAngle}},
    [dJointTypePU] = {"pu",
                      3,
                      {dJointGetPUAnchor},
                      {dJointGetPUAxis1, dJointGetPUAxis2, dJointGetPUAxis3},
                      {dJointGetPUAngle1, dJointGetPUAngle2, dJointGetPUPosition}},
    [dJointTypePiston] =
        {"piston", 2, {dJointGetPistonAnchor}, {dJointGetPistonAxis}, {dJointGetPistonPosition, dJointGetPistonAngle}},
    [dJointTypeDBall] = {"dball", .anchors = {dJointGetDBallAnchor1, dJointGetDBallAnchor2}},
    [dJointTypeDHinge] = {"dhinge", .anchors = {dJointGetDHingeAnchor1, dJointGetDHingeAnchor2},
                          .axes = {dJointGetDHingeAxis}},
    [dJointTypeTransmission] = {"transmission", .anchors = {dJointGetTransmissionAnchor1, dJointGetTransmissionAnchor2},
                                .axes = {dJointGetTransmissionAxis1}},
};

static const char *const axisKeys[] = {"axis", "axis2", "axis3"};

static void writeGot(nbWriter *writer, const char *key, Getter *get, dJointID joint) {
  if (get) {
    dVector3 vector;
    get(joint, vector);
    nbWriteNumbers(writer, key, vector, 3);
  }
}

static int countMotorAxes(dJointID joint) {
  return dJointGetType(joint) == dJointTypeAMotor ? dJointGetAMotorNumAxes(joint) : dJointGetLMotorNumAxes(joint);
}

/* ODE has no way to read a linear motor's frames, so its axes are saved as fixed in the world. */
static void writeMotorAxes(nbWriter *writer, dJointID joint) {
  static const char *const frameKeys[] = {"frame", "frame2", "frame3"}, *const frames[] = {"world", "body1", "body2"};
  bool angular = dJointGetType(joint) == dJointTypeAMotor;
  bool euler = angular && dJointGetAMotorMode(joint) == dAMotorEuler;
  if (euler) {
    nbWriteWord(writer, "mode", "euler");
  }
  for (int i = 0; i < countMotorAxes(joint) && i < 3; i += euler ? 2 : 1) {
    dVector3 axis;
    (angular ? dJointGetAMotorAxis : dJointGetLMotorAxis)(joint, i, axis);
    nbWriteNumbers(writer, axisKeys[i], axis, 3);
    if (angular && !euler) {
      nbWriteWord(writer, frameKeys[i], frames[dJointGetAMotorAxisRel(joint, i)]);
    }
  }
}

static void writeTransmission(nbWriter *writer, dJointID joint) {
  int mode = dJointGetTransmissionMode(joint);
  if (mode == dTransmissionParallelAxes) {
    nbWriteNumber(writer, "ratio", dJointGetTransmissionRatio(joint));
  } else if (mode == dTransmissionIntersectingAxes) {
    nbWriteWord(writer, "mode", "intersecting");
    writeGot(writer, "axis2", dJointGetTransmissionAxis2, joint);
  } else {
    nbWriteWord(writer, "mode", "chain");
    nbWriteNumber(writer, "radius", dJointGetTransmissionRadius1(joint));
    nbWriteNumber(writer, "radius2", dJointGetTransmissionRadius2(joint));
  }
  nbWriteUnless(writer, "backlash", dJointGetTransmissionBacklash(joint), 0);
}

static void writeSoftness(nbWriter *writer, dReal erp, dReal cfm) {
  nbWriteUnless(writer, "erp", erp, dWorldGetERP(writer->world));
  nbWriteUnless(writer, "cfm", cfm, dWorldGetCFM(writer->world));
}

/* A scene's joint starts at zero, so the stops are shifted by where the freedom stands now. */
static void writeFreedom(nbWriter *writer, dJointID joint, int index, Measure *measure) {
  static const char *const limitKeys[] = {"limit", "limit2", "limit3"}, *const motorKeys[] = {"motor", "motor2",
                                                                                              "motor3"};
  int group = index * dParamGroup;
  dReal low = nbJointGetParam(joint, group + dParamLoStop), high = nbJointGetParam(joint, group + dParamHiStop);
  if (measure && low <= high && (low > -dInfinity || high < dInfinity)) {
    nbWriteOpen(writer, limitKeys[index], "{");
    nbWriteUnless(writer, "min", low - measure(joint), -dInfinity);
    nbWriteUnless(writer, "max", high - measure(joint), dInfinity);
    nbWriteUnless(writer, "bounce", nbJointGetParam(joint, group + dParamBounce), 0);
    writeSoftness(writer, nbJointGetParam(joint, group + dParamStopERP), nbJointGetParam(joint, group + dParamStopCFM));
    nbWriteClose(writer, "}");
  }
  if (nbJointGetParam(joint, group + dParamFMax) > 0) {
    nbWriteOpen(writer, motorKeys[index], "{");
    nbWriteNumber(writer, "velocity", nbJointGetParam(joint, group + dParamVel));
    nbWriteNumber(writer, "maxForce", nbJointGetParam(joint, group + dParamFMax));
    nbWriteClose(writer, "}");
  }
}

/* A joint that does nothing, having no body or no axis, is left out. */
void nbWriteJoint(nbWriter *writer, dJointID joint) {
  dJointType type = dJointGetType(joint);
  const Kind *kind = &kinds[type];
  bool isMotor = type == dJointTypeAMotor || type == dJointTypeLMotor;
  int freedoms = isMotor ? countMotorAxes(joint) : kind->motors;
  if (!kind->type || dJointGetNumBodies(joint) == 0 || (isMotor && freedoms == 0)) {
    return;
  }
  nbWriteOpen(writer, NULL, "{");
  nbWriteName(writer, "name", "joint", joint);
  nbWriteWord(writer, "type", kind->type);
  nbWriteOpen(writer, "bodies", "[");
  nbWriteName(writer, NULL, "body", dJointGetBody(joint, 0));
  nbWriteName(writer, NULL, "body", dJointGetBody(joint, 1));
  nbWriteClose(writer, "]");
  writeGot(writer, "anchor", kind->anchors[0], joint);
  writeGot(writer, "anchor2", kind->anchors[1], joint);
  for (int i = 0; i < 3; i++) {
    writeGot(writer, axisKeys[i], kind->axes[i], joint);
    if (i < freedoms) {
      writeFreedom(writer, joint, i, kind->limited[i]);
    }
  }
  if (isMotor) {
    writeMotorAxes(writer, joint);
  } else if (type == dJointTypeTransmission) {
    writeTransmission(writer, joint);
  } else if (type == dJointTypeDBall) {
    nbWriteUnless(writer, "distance", dJointGetDBallDistance(joint), 0);
  } else if (type == dJointTypeHinge2) {
    nbWriteOpen(writer, "suspension", "{");
    writeSoftness(writer, nbJointGetParam(joint, dParamSuspensionERP), nbJointGetParam(joint, dParamSuspensionCFM));
    nbWriteClose(writer, "}");
  }
  if (type != dJointTypeNull && type != dJointTypePlane2D) {
    writeSoftness(writer, nbJointGetERP(joint), nbJointGetCFM(joint));
  }
  nbWriteFlag(writer, "collide", nbJointGetCollide(joint), false);
  nbWriteFlag(writer, "enabled", dJointIsEnabled(joint), true);
  nbWriteClose(writer, "}");
}
