/* What Nestbox adds to ODE's joints. */
#ifndef NESTBOX_JOINT_H
#define NESTBOX_JOINT_H

#include <ode/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

/* dWorldStep solves an island of up to this many rows directly, and a larger one as dWorldQuickStep would. A joint has
 * a row for each freedom that it removes, each motor and each stop that is reached; a contact has one, and one more for
 * each direction of friction. */
enum { nbMaxExactRows = 1024 };

/* The ERP and CFM with which any joint but a contact holds together. Until they are set, a joint follows its world's;
 * a ball, fixed, double ball, double hinge or transmission joint keeps those that the world had when it was made. */
void nbJointSetERP(dJointID joint, dReal erp);
dReal nbJointGetERP(dJointID joint);
void nbJointSetCFM(dJointID joint, dReal cfm);
dReal nbJointGetCFM(dJointID joint);

/* dJointSetHingeParam and its kin, for any joint but a contact. The three groups of a plane2D joint are X, Y and the
 * angle. */
void nbJointSetParam(dJointID joint, int parameter, dReal value);
dReal nbJointGetParam(dJointID joint, int parameter);

#ifdef __cplusplus
}
#endif

#endif
