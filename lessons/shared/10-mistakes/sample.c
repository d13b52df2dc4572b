#include <ode/ode.h>
#include <stdio.h>

static dWorldID world;
static dJointGroupID group;

static void nearCallback(void *data, dGeomID a, dGeomID b) {
  (void)data;
  dContact contacts[4] = {0};
  int count = dCollide(a, b, 4, &contacts[0].geom, sizeof(dContact)); // 3
  for (int i = 0; i < count; i++) {
    contacts[i].surface.mode = dContactBounce | dContactApprox1; // 4
    contacts[i].surface.mu = 0.5F;
    contacts[i].surface.bounce = 0.5F;
    contacts[i].surface.bounce_vel = 0.2F; // 2
    dJointID joint = dJointCreateContact(world, group, &contacts[i]);
    dJointAttach(joint, dGeomGetBody(a), dGeomGetBody(b)); // 5
  }
}

int main(void) {
  dInitODE2(0);
  world = dWorldCreate();
  dWorldSetGravity(world, 0, -9.81F, 0);
  group = dJointGroupCreate(0);
  dSpaceID space = dSimpleSpaceCreate(0);
  dCreatePlane(space, 0, 1, 0, 0);

  dBodyID ball = dBodyCreate(world);
  dGeomSetBody(dCreateSphere(space, 0.5F), ball);
  dBodySetPosition(ball, 0, 2.5F, 3);
  dBodyID crate = dBodyCreate(world);
  dMass mass;
  dMassSetBoxTotal(&mass, 20, 1, 0.4F, 1);
  dBodySetMass(crate, &mass);
  dGeomSetBody(dCreateBox(space, 1, 0.4F, 1), crate);
  dBodySetPosition(crate, 0, 0.2F, 0);
  dBodySetLinearVel(crate, 3, 0, 0);

  dReal peak = 0;
  for (int step = 0; step < 1500; step++) {
    dSpaceCollide(space, NULL, nearCallback);
    dWorldQuickStep(world, 0.002F);
    dJointGroupEmpty(group); // 1
    dReal height = dBodyGetPosition(ball)[1] - 0.5F;
    if (dBodyGetLinearVel(ball)[1] > 0 && height > peak) {
      peak = height;
    }
  }
  printf("the ball rebounds %.1f m and ends at y = %.1f\n", peak, dBodyGetPosition(ball)[1]);
  printf("the crate slides %.1f m\n", dBodyGetPosition(crate)[0]);

  dJointGroupDestroy(group);
  dSpaceDestroy(space);
  dWorldDestroy(world);
  dCloseODE();
  return 0;
}
