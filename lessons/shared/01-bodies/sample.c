#include <ode/ode.h>
#include <stdio.h>

int main(void) {
  dInitODE2(0);
  dWorldID world = dWorldCreate();
  dWorldSetGravity(world, 0, -9.81F, 0);
  dSpaceID space = dSimpleSpaceCreate(0);

  dBodyID body = dBodyCreate(world);
  dBodySetPosition(body, 0, 10, 0);
  dMass mass;
  dMassSetSphereTotal(&mass, 2, 0.5F);
  dBodySetMass(body, &mass);

  dGeomID ball = dCreateSphere(space, 0.5F);
  dGeomSetBody(ball, body);
  dGeomID marker = dCreateBox(space, 0.1F, 0.1F, 0.1F);
  dGeomSetBody(marker, body);
  dGeomSetOffsetPosition(marker, 0, 1, 0);
  dGeomID shelf = dCreateBox(space, 4, 0.2F, 4); // No body: static.
  dGeomSetPosition(shelf, 0, 8, 0);

  for (int i = 0; i < 1000; i++) {
    dWorldStep(world, 0.001F);
  }
  printf("body   y = %.1f\n", dBodyGetPosition(body)[1]);
  printf("marker y = %.1f\n", dGeomGetPosition(marker)[1]);
  printf("shelf  y = %.1f\n", dGeomGetPosition(shelf)[1]);

  dSpaceDestroy(space);
  dWorldDestroy(world);
  dCloseODE();
  return 0;
}
