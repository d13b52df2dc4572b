#include <ode/ode.h>
#include <stdio.h>

enum { ballBit = 1, shelfBit = 2, gateBit = 4 };

static dGeomID gate;
static int sensed, otherPairs;

static void nearCallback(void *data, dGeomID a, dGeomID b) {
  (void)data;
  dContactGeom contact;
  if (a == gate || b == gate) {
    sensed = dCollide(a, b, 1, &contact, sizeof(contact)); // A sensor: take note, and make no joint.
  } else {
    otherPairs++;
  }
}

static dGeomID filter(dGeomID geom, unsigned long category, unsigned long collide) {
  dGeomSetCategoryBits(geom, category);
  dGeomSetCollideBits(geom, collide);
  return geom;
}

int main(void) {
  dInitODE2(0);
  dWorldID world = dWorldCreate();
  dWorldSetGravity(world, 0, -9.81F, 0);
  dSpaceID space = dSimpleSpaceCreate(0);

  dBodyID ball = dBodyCreate(world);
  dBodySetPosition(ball, 0, 10, 0);
  dGeomSetBody(filter(dCreateSphere(space, 0.5F), ballBit, 0), ball);
  dGeomSetPosition(filter(dCreateBox(space, 4, 1, 4), shelfBit, 0), 0, 7, 0);
  gate = filter(dCreateBox(space, 4, 1, 4), gateBit, ballBit); // One side's wish is enough.
  dGeomSetPosition(gate, 0, 4.1F, 0);

  int steps = 0;
  for (; !sensed && steps < 2000; steps++) {
    dWorldStep(world, 0.001F);
    dSpaceCollide(space, NULL, nearCallback);
  }
  printf("pairs with the shelf: %d\n", otherPairs);
  printf("gate reached after %.1f s, at %.1f m/s\n", steps * 0.001, -dBodyGetLinearVel(ball)[1]);

  dSpaceDestroy(space);
  dWorldDestroy(world);
  dCloseODE();
  return 0;
}
