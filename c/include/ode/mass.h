/* Mass, centre of mass and inertia. */
#ifndef NESTBOX_ODE_MASS_H
#define NESTBOX_ODE_MASS_H

#include <ode/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dMass dMass;

/* Whether the mass is positive and the inertia about the centre of mass is positive definite. */
int dMassCheck(const dMass *mass);

void dMassSetZero(dMass *mass);
/* The inertia is about the origin, not about the centre (x, y, z). */
void dMassSetParameters(dMass *mass, dReal total, dReal x, dReal y, dReal z, dReal I11, dReal I22, dReal I33, dReal I12,
                        dReal I13, dReal I23);

/* Uniform solids, centred on the origin, from a density or a total mass. `direction` is the long axis: 1 for X, 2 for
 * Y, 3 for Z. A capsule's length leaves out its caps. */
void dMassSetSphere(dMass *mass, dReal density, dReal radius);
void dMassSetSphereTotal(dMass *mass, dReal total, dReal radius);
void dMassSetBox(dMass *mass, dReal density, dReal lx, dReal ly, dReal lz);
void dMassSetBoxTotal(dMass *mass, dReal total, dReal lx, dReal ly, dReal lz);
void dMassSetCapsule(dMass *mass, dReal density, int direction, dReal radius, dReal length);
void dMassSetCapsuleTotal(dMass *mass, dReal total, int direction, dReal radius, dReal length);
void dMassSetCylinder(dMass *mass, dReal density, int direction, dReal radius, dReal length);
void dMassSetCylinderTotal(dMass *mass, dReal total, int direction, dReal radius, dReal length);
/* Older names for the capsule. */
void dMassSetCappedCylinder(dMass *mass, dReal density, int direction, dReal radius, dReal length);
void dMassSetCappedCylinderTotal(dMass *mass, dReal total, int direction, dReal radius, dReal length);

/* The solid inside a closed mesh, where the geom now stands in the world. Its centre is seldom at the origin. */
void dMassSetTrimesh(dMass *mass, dReal density, dGeomID mesh);
void dMassSetTrimeshTotal(dMass *mass, dReal total, dGeomID mesh);

/* Scales the density so that the mass becomes `total`. */
void dMassAdjust(dMass *mass, dReal total);
/* Move or turn the solid within its frame. */
void dMassTranslate(dMass *mass, dReal x, dReal y, dReal z);
void dMassRotate(dMass *mass, const dMatrix3 rotation);
void dMassAdd(dMass *sum, const dMass *part);

struct dMass {
  dReal mass;
  dVector3 c; /* the centre of mass */
  dMatrix3 I; /* the inertia tensor about the origin */

#ifdef __cplusplus
  dMass() { dMassSetZero(this); }
  void setZero() { dMassSetZero(this); }
  void setParameters(dReal total, dReal x, dReal y, dReal z, dReal I11, dReal I22, dReal I33, dReal I12, dReal I13,
                     dReal I23) {
    dMassSetParameters(this, total, x, y, z, I11, I22, I33, I12, I13, I23);
  }
  void setSphere(dReal density, dReal radius) { dMassSetSphere(this, density, radius); }
  void setSphereTotal(dReal total, dReal radius) { dMassSetSphereTotal(this, total, radius); }
  void setBox(dReal density, dReal lx, dReal ly, dReal lz) { dMassSetBox(this, density, lx, ly, lz); }
  void setBoxTotal(dReal total, dReal lx, dReal ly, dReal lz) { dMassSetBoxTotal(this, total, lx, ly, lz); }
  void setCapsule(dReal density, int direction, dReal radius, dReal length) {
    dMassSetCapsule(this, density, direction, radius, length);
  }
  void setCapsuleTotal(dReal total, int direction, dReal radius, dReal length) {
    dMassSetCapsuleTotal(this, total, direction, radius, length);
  }
  void setCylinder(dReal density, int direction, dReal radius, dReal length) {
    dMassSetCylinder(this, density, direction, radius, length);
  }
  void setCylinderTotal(dReal total, int direction, dReal radius, dReal length) {
    dMassSetCylinderTotal(this, total, direction, radius, length);
  }
  void setTrimesh(dReal density, dGeomID mesh) { dMassSetTrimesh(this, density, mesh); }
  void setTrimeshTotal(dReal total, dGeomID mesh) { dMassSetTrimeshTotal(this, total, mesh); }
  void adjust(dReal total) { dMassAdjust(this, total); }
  void translate(dReal x, dReal y, dReal z) { dMassTranslate(this, x, y, z); }
  void rotate(const dMatrix3 rotation) { dMassRotate(this, rotation); }
  void add(const dMass *part) { dMassAdd(this, part); }
#endif
};

#ifdef __cplusplus
}
#endif

#endif
