/* The angular and the linear motor: up to three freedoms, and no locks. */
#include "joint/rows.h"
#include "joint/turns.h"

#include "math/trig.h"

#include <nestbox/joint.h>

enum { worldFrame, firstFrame, secondFrame };

typedef struct Motor {
  nbLinkage linkage;
  int count, mode;
  int frames[3];
  nbVec3 worldAxes[3]; /* For the axes whose frame is the world. */
  dReal angles[3];     /* As the user gave them. */
} Motor;

/* Euler angles turn about axis 0 of body 1, then about the line across both, then about axis 2 of body 2. */
static nbVec3 axisOf(const nbJointFrames *posed, int axis) {
  const Motor *motor = (const Motor *)posed->joint;
  if (motor->mode == dAMotorUser) {
    return motor->frames[axis] == worldFrame ? motor->worldAxes[axis]
                                             : nbAxisAt(posed, axis, motor->frames[axis] == secondFrame);
  }
  nbVec3 first = nbAxisAt(posed, 0, 0), last = nbAxisAt(posed, 2, 1);
  return axis == 1 ? nbNormalizeOr(nbCross(last, first), nbTangent(first)) : (axis == 0 ? first : last);
}

/* Each row is across the other two axes, so that its torque leaves the other angles alone. */
static nbRow measureEuler(const nbJointFrames *posed, int axis) {
  nbVec3 first = axisOf(posed, 0), middle = axisOf(posed, 1), last = axisOf(posed, 2);
  if (axis == 1) {
    return nbTurningRow(middle, nbAtan2(-nbDot(first, last), nbLength(nbCross(first, last))));
  }
  return nbTurningRow(axis == 0 ? nbCross(middle, last) : nbCross(first, middle),
                      nbMeasureCross(posed, 0, 2, axis == 2).error);
}

/* The user's angle is that at the start of the step. Sub-steps add what has turned since, or a stop would never see
 * its gap close. */
static nbRow measureAngle(const nbJointFrames *posed, int axis) {
  const Motor *motor = (const Motor *)posed->joint;
  if (motor->mode == dAMotorEuler) {
    return measureEuler(posed, axis);
  }
  nbVec3 direction = axisOf(posed, axis);
  nbQuat turn = nbQuatMul(motor->linkage.rest, nbConjugate(nbRelativeRotation(posed)));
  // Its vector part is sin(angle / 2) along its axis. Of the whole angle, the share along `direction` counts.
  nbVec3 part = nbRotate(posed->frames[0].rotation, nbVec(turn.x, turn.y, turn.z));
  dReal angle = 2 * nbAtan2(turn.w < 0 ? -nbLength(part) : nbLength(part), nbAbs(turn.w));
  return nbTurningRow(direction, motor->angles[axis] + angle * nbDot(nbNormalizeOr(part, direction), direction));
}

/* In user mode no pose defines the angles. So the total angles add up the turn of each step, which is measured anew. */
static void noteStart(nbPersistentJoint *persistent, dReal dt, bool exact) {
  Motor *motor = (Motor *)persistent;
  nbLinkage *joint = &motor->linkage;
  nbCountTurns(persistent, dt, exact);
  nbJointFrames posed = nbPresentFrames(joint);
  joint->rest = nbRelativeRotation(&posed);
  for (int axis = 0; axis < 3 && motor->mode == dAMotorUser; axis++) {
    joint->turns[axis].angle = measureAngle(&posed, axis).error;
  }
}

static nbRow measureTravel(const nbJointFrames *posed, int axis) {
  return nbSlidingRowAt(posed, nbMiddleOf(posed), axisOf(posed, axis), 0);
}

static int buildRows(const void *joint, const nbFrame *frame1, const nbFrame *frame2, nbRow *rows) {
  nbJointFrames posed = nbJointFramesOf(joint, frame1, frame2);
  return (int)(nbAddFreedoms(&posed, ((const Motor *)joint)->count, rows) - rows);
}

static const nbLinkageClass angular = {
    .base = {dJointTypeAMotor, "angular motor", sizeof(Motor), buildRows, nbRefitLinkage, noteStart},
    .measure = measureAngle,
    .freedoms = 3,
    .turning = 7,
    .secondOwns = 4,
    .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static const nbLinkageClass linear = {
    .base = {dJointTypeLMotor, "linear motor", sizeof(Motor), buildRows, nbRefitLinkage, NULL},
    .measure = measureTravel,
    .freedoms = 3,
    .stopless = 7};

/* ---- Both kinds ---- */

static Motor *motorOf(const char *function, dJointID id, const nbLinkageClass *type, int axis) {
  return nbCheckIndex(function, axis, 3) ? nbLinkageAs(function, id, type) : NULL;
}

static void setCount(const char *function, dJointID id, const nbLinkageClass *type, int count) {
  Motor *motor = nbLinkageAs(function, id, type);
  if (motor && nbCheckRange(function, "the count of axes", (float)count, 0, 3) && motor->mode == dAMotorUser) {
    motor->count = count;
    nbJointChanged(&motor->linkage.persistent);
  }
}

/* For getters: after an error, a record of zeros. */
static const Motor *readMotor(const char *function, dJointID id, const nbLinkageClass *type, int axis) {
  static const Motor none;
  const Motor *motor = motorOf(function, id, type, axis);
  return motor ? motor : &none;
}

static void setAxis(const char *function, dJointID id, const nbLinkageClass *type, int axis, int frame,
                    nbVec3 direction) {
  Motor *motor = motorOf(function, id, type, axis);
  if (!motor || !nbCheckRange(function, "frame", (float)frame, worldFrame, secondFrame) ||
      !nbCheckAxis(function, direction, &direction)) {
    return;
  }
  bool lacksSecond = type == &linear && frame == secondFrame && id->bodies[0] && !id->bodies[1];
  motor->frames[axis] = lacksSecond ? firstFrame : frame; // As in ODE.
  motor->worldAxes[axis] = direction;
  nbPlaceAxis(&motor->linkage, axis, direction);
  if (motor->mode == dAMotorEuler) {
    nbZeroAngles(&motor->linkage);
  }
}

static void getAxis(const char *function, dJointID id, const nbLinkageClass *type, int axis, dReal *result) {
  const Motor *motor = motorOf(function, id, type, axis);
  if (motor && nbCheckGiven(function, "result", result)) {
    nbJointFrames posed = nbPresentFrames(&motor->linkage);
    nbVecTo(result, axisOf(&posed, axis));
  }
}

dJointID dJointCreateLMotor(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &linear);
}

