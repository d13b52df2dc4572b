/* What a test tells the debugger. Arguments are in the given frame; the records are in the world. */
#pragma once

#include "narrow/narrow.h"

__attribute__((cold)) void nbProbeAxis(nbTrace *probe, const nbPose *frame, uint32_t flags, nbVec3 direction,
                                       dReal separation, nbVec3 point);
__attribute__((cold)) void nbProbeSimplex(nbTrace *probe, const nbPose *frame, const nbVec3 *corners, int count);
__attribute__((cold)) void nbProbeOutline(nbTrace *probe, const nbPose *frame, uint32_t flags, const nbVec3 *corners,
                                          int count);
__attribute__((cold)) void nbProbePoint(nbTrace *probe, const nbPose *frame, const nbPatchPoint *point, bool kept);
