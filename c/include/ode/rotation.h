/* Rotation matrices and quaternions. Angles are in radians. Results are the same bits on every platform. */
#ifndef NESTBOX_ODE_ROTATION_H
#define NESTBOX_ODE_ROTATION_H

#include <ode/common.h>
#include <ode/compatibility.h>

#ifdef __cplusplus
extern "C" {
#endif

void dRSetIdentity(dMatrix3 result);
void dQSetIdentity(dQuaternion result);

/* The axis need not be a unit vector. A zero axis gives the identity. */
void dRFromAxisAndAngle(dMatrix3 result, dReal x, dReal y, dReal z, dReal angle);
void dQFromAxisAndAngle(dQuaternion result, dReal x, dReal y, dReal z, dReal angle);

/* The inverse of Rz(psi) Ry(theta) Rx(phi). */
void dRFromEulerAngles(dMatrix3 result, dReal phi, dReal theta, dReal psi);
/* Local X goes along a, and local Y as near to b as it can. */
void dRFrom2Axes(dMatrix3 result, dReal ax, dReal ay, dReal az, dReal bx, dReal by, dReal bz);
/* Local Z goes along the vector; X and Y are those of dPlaneSpace. */
void dRFromZAxis(dMatrix3 result, dReal x, dReal y, dReal z);

/* The product a b, which turns by b first. Variant 1 inverts a, variant 2 inverts b, and variant 3 inverts both. */
void dQMultiply0(dQuaternion result, const dQuaternion a, const dQuaternion b);
void dQMultiply1(dQuaternion result, const dQuaternion a, const dQuaternion b);
void dQMultiply2(dQuaternion result, const dQuaternion a, const dQuaternion b);
void dQMultiply3(dQuaternion result, const dQuaternion a, const dQuaternion b);

void dRfromQ(dMatrix3 result, const dQuaternion quaternion);
void dQfromR(dQuaternion result, const dMatrix3 rotation);
/* The rate of change of a quaternion that spins at `spin`, in world axes. */
void dDQfromW(dReal result[4], const dVector3 spin, const dQuaternion quaternion);

#ifdef __cplusplus
}
#endif

#endif
