#include <nestbox/nestbox.h>
#include <stdio.h>

typedef struct Counts {
  int near, touching;
} Counts;

static void nearCallback(void *data, dGeomID a, dGeomID b) {
  Counts *counts = data;
  dContactGeom contact;
  counts->near++;
  counts->touching += dCollide(a, b, 1, &contact, sizeof(contact));
}

static void run(const char *name, dSpaceID space) {
  for (int x = 0; x < 10; x++) {
    for (int z = 0; z < 10; z++) {
      dGeomSetPosition(dCreateSphere(space, 0.5F), 0.9F * x, 0, 0.9F * z);
    }
  }
  Counts counts = {0};
  dSpaceCollide(space, &counts, nearCallback);
  printf("%s: %d near, %d touching\n", name, counts.near, counts.touching);
  dSpaceDestroy(space);
}

int main(void) {
  dInitODE2(0);
  run("simple", dSimpleSpaceCreate(0));

  dSpaceID hash = dHashSpaceCreate(0);
  dHashSpaceSetLevels(hash, 0, 2);
  run("hash", hash);

  dVector3 center = {4, 0, 4}, extents = {5, 1, 5};
  run("quadtree", dQuadTreeSpaceCreate(0, center, extents, 3));
  run("tree", nbTreeSpaceCreate(0));
  dCloseODE();
  return 0;
}
