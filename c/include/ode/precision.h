/* Nestbox computes in single precision on every platform. */
#ifndef NESTBOX_ODE_PRECISION_H
#define NESTBOX_ODE_PRECISION_H

/* Many makefiles pass -DdDOUBLE. The library decides the type of dReal, so code that tests the macro must see the
 * truth: it would otherwise pick the double variants of drawstuff and of the mesh builders. */
#undef dDOUBLE
#ifndef dSINGLE
#define dSINGLE
#endif

#endif
