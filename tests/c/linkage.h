/* Joints of every type, for the scenes of trial.h. */
#pragma once

#include "trial.h"

#include <nestbox/joint.h>

typedef enum Type {
  fixedType,
  ballType,
  hingeType,
  universalType,
  hinge2Type,
  rodType,
  doubleHingeType,
  sliderType, /* From here on they can slide. */
  pistonType,
  prType,
  puType,
  typeCount
} Type;

/* The joint's anchor and axes are those of `site`. */
static inline dJointID join(Type type, dBodyID first, dBodyID second, Place site) {
  static dJointID (*const creators[])(dWorldID, dJointGroupID) = {
      dJointCreateFixed,  dJointCreateBall,  dJointCreateHinge,  dJointCreateUniversal,
      dJointCreateHinge2, dJointCreateDBall, dJointCreateDHinge, dJointCreateSlider,
      dJointCreatePiston, dJointCreatePR,    dJointCreatePU};
  Vector far = worldPoint(plus(site.at, times(site.y, 0.4)));
  site = worldPlace(site);
  dJointID joint = creators[type](rig.world, 0);
  dJointAttach(joint, first, second);
  switch (type) {
  case fixedType:
    dJointSetFixed(joint);
    break;
  case ballType:
    dJointSetBallAnchor(joint, XYZ(site.at));
    break;
  case hingeType:
    dJointSetHingeAnchor(joint, XYZ(site.at));
    dJointSetHingeAxis(joint, XYZ(site.x));
    break;
  case universalType:
    dJointSetUniversalAnchor(joint, XYZ(site.at));
    dJointSetUniversalAxis1(joint, XYZ(site.x));
    dJointSetUniversalAxis2(joint, XYZ(site.y));
    break;
  case hinge2Type:
    dJointSetHinge2Anchor(joint, XYZ(site.at));
    dJointSetHinge2Axes(joint, (const dReal[]){XYZ(site.x)}, (const dReal[]){XYZ(site.y)});
    break;
  case rodType:
    dJointSetDBallAnchor1(joint, XYZ(site.at));
    dJointSetDBallAnchor2(joint, XYZ(far));
    break;
  case doubleHingeType:
    dJointSetDHingeAxis(joint, XYZ(site.x));
    dJointSetDHingeAnchor1(joint, XYZ(site.at));
    dJointSetDHingeAnchor2(joint, XYZ(far));
    break;
  case sliderType:
    dJointSetSliderAxis(joint, XYZ(site.x));
    break;
  case pistonType:
    dJointSetPistonAnchor(joint, XYZ(site.at));
    dJointSetPistonAxis(joint, XYZ(site.x));
    break;
  case prType:
    dJointSetPRAnchor(joint, XYZ(site.at));
    dJointSetPRAxis1(joint, XYZ(site.x));
    dJointSetPRAxis2(joint, XYZ(site.y));
    break;
  default:
    dJointSetPUAnchor(joint, XYZ(site.at));
    dJointSetPUAxis1(joint, XYZ(site.y));
    dJointSetPUAxis2(joint, XYZ(site.z));
    dJointSetPUAxisP(joint, XYZ(site.x));
  }
  return joint;
}

/* The freedom along which a joint slides, or -1. */
static inline int slideOf(Type type) { return type < sliderType ? -1 : (type == puType ? 2 : 0); }

/* The freedom with limits about which it turns, or -1. */
static inline int turnOf(Type type) {
  static const int freedoms[typeCount] = {-1, -1, 0, 0, 0, -1, -1, -1, 1, 1, 0};
  return freedoms[type];
}

static inline void limit(dJointID joint, int freedom, double reach, double bounce) {
  nbJointSetParam(joint, freedom * dParamGroup + dParamLoStop, (dReal)-reach);
  nbJointSetParam(joint, freedom * dParamGroup + dParamHiStop, (dReal)reach);
  nbJointSetParam(joint, freedom * dParamGroup + dParamBounce, (dReal)bounce);
}

static struct {
  dJointID joints[64];
  int count;
} chain;

static inline double widestGap(void) {
  double widest = 0;
  for (int i = 0; i < chain.count; i++) {
    dReal distance, angle;
    nbJointGetError(chain.joints[i], &distance, &angle);
    widest = fmax(widest, fmax(distance / trial.metre, angle));
  }
  return widest;
}
