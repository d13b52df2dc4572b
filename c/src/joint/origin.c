/* Moving a body's origin within it. It is here because this is the lowest folder that sees both geoms and joints. */
#include "geom/placement.h"
#include "joint/joint.h"

#include <nestbox/body.h>

static void shiftGeom(nbGeom *geom, nbVec3 shift) {
  nbVec3 offset = nbSub(nbVecFrom(dGeomGetOffsetPosition(geom)), shift);
  dGeomSetOffsetPosition(geom, offset.x, offset.y, offset.z);
}

/* Anchors are all that a joint keeps of where its bodies' origins are: axes and angles are directions. */
static void shiftAnchor(nbPersistentJoint *joint, const nbBody *body, nbVec3 shift) {
  nbVec3 *anchor = &joint->state.anchors[joint->joint.bodies[1] == body];
  *anchor = nbSub(*anchor, shift);
}

void nbBodyShiftOrigin(dBodyID body, dReal x, dReal y, dReal z) {
  if (!nbCheckBodyUnlocked(__func__, body) || !nbCheckFinite3(__func__, "the shift", x, y, z) ||
      (x == 0 && y == 0 && z == 0)) {
    return;
  }
  nbMotion *motion = &body->motion;
  nbVec3 shift = nbVec(x, y, z), arm = nbVectorToWorld(&motion->pose, shift);
  nbVec3 position = nbAdd(nbPosition(&motion->pose), arm), velocity = nbPointVelocity(motion, arm);
  if (!nbCheckFinite3(__func__, "the new position", position.x, position.y, position.z) ||
      !nbCheckFinite3(__func__, "the new velocity", velocity.x, velocity.y, velocity.z)) {
    return;
  }
  for (nbGeom *geom = body->geoms; geom; geom = geom->nextOnBody) {
    if (!nbNeedExtras(__func__, geom)) { // Room for every offset first, so that a lack of it changes nothing.
      return;
    }
  }

  for (nbGeom *geom = body->geoms; geom; geom = geom->nextOnBody) {
    shiftGeom(geom, shift);
  }
  for (nbPersistentJoint *joint = body->joints; joint; joint = nbNextJoint(joint, body)) {
    shiftAnchor(joint, body, shift);
  }
  // The forces added so far act through the old origin, which lies at -arm from the new one.
  nbVecTo(motion->torque, nbSub(nbVecFrom(motion->torque), nbCross(arm, nbVecFrom(motion->force))));
  nbMoveBody(body, (nbMove){.position = position});
  dBodySetLinearVel(body, velocity.x, velocity.y, velocity.z);
}
