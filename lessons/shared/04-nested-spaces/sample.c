#include <ode/ode.h>
#include <stdio.h>

static void printPair(void *data, dGeomID a, dGeomID b) {
  (void)data;
  printf(" %s-%s", (const char *)dGeomGetData(a), (const char *)dGeomGetData(b));
}

static void count(void *data, dGeomID a, dGeomID b) { *(int *)data += dGeomIsSpace(a) || dGeomIsSpace(b); }

// Every sphere is at the origin, so all bounds overlap.
static dGeomID addSphere(dSpaceID space, char *name) {
  dGeomID geom = dCreateSphere(space, 1);
  dGeomSetData(geom, name);
  return geom;
}

static void cross(const char *title, dGeomID first, dGeomID second) {
  printf("%s:", title);
  dSpaceCollide2(first, second, NULL, printPair);
  printf("\n");
}

int main(void) {
  dInitODE2(0);
  dSpaceID space1 = dSimpleSpaceCreate(0);
  dGeomID geom1 = addSphere(space1, "Geom1");
  dSpaceID space2 = dSimpleSpaceCreate(space1);
  addSphere(space2, "Geom2");
  addSphere(space2, "Geom3");
  dSpaceID space3 = dSimpleSpaceCreate(space1);
  addSphere(space3, "Geom4");
  addSphere(space3, "Geom5");

  int withSpace = 0;
  dSpaceCollide(space1, &withSpace, count);
  printf("Space1: %d pairs that hold a space\n", withSpace);
  cross("Geom1, Space2", geom1, (dGeomID)space2);
  cross("Space2, Geom1", (dGeomID)space2, geom1);

  dSpaceDestroy(space1);
  dCloseODE();
  return 0;
}
