/* Every kind of space, by number. */
#pragma once

#include "check.h"

enum { kindCount = 5 };

static inline dSpaceID createSpace(int kind, dSpaceID parent) {
  switch (kind) {
  case 0:
    return dSimpleSpaceCreate(parent);
  case 1:
    return dHashSpaceCreate(parent);
  case 2:
    return dQuadTreeSpaceCreate(parent, (dVector3){0, 0, 0}, (dVector3){6, 1, 6}, 4);
  case 3:
    return dSweepAndPruneSpaceCreate(parent, dSAP_AXES_ZXY);
  default:
    return nbTreeSpaceCreate(parent);
  }
}