void dJointSetLMotorNumAxes(dJointID joint, int count) { setCount(__func__, joint, &linear, count); }
int dJointGetLMotorNumAxes(dJointID joint) { return readMotor(__func__, joint, &linear, 0)->count; }

void dJointSetLMotorAxis(dJointID joint, int axis, int frame, dReal x, dReal y, dReal z) {
  setAxis(__func__, joint, &linear, axis, frame, nbVec(x, y, z));
}

void dJointGetLMotorAxis(dJointID joint, int axis, dVector3 result) { getAxis(__func__, joint, &linear, axis, result); }

int nbJointGetLMotorAxisRel(dJointID joint, int axis) {
  const Motor *motor = motorOf(__func__, joint, &linear, axis);
  return motor ? motor->frames[axis] : 0;
}

void dJointSetLMotorParam(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &linear, parameter, value);
}

dReal dJointGetLMotorParam(dJointID joint, int parameter) {
  return nbGetParameter(__func__, joint, &linear, parameter);
}

dJointID dJointCreateAMotor(dWorldID world, dJointGroupID group) {
  return nbCreateLinkage(__func__, world, group, &angular);
}

void dJointSetAMotorNumAxes(dJointID joint, int count) { setCount(__func__, joint, &angular, count); }
int dJointGetAMotorNumAxes(dJointID joint) { return readMotor(__func__, joint, &angular, 0)->count; }

void dJointSetAMotorAxis(dJointID joint, int axis, int frame, dReal x, dReal y, dReal z) {
  setAxis(__func__, joint, &angular, axis, frame, nbVec(x, y, z));
}

void dJointGetAMotorAxis(dJointID joint, int axis, dVector3 result) {
  getAxis(__func__, joint, &angular, axis, result);
}

void dJointSetAMotorParam(dJointID joint, int parameter, dReal value) {
  nbSetParameter(__func__, joint, &angular, parameter, value);
}

dReal dJointGetAMotorParam(dJointID joint, int parameter) {
  return nbGetParameter(__func__, joint, &angular, parameter);
}

/* ---- The angular motor alone ---- */

void dJointSetAMotorMode(dJointID joint, int mode) {
  Motor *motor = nbLinkageAs(__func__, joint, &angular);
  if (!motor || !nbCheckRange(__func__, "mode", (float)mode, dAMotorUser, dAMotorEuler)) {
    return;
  }
  motor->mode = mode;
  motor->linkage.wrapping = mode == dAMotorEuler ? 5 : 7; // The middle Euler angle stays within a quarter turn.
  if (mode == dAMotorEuler) {
    motor->count = 3;
    nbZeroAngles(&motor->linkage);
  }
  nbJointChanged(&motor->linkage.persistent);
}

int dJointGetAMotorMode(dJointID joint) { return readMotor(__func__, joint, &angular, 0)->mode; }

int dJointGetAMotorAxisRel(dJointID joint, int axis) {
  const Motor *motor = motorOf(__func__, joint, &angular, axis);
  return motor ? motor->frames[axis] : 0;
}

void dJointSetAMotorAngle(dJointID joint, int axis, dReal angle) {
  Motor *motor = motorOf(__func__, joint, &angular, axis);
  if (motor && nbCheckFinite(__func__, "angle", angle)) {
    motor->angles[axis] = angle;
    if (motor->mode == dAMotorUser) {
      nbRestartCount(&motor->linkage, axis, angle);
    }
  }
}

dReal dJointGetAMotorAngle(dJointID joint, int axis) {
  const Motor *motor = motorOf(__func__, joint, &angular, axis);
  if (!motor) {
    return 0;
  }
  return motor->mode == dAMotorUser ? motor->angles[axis] : nbGetPosition(__func__, joint, &angular, axis);
}

dReal dJointGetAMotorAngleRate(dJointID joint, int axis) {
  return motorOf(__func__, joint, &angular, axis) ? nbGetRate(__func__, joint, &angular, axis) : 0;
}

void dJointAddAMotorTorques(dJointID joint, dReal torque1, dReal torque2, dReal torque3) {
  Motor *motor = nbLinkageAs(__func__, joint, &angular);
  if (!motor || !nbCheckFinite3(__func__, "the torque", torque1, torque2, torque3)) {
    return;
  }
  nbJointFrames posed = nbPresentFrames(&motor->linkage);
  const dReal torques[] = {torque1, torque2, torque3};
  for (int axis = 0; axis < nbMinInt(motor->count, 3); axis++) {
    nbRow row = nbTurningRow(axisOf(&posed, axis), 0);
    nbPushAlong(&motor->linkage, &row, torques[axis]);
  }
}
