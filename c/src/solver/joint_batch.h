/* Four joints as the iterative solver holds them. Only joint_batches.c and wide_joint.c see this. */
#pragma once

#include "solver/iterative_state.h"

enum { mostLocks = 6, noRow = 0xff };

typedef struct Jacobian {
  nbWide3 linear, angular1, angular2;
} Jacobian;

typedef struct Row {
  Jacobian jacobian; /* Scaled, and orthogonal to the locks before it. */
  nbWide mass, impulse, error, target;
} Row;

/* What a motor, a stop or a spring has beyond a rigid lock. */
typedef struct Law {
  nbMask isStop, isDrive, isSprung;
  nbWide limit, rate, compliance;
  nbWide creep; /* How far a motor that has force to spare has fallen behind. */
  nbWide bias;  /* Of this sub-step: what relaxing does not take back. */
} Law;

/* For joints that report their forces. */
typedef struct Report {
  Jacobian sum;
  Jacobian given[]; /* By row, as the joints built them. */
} Report;

typedef struct nbJointBatch {
  int index[2][nbLanes], target[2][nbLanes];
  nbJointLink *links[nbLanes];
  nbMask isPivot;
  bool hasOthers;     /* Joints that are not pivots. */
  nbWide3 anchors[2]; /* Of the pivots, in each dynamic body's frame. */
  nbWide3 offset;     /* From the second body to the first, as the solve began. The static world is at its anchor. */
  nbWide inverseScales, inverseMasses[2];
  int lockCount, rowCount;                              /* The rigid locks come first. */
  uint8_t sources[mostLocks + nbMaxJointRows][nbLanes]; /* Which of its joint's rows each is, or noRow. */
  Law *laws;                                            /* From the first row after the locks. */
  nbWide *projections;                                  /* For each row, how much of each lock was taken out of it. */
  Report *report;
  nbWide work, worstError;
  nbMask dissipates;
  Row rows[];
} Batch;

static inline int buildRows(const nbIterative *solver, const nbJointLink *link, bool hasMoved, nbRow *rows) {
  nbVec3 origin = nbOriginOf(&link->ends);
  nbFrame frames[2];
  for (int side = 0; side < 2; side++) {
    int body = link->ends.index[side];
    if (body && hasMoved) {
      nbPlacement placement = nbPlacementOf(solver, body);
      frames[side] =
          (nbFrame){nbAdd(nbFrameFrom(link->ends.motion[side], origin).position, placement.shift), placement.rotation};
    } else {
      frames[side] =
          nbKinematicFrame(link->ends.motion[side], origin, body ? 0 : solver->problem.time + nbElapsed(solver));
    }
  }
  return link->buildRows(link->joint, &frames[0], &frames[1], rows);
}

static inline bool isSofter(const nbIterative *solver, const nbEnds *ends, const nbRow *row) {
  if (!nbIsSprung(row)) {
    return false;
  }
  dReal mobility = nbInverseMassOf(ends) * nbLengthSquared(row->linear);
  for (int side = 0; side < 2; side++) {
    nbVec3 angular = side ? row->angular2 : row->angular1;
    mobility += ends->index[side] ? nbDot(angular, nbSpinFromImpulse(ends->motion[side], angular)) : 0;
  }
  return nbIsSofter(solver, &solver->joint, row, mobility);
}

/* A kinematic body moves its anchor, which takes the general way. */
static inline bool isStillPivot(const nbJointLink *link) {
  return link->isPivot && !nbIsDriven(&link->ends, 0) && !nbIsDriven(&link->ends, 1);
}
