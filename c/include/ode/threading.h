/* The handles of ODE's thread pools. */
#ifndef NESTBOX_ODE_THREADING_H
#define NESTBOX_ODE_THREADING_H

#include <ode/odeconfig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dxThreadingImplementation *dThreadingImplementationID;
typedef struct dxThreadingThreadPool *dThreadingThreadPoolID;
typedef struct dxThreadingFunctionsInfo dThreadingFunctionsInfo;

#define dTHREADING_THREAD_COUNT_UNLIMITED 0U

#ifdef __cplusplus
}
#endif

#endif
