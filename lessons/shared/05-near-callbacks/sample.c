#include <ode/ode.h>
#include <stdio.h>

// In both callbacks, a real program would call dCollide where these count.
static void skipInteriors(void *pairs, dGeomID a, dGeomID b) {
  if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
    dSpaceCollide2(a, b, pairs, skipInteriors);
  } else {
    ++*(int *)pairs;
  }
}

static void recursive(void *pairs, dGeomID a, dGeomID b) {
  if (!dGeomIsSpace(a) && !dGeomIsSpace(b)) {
    ++*(int *)pairs;
    return;
  }
  dSpaceCollide2(a, b, pairs, recursive);
  dGeomID both[] = {a, b};
  for (int i = 0; i < 2; i++) {
    if (dGeomIsSpace(both[i])) {
      dSpaceCollide((dSpaceID)both[i], pairs, recursive);
    }
  }
}

// Not a callback: it walks the hierarchy, and opens each space once.
static void once(dSpaceID space, int *pairs) {
  dSpaceCollide(space, pairs, skipInteriors);
  for (int i = 0; i < dSpaceGetNumGeoms(space); i++) {
    dGeomID child = dSpaceGetGeom(space, i);
    if (dGeomIsSpace(child)) {
      once((dSpaceID)child, pairs);
    }
  }
}

int main(void) {
  dInitODE2(0);
  dSpaceID root = dSimpleSpaceCreate(0); // Figure 1, with every geom at the origin.
  dCreateSphere(root, 1);
  for (int i = 0; i < 2; i++) {
    dSpaceID child = dSimpleSpaceCreate(root);
    dCreateSphere(child, 1);
    dCreateSphere(child, 1);
  }

  int pairs[3] = {0};
  dSpaceCollide(root, &pairs[0], recursive);
  dSpaceCollide(root, &pairs[1], skipInteriors);
  once(root, &pairs[2]);
  printf("recursive %d, skip interiors %d, once %d\n", pairs[0], pairs[1], pairs[2]);

  dSpaceDestroy(root);
  dCloseODE();
  return 0;
}
