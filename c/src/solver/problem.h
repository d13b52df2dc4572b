/* What a stepper is given: bodies, contacts and joints as plain arrays, with no handles. */
#pragma once

#include "base/context.h"
#include "solver/material.h"
#include "solver/row.h"

enum { nbMaxManifoldPoints = 4, nbMaxPointRows = 6 };

/* Arms run from a body's centre of mass to the point, in world axes. For the static world, from the origin. */
typedef struct nbContactPoint {
  nbVec3 arm1;
  dReal separation; /* Negative in an overlap. */
  nbVec3 arm2;
  dReal force; /* Along the normal, at the end of the last step: the warm start. */
} nbContactPoint;

/* The velocity of the first body past the second at a point. A null motion is the static world. */
static inline nbVec3 nbSlip(const nbMotion *const motions[2], const nbContactPoint *point) {
  return nbSub(nbPointVelocity(motions[0], point->arm1), nbPointVelocity(motions[1], point->arm2));
}

/* Up to four points with one normal, which pushes body 1 out of body 2. Forces and impulses are those on body 1. */
typedef struct nbManifold {
  nbVec3 normal;
  dReal twist; /* The friction torque about the normal, for the warm start. */
  nbVec3 friction;
  int count;
  /* Sums over the step. They are 0 when a stepper starts, and it adds to them. */
  dReal normalImpulses[nbMaxManifoldPoints];
  nbVec3 frictionImpulse;
  dReal twistImpulse;
  nbContactPoint points[nbMaxManifoldPoints];
} nbManifold;

/* What one point did over the step beyond its normal impulse. */
typedef struct nbPointImpulse {
  nbVec3 friction, rolling;
} nbPointImpulse;

/* The two sides of a constraint. Index 0 stands for all that impulses cannot move: the static world, whose motion is
 * NULL, and kinematic bodies. */
typedef struct nbEnds {
  int index[2];
  const nbMotion *motion[2];
} nbEnds;

static inline dReal nbInverseMassOf(const nbEnds *ends) {
  return (ends->index[0] ? ends->motion[0]->inverseMass : 0) + (ends->index[1] ? ends->motion[1]->inverseMass : 0);
}

/* Its first body is always dynamic. */
typedef struct nbContact {
  nbEnds ends;
  int count; /* The manifold's. */
  nbManifold *manifold;
  const nbMaterial *surface;
  nbPointImpulse *report; /* If not NULL, zeroed, and to receive one entry for each point. */
} nbContact;

/* What a joint carries from step to step. */
typedef struct nbJointState {
  dReal forces[nbMaxJointRows]; /* By row, at the end of the last step. */
  dReal erp, cfm;               /* Of its locks. */
  nbVec3 anchors[2];            /* In each body's frame. */
} nbJointState;

/* At least one end is dynamic. */
typedef struct nbJointLink {
  nbEnds ends;
  const void *joint;
  nbRowBuilder *buildRows;
  nbJointState *state;
  bool isBall;            /* Its rows lock `anchors` together along X, Y and Z, so a wide kernel can stand in. */
  dJointFeedback *report; /* If not NULL, zeroed, and to receive the mean force and torque on each end. */
} nbJointLink;

typedef struct nbSolverSettings {
  nbVec3 gravity;
  dReal erp, cfm, surfaceLayer, maxCorrectingSpeed;
  bool warmStarting;
} nbSolverSettings;

typedef struct nbProblem {
  nbContext *context;
  nbSolverSettings settings;
  dReal dt; /* Positive. */
  int substeps;
  nbMotion **bodies; /* Dynamic ones, from index 1 to bodyCount - 1. */
  nbContact *contacts;
  nbJointLink *joints;
  int bodyCount, contactCount, jointCount;
} nbProblem;

/* Writes the rows of one point of a contact and returns their count: a stop along the normal, whose error includes the
 * surface layer, then up to five drives. */
int nbContactRows(const nbSolverSettings *settings, const nbContact *contact, int point, nbRow *rows);

/* Adds the impulses of those rows to the manifold's sums and to the contact's report. */
void nbAddContactImpulses(const nbContact *contact, int point, const nbRow *rows, const dReal *impulses, int count);

/* Adds a row's force to a joint's report, which must not be NULL. */
void nbAddJointForce(dJointFeedback *report, const nbRow *row, dReal force);

/* Splits a manifold's friction and twist (as forces or as impulses) among its points in proportion to `loads`. */
void nbShareFriction(const nbManifold *manifold, const dReal *loads, nbVec3 friction, dReal twist, nbVec3 *shares);
