/* Starting and ending use of the library. */
#ifndef NESTBOX_ODE_ODEINIT_H
#define NESTBOX_ODE_ODEINIT_H

#include <ode/common.h>

#ifdef __cplusplus
extern "C" {
#endif

enum dInitODEFlags { dInitFlagManualThreadCleanup = 1 };
enum dAllocateODEDataFlags { dAllocateFlagBasicData = 0, dAllocateFlagCollisionData = 1, dAllocateMaskAll = ~0 };

/* Calls may nest. Each is matched by one dCloseODE. dInitODE2 gives 1 on success. */
int dInitODE2(unsigned int flags);
void dInitODE(void);
void dCloseODE(void);

/* A thread needs no preparation in Nestbox, so these only succeed. */
int dAllocateODEDataForThread(unsigned int flags);
void dCleanupODEAllDataForThread(void);

#ifdef __cplusplus
}
#endif

#endif
