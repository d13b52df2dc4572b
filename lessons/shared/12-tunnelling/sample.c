#include <nestbox/nestbox.h>
#include <stdio.h>

// Fires a ball at a wall 2 cm thick, and returns where it is 0.1 s later.
static dReal fire(int sweep) {
  dWorldID world = dWorldCreate();
  nbWorldSetSweeping(world, sweep);
  dSpaceID space = dSimpleSpaceCreate(0);
  dCreateBox(space, 0.02F, 3, 3);

  dBodyID ball = dBodyCreate(world);
  dGeomSetBody(dCreateSphere(space, 0.2F), ball);
  dBodySetPosition(ball, -8, 0, 0);
  dBodySetLinearVel(ball, 200, 0, 0);

  for (int step = 0; step < 6; step++) {
    nbWorldAdvance(world, space, 1.0F / 60); // Collides, steps and sweeps.
  }
  dReal x = dBodyGetPosition(ball)[0];
  dSpaceDestroy(space);
  dWorldDestroy(world);
  return x;
}

int main(void) {
  dInitODE2(0);
  printf("without the sweep: x = %.1f\n", fire(0));
  printf("with the sweep: x = %.1f\n", fire(1));
  dCloseODE();
  return 0;
}
