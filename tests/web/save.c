/* A Z-up ODE program that saves its world half-way, and prints where its pendulum ends up. See save.test.ts. */
#include <nestbox/nestbox.h>
#include <stdio.h>

int main(int argc, char **argv) {
  dInitODE2(0);
  dWorldID world = dWorldCreate();
  dWorldSetGravity(world, 0, 0, -9.81f);
  dSpaceID space = dHashSpaceCreate(NULL);
  dCreatePlane(space, 0, 0, 1, 0);

  dBodyID body = dBodyCreate(world);
  dBodySetPosition(body, 1, 0, 3);
  dGeomID inner = dCreateBox(NULL, 0.2f, 0.3f, 0.4f), transform = dCreateGeomTransform(dSimpleSpaceCreate(space));
  dGeomSetPosition(inner, 0.5f, 0, 0);
  dGeomTransformSetGeom(transform, inner);
  dGeomSetBody(transform, body);
  dJointID hinge = dJointCreateHinge(world, NULL);
  dJointAttach(hinge, body, NULL);
  dJointSetHingeAnchor(hinge, 0, 0, 3);
  dJointSetHingeAxis(hinge, 0, 1, 0);

  for (int step = 0; step < 130; step++) {
    if (step == 30 && (argc < 2 || !nbWorldSaveScene(world, space, 0.01f, argv[1]))) {
      return 1;
    }
    dWorldQuickStep(world, 0.01f);
  }
  const dReal *position = dBodyGetPosition(body);
  printf("[%f, %f, %f]\n", position[0], position[1], position[2]);
  dCloseODE();
  return 0;
}
