/* A hull, mesh or heightfield from any points is refused, or has bounds, a volume and a mass that are numbers. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  nbContext *context = beginInput(bytes, length);
  for (int shape = 0; shape < 8 && input.left > 0; shape++) {
    dGeomID geom = createAnyShape(NULL, 64);
    if (!geom) {
      continue;
    }
    dReal bounds[6];
    dMass mass = {0};
    dGeomGetAABB(geom, bounds);
    nbMassSetGeomTotal(&mass, 1, geom);
    REQUIRE(bounds[0] <= bounds[1] && bounds[2] <= bounds[3] && bounds[4] <= bounds[5]);
    REQUIRE(nbGeomGetVolume(geom) >= 0 && !isnan(mass.mass));
    dGeomDestroy(geom);
  }
  nbContextDestroy(context);
  return 0;
}
