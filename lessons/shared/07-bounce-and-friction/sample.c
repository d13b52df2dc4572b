#include <ode/ode.h>
#include <stdio.h>

static dWorldID world;
static dJointGroupID group;

static void nearCallback(void *data, dGeomID a, dGeomID b) {
  (void)data;
  dContact contacts[4] = {0};
  int count = dCollide(a, b, 4, &contacts[0].geom, sizeof(dContact));
  for (int i = 0; i < count; i++) {
    contacts[i].surface.mode = dContactBounce | dContactApprox1;
    contacts[i].surface.bounce = 0.6F;
    contacts[i].surface.bounce_vel = 0.2F;
    contacts[i].surface.mu = 0.32F;
    dJointAttach(dJointCreateContact(world, group, &contacts[i]), dGeomGetBody(a), dGeomGetBody(b));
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
  dGeomSetBody(dCreateSphere(space, 0.25F), ball);
  dBodySetPosition(ball, 0, 2.75F, 2);
  dBodyID box = dBodyCreate(world);
  dGeomSetBody(dCreateBox(space, 0.6F, 0.3F, 0.6F), box);
  dBodySetPosition(box, 0, 0.15F, 0);
  dBodySetLinearVel(box, 5, 0, 0);

  dReal peak = 0;
  for (int step = 0; step < 2000; step++) {
    dSpaceCollide(space, NULL, nearCallback);
    dWorldQuickStep(world, 0.001F);
    dJointGroupEmpty(group);
    dReal height = dBodyGetPosition(ball)[1] - 0.25F;
    if (dBodyGetLinearVel(ball)[1] > 0 && height > peak) {
      peak = height;
    }
  }
  printf("the ball rebounds to %.1f m\n", peak);
  printf("the box slides %.1f m\n", dBodyGetPosition(box)[0]);

  dJointGroupDestroy(group);
  dSpaceDestroy(space);
  dWorldDestroy(world);
  dCloseODE();
  return 0;
}
