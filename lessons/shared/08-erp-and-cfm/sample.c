#include <ode/ode.h>
#include <stdio.h>

// Hangs 2 kg on a joint that is a spring and a damper, and returns how far it has sunk after 5 s.
static dReal sag(int (*stepper)(dWorldID, dReal)) {
  const dReal h = 0.01F, k = 200, c = 20;
  dWorldID world = dWorldCreate();
  dWorldSetGravity(world, 0, -9.81F, 0);
  dWorldSetERP(world, h * k / (h * k + c));
  dWorldSetCFM(world, 1 / (h * k + c));

  dBodyID body = dBodyCreate(world);
  dMass mass;
  dMassSetSphereTotal(&mass, 2, 0.2F);
  dBodySetMass(body, &mass);
  dJointID joint = dJointCreateBall(world, 0);
  dJointAttach(joint, body, 0);
  dJointSetBallAnchor(joint, 0, 0, 0);

  for (int step = 0; step < 500; step++) {
    stepper(world, h);
  }
  dReal sunk = -dBodyGetPosition(body)[1];
  dWorldDestroy(world);
  return sunk;
}

int main(void) {
  dInitODE2(0);
  printf("exact: %.0f mm\n", 1000 * sag(dWorldStep));
  printf("quick: %.0f mm\n", 1000 * sag(dWorldQuickStep));
  dCloseODE();
  return 0;
}
