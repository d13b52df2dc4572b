/* Names from early releases of ODE. Their result is the last argument. */
#ifndef NESTBOX_ODE_COMPATIBILITY_H
#define NESTBOX_ODE_COMPATIBILITY_H

#define dQtoR(quaternion, rotation) dRfromQ((rotation), (quaternion))
#define dRtoQ(rotation, quaternion) dQfromR((quaternion), (rotation))
#define dWtoDQ(spin, quaternion, rate) dDQfromW((rate), (spin), (quaternion))

#endif
