/* The pairs of random hierarchies. ODE uses simple spaces throughout, since its others lose or invent pairs; Nestbox
 * uses every kind. The lists must be equal. */
#include "compare.h"

#include "../c/geometry.h"

enum { spaceCount = 6, geomCount = 40, nodeCount = spaceCount + geomCount };

static dGeomID nodes[nodeCount];
static int meetings[nodeCount][nodeCount];

static int numberOf(dGeomID geom) { return (int)((dGeomID *)dGeomGetData(geom) - nodes); }

static void notePair(dGeomID a, dGeomID b) {
  int first = numberOf(a), second = numberOf(b);
  meetings[first < second ? first : second][first < second ? second : first]++;
}

static void openSpaces(void *recursive, dGeomID a, dGeomID b) {
  if (!dGeomIsSpace(a) && !dGeomIsSpace(b)) {
    notePair(a, b);
    return;
  }
  dSpaceCollide2(a, b, recursive, openSpaces);
  const dGeomID both[] = {a, b};
  for (int i = 0; recursive && i < 2; i++) {
    if (dGeomIsSpace(both[i])) {
      dSpaceCollide((dSpaceID)both[i], NULL, openSpaces);
    }
  }
}

static dSpaceID makeSpace(dSpaceID parent) {
  int kind = randomBelow(4);
#ifdef REFERENCE
  kind = 0;
#endif
  switch (kind) {
  case 1:
    return dHashSpaceCreate(parent);
  case 2:
    return dQuadTreeSpaceCreate(parent, (const dVector3){0, 0, 0}, (const dVector3){3, 3, 2}, 3);
  case 3:
    return dSweepAndPruneSpaceCreate(parent, dSAP_AXES_XZY);
  default:
    return dSimpleSpaceCreate(parent);
  }
}

static dGeomID makeGeom(dSpaceID space) {
  Vector size = randomVector(0.2, 1.5);
  switch (randomBelow(5)) {
  case 0:
    return dCreateSphere(space, (dReal)size.x / 2);
  case 1:
    return dCreateCapsule(space, (dReal)size.x / 3, (dReal)size.y);
  case 2:
    return dCreateCylinder(space, (dReal)size.x / 2, (dReal)size.y);
  case 3:
    return dCreateRay(space, (dReal)size.x * 2);
  default:
    return dCreateBox(space, XYZ(size));
  }
}

static void scatter(dGeomID geom) {
  Place place = randomPlace(2.5);
  dGeomSetPosition(geom, XYZ(place.at));
  dGeomSetRotation(geom, ROTATION_OF(place));
}

static void comparePairs(void) {
  for (int a = 0; a < nodeCount; a++) {
    for (int b = a + 1; b < nodeCount; b++) {
      compare("the count of one pair's callbacks", meetings[a][b], 0);
    }
  }
  memset(meetings, 0, sizeof meetings);
}

static void run(void) {
  for (int scene = 0; scene < 25; scene++) {
    for (int i = 0; i < nodeCount; i++) {
      // Every space gets a geom, since ODE takes an empty space for a point at the origin.
      int parent = i < spaceCount ? randomBelow(i) : (i < 2 * spaceCount ? i - spaceCount : randomBelow(spaceCount));
      nodes[i] =
          i < spaceCount ? (dGeomID)makeSpace(i ? (dSpaceID)nodes[parent] : 0) : makeGeom((dSpaceID)nodes[parent]);
      dGeomSetData(nodes[i], &nodes[i]);
      if (i >= spaceCount) {
        dGeomSetCategoryBits(nodes[i], 1UL << randomBelow(3));
        dGeomSetCollideBits(nodes[i], (unsigned long)randomBelow(8));
        scatter(nodes[i]);
      }
    }
    for (int round = 0; round < 3; round++) {
      NOTE("scene %d, round %d, each interior once", scene, round);
      for (int i = 0; i < spaceCount; i++) {
        dSpaceCollide((dSpaceID)nodes[i], NULL, openSpaces);
      }
      comparePairs();
      NOTE("scene %d, round %d, interiors from the callback", scene, round);
      dSpaceCollide((dSpaceID)nodes[0], nodes, openSpaces);
      comparePairs();
      for (int i = 0; i < 10; i++) {
        scatter(nodes[spaceCount + randomBelow(geomCount)]);
      }
    }
    dSpaceDestroy((dSpaceID)nodes[0]);
  }
}

int main(void) { return runComparison(run); }
