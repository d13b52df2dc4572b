#include <ode/ode.h>
#include <stdio.h>

enum { maxContacts = 4 };

static dWorldID world;
static dJointGroupID group;
static dJointFeedback feedback[maxContacts];
static int joints;

static void nearCallback(void *data, dGeomID a, dGeomID b) {
  (void)data;
  dContact contacts[maxContacts] = {0};
  joints = dCollide(a, b, maxContacts, &contacts[0].geom, sizeof(dContact));
  for (int i = 0; i < joints; i++) {
    contacts[i].surface.mode = dContactApprox1;
    contacts[i].surface.mu = 0.6F;
    dJointID joint = dJointCreateContact(world, group, &contacts[i]);
    dJointAttach(joint, dGeomGetBody(a), dGeomGetBody(b));
    dJointSetFeedback(joint, &feedback[i]);
  }
}

int main(void) {
  dInitODE2(0);
  world = dWorldCreate();
  dWorldSetGravity(world, 0, -9.81F, 0);
  group = dJointGroupCreate(0);
  dSpaceID space = dSimpleSpaceCreate(0);

  dBodyID body = dBodyCreate(world);
  dBodySetPosition(body, 0, 0.6F, 0);
  dMass mass;
  dMassSetBoxTotal(&mass, 2, 1, 1, 1);
  dBodySetMass(body, &mass);
  dGeomSetBody(dCreateBox(space, 1, 1, 1), body);
  dCreatePlane(space, 0, 1, 0, 0);

  dReal force = 0;
  for (int step = 0; step < 200; step++) {
    dSpaceCollide(space, NULL, nearCallback);
    dWorldStep(world, 0.01F);
    force = 0;
    for (int i = 0; i < joints; i++) {
      force += feedback[i].f1[1];
    }
    dJointGroupEmpty(group);
  }
  printf("%d joints carry %.1f N at y = %.2f\n", joints, force, dBodyGetPosition(body)[1]);

  dJointGroupDestroy(group);
  dSpaceDestroy(space);
  dWorldDestroy(world);
  dCloseODE();
  return 0;
}
