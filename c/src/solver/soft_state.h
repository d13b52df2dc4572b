/* The working state of the soft step, shared by its stages.
 *
 * Spins are scaled by the inertia: with a basis B such that B B^T is the inverse inertia, a body holds u where
 * w = B u. An angular Jacobian j becomes B^T j, which then both reads the speed and applies the impulse. */
#pragma once

#include "math/wide_rotation.h"
#include "solver/soft.h"

typedef struct nbVelocity {
  nbWide velocity; /* Its fourth lane is the inverse mass. */
  nbWide spin;
} nbVelocity;

typedef struct nbSolverBody {
  nbVelocity now;
  nbWide shift, turn; /* Since the step began. `turn` is scaled as the spin is. */
} nbSolverBody;

typedef struct nbBasis {
  nbWide x, y, z; /* Columns. */
} nbBasis;

/* A rigid impulse i for the bias `rate` x error becomes `keep` x i. */
typedef struct nbSoftness {
  dReal rate, keep, stiffness; /* The stiffness is for each kilogram. */
} nbSoftness;

/* Batches that share no body, and so can be solved in any order or at once. */
typedef struct nbColour {
  int first, count;
  bool isStatic; /* No batch has a second body. */
} nbColour;

/* Constraints arranged four to a batch. */
typedef struct nbBatches {
  int *lanes; /* nbLanes for each batch. Indices into the problem's contacts or joints; -1 in an empty lane. */
  nbColour *colours;
  int count, colourCount;
} nbBatches;

typedef enum nbPass { nbPassPrepare, nbPassPush, nbPassRelax, nbPassStore } nbPass;

struct nbSoft {
  nbProblem problem;
  nbScratch *scratch;
  dReal h, inverseH;
  int substep;
  nbSoftness dynamicContact, staticContact, joint;
  dReal pushSpeed;

  /* By body. Body 0 never moves. The first two go on past the last body; see nbTargetOf. */
  nbSolverBody *bodies;
  nbVelocity *starts; /* As the sub-step began, before its forces and impulses. */
  nbBasis *bases;
  nbWide *rotations; /* w, x, y, z. Only those of `turning` bodies follow the sub-steps. */
  int *turning, turningCount;

  nbBatches contacts, balls;
  struct nbContactBatch **contactBatches;
  struct nbBallBatch *ballBatches;
  struct nbBlock *blocks;
  int blockCount;

  struct nbImpacts *impacts; /* NULL if nothing can bounce. */
};

/* ODE's default CFM, and any smaller one, selects the built-in softness. So does a spring that would be stiffer. */
#define nbRigidCfm 1.001e-5F

static inline bool nbIsSprung(const nbSoft *soft, const nbSoftness *builtIn, dReal erp, dReal cfm, dReal inverseMass) {
  return erp == 0 || (cfm > nbRigidCfm && erp * inverseMass < builtIn->stiffness * cfm * soft->problem.dt);
}

NB_INLINE nbWide nbUnscale(const nbBasis *basis, nbWide scaled) {
  return basis->x * scaled[0] + basis->y * scaled[1] + basis->z * scaled[2];
}

NB_INLINE nbWide nbScaleAngular(const nbBasis *basis, nbWide angular) {
  nbWide4 products = nbTranspose(basis->x * angular, basis->y * angular, basis->z * angular, nbSplat(0));
  return products.x + products.y + products.z;
}

/* One field of four records, a lane for each. */
#define nbGather(array, index, field)                                                                                  \
  nbTranspose((array)[(index)[0]].field, (array)[(index)[1]].field, (array)[(index)[2]].field,                         \
              (array)[(index)[3]].field)

/* Four bodies' velocities, a lane for each. */
typedef struct nbWideBody {
  nbWide3 velocity, spin;
  nbWide inverseMass;
} nbWideBody;

NB_INLINE nbWideBody nbGatherBodies(const nbSolverBody *bodies, const int *index) {
  nbWide4 linear = nbGather(bodies, index, now.velocity);
  return (nbWideBody){nbXyz(linear), nbXyz(nbGather(bodies, index, now.spin)), linear.w};
}

/* Where a batch writes a body's velocity. Every thread reads body 0, and through it a NaN in one constraint would reach
 * others, so its writes go to a spare slot of the batch's own. That is cheaper than a branch. */
NB_INLINE int nbTargetOf(const nbSoft *soft, int batch, int index) {
  return index ? index : soft->problem.bodyCount + batch;
}

NB_INLINE void nbScatterBodies(nbSolverBody *bodies, const int *index, const nbWideBody *wide) {
  nbWide4 linear = nbTranspose(wide->velocity.x, wide->velocity.y, wide->velocity.z, wide->inverseMass);
  nbWide4 angular = nbTranspose(wide->spin.x, wide->spin.y, wide->spin.z, wide->spin.z);
  bodies[index[0]].now.velocity = linear.x;
  bodies[index[0]].now.spin = angular.x;
  bodies[index[1]].now.velocity = linear.y;
  bodies[index[1]].now.spin = angular.y;
  bodies[index[2]].now.velocity = linear.z;
  bodies[index[2]].now.spin = angular.z;
  bodies[index[3]].now.velocity = linear.w;
  bodies[index[3]].now.spin = angular.w;
}

NB_INLINE nbWideMatrix nbGatherBases(const nbBasis *bases, const int *index) {
  return (nbWideMatrix){nbXyz(nbGather(bases, index, x)), nbXyz(nbGather(bases, index, y)),
                        nbXyz(nbGather(bases, index, z))};
}

/* ---- soft_bodies.c ---- */

/* The batches must have been counted. */
bool nbLoadBodies(nbSoft *soft);

/* Starts a later sub-step: adds the forces and the stored impulses. */
void nbCarryImpulses(nbSoft *soft);
void nbMoveBodies(nbSoft *soft);
void nbStoreBodies(nbSoft *soft);

/* ---- colouring.c ---- */

typedef struct nbColourItem {
  int source, body1, body2;
  int size; /* 1 to 4. Items of one size are batched together. */
} nbColourItem;

/* With `staticApart`, items whose second body is 0 get colours of their own, after the others. */
bool nbColourItems(nbScratch *scratch, const nbColourItem *items, int count, int bodyCount, bool staticApart,
                   nbBatches *batches);

/* ---- The kernels: wide_contact.c, wide_ball.c and block.c ---- */

bool nbAllocateContactBatches(nbSoft *soft);
void nbPassContacts(nbSoft *soft, nbPass pass);
bool nbAllocateBallBatches(nbSoft *soft);
void nbPassBalls(nbSoft *soft, nbPass pass);

/* For the joints and contacts with these indices, which no wide kernel serves. */
bool nbAllocateBlocks(nbSoft *soft, const int *joints, int jointCount, const int *contacts, int contactCount);
void nbPassBlocks(nbSoft *soft, nbPass pass);

/* ---- impact.c ---- */

bool nbFindBouncers(nbSoft *soft);

/* Resolves the bounces that fall in this sub-step. */
bool nbResolveImpacts(nbSoft *soft);
