/* The general kernel: the rows of one joint, or of one contact point. Its rigid locks are solved together, exactly,
 * and each other row with the mass that it has while those locks hold. */
#pragma once

#include "solver/soft_state.h"

enum { nbMaxLocks = 6 };

typedef struct nbBlockRow {
  nbWide linear, angular1, angular2; /* Scaled. Their fourth lanes are 0. */
  nbRowKind kind;
  bool round, sprung;
  dReal error;
  dReal drift;  /* The speed that a kinematic end gives the row. */
  dReal target; /* The speed wanted of the dynamic ends. */
  dReal mass, limit, share;
  dReal rate, keep; /* As in nbSoftness. */
  dReal bias;       /* For relaxing, in this sub-step. */
  dReal impulse, total;
} nbBlockRow;

/* Only joints have one. */
typedef struct nbLocks {
  int count;
  uint32_t mask; /* By row. */
  int rows[nbMaxLocks];
  double factor[nbMaxLocks][nbMaxLocks];      /* L D L^T of their inverse mass, with 1 / D on the diagonal. */
  dReal coupling[nbMaxJointRows][nbMaxLocks]; /* The impulses that they add for each unit of another row's. */
} nbLocks;

typedef struct nbBlock {
  const nbEnds *ends;
  const nbJointLink *joint;
  const nbContact *contact;
  int point, count;
  bool bounces; /* A joint with a stop that does. */
  nbBlockRow *rows;
  nbLocks *locks;
} nbBlock;

/* Writes the block's rows as they are after `elapsed` seconds of the step, and returns their count. */
int nbBuildBlockRows(const nbSoft *soft, const nbBlock *block, dReal elapsed, nbRow *rows);

/* Sets a row's Jacobians, error, drift and target. */
void nbSetJacobian(const nbSoft *soft, const nbEnds *ends, const nbRow *from, nbBlockRow *row);

/* Takes memory for `block->count` rows and sets them up, with no impulse. Without `springs`, all of them are rigid. */
bool nbStartBlock(const nbSoft *soft, nbBlock *block, const nbRow *rows, bool springs, nbScratch *scratch);

/* One rigid pass over the rows, each seeking the speed that cancels its `bias`. Returns the largest change of speed. */
dReal nbRelaxBlock(nbBlock *block, nbVelocity *one, nbVelocity *two);

NB_INLINE nbVelocity *nbVelocityOf(const nbSoft *soft, int body) { return &soft->bodies[body].now; }

NB_INLINE dReal nbRowSpeed(const nbBlockRow *row, const nbVelocity *one, const nbVelocity *two) {
  return nbSum3(row->linear * (one->velocity - two->velocity) + row->angular1 * one->spin + row->angular2 * two->spin);
}

NB_INLINE void nbApplyRow(const nbBlockRow *row, dReal impulse, nbVelocity *one, nbVelocity *two) {
  one->velocity += row->linear * (impulse * one->velocity[3]);
  one->spin += row->angular1 * impulse;
  two->velocity -= row->linear * (impulse * two->velocity[3]);
  two->spin += row->angular2 * impulse;
}

/* How far the row's error has moved since the step began, to first order. */
NB_INLINE dReal nbRowTravel(const nbSoft *soft, const nbEnds *ends, const nbBlockRow *row) {
  const nbSolverBody *one = &soft->bodies[ends->index[0]], *two = &soft->bodies[ends->index[1]];
  return nbSum3(row->linear * (one->shift - two->shift) + row->angular1 * one->turn + row->angular2 * two->turn) +
         row->drift * (soft->substep * soft->h);
}
