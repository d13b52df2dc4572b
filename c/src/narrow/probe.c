#include "narrow/probe.h"

void nbProbeAxis(nbTrace *probe, const nbPose *frame, uint32_t flags, nbVec3 direction, dReal separation,
                 nbVec3 point) {
  float *values = nbTraceAdd(probe, nbTraceAxis, flags, 0, 0);
  nbVecTo(values, nbVectorToWorld(frame, direction));
  values[3] = separation;
  nbVecTo(values + 4, nbPointToWorld(frame, point));
}

void nbProbeSimplex(nbTrace *probe, const nbPose *frame, const nbVec3 *corners, int count) {
  float *values = nbTraceAdd(probe, nbTraceSimplex, (uint32_t)count, 0, 0);
  for (int i = 0; i < count; i++) {
    nbVecTo(values + 3 * i, nbVectorToWorld(frame, corners[i]));
  }
}

void nbProbeOutline(nbTrace *probe, const nbPose *frame, uint32_t flags, const nbVec3 *corners, int count) {
  for (int i = 0; i < (count > 2 ? count : count - 1); i++) {
    float *values = nbTraceAdd(probe, nbTraceClip, flags, 0, 0);
    nbVecTo(values, nbPointToWorld(frame, corners[i]));
    nbVecTo(values + 3, nbPointToWorld(frame, corners[(i + 1) % count]));
  }
}

void nbProbePoint(nbTrace *probe, const nbPose *frame, const nbPatchPoint *point, bool kept) {
  float *values = nbTraceAdd(probe, nbTracePoint, kept, 0, 0);
  nbVecTo(values, nbPointToWorld(frame, point->position));
  values[3] = point->depth;
}
