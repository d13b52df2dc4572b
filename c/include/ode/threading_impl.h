/* ODE's thread pools, which its demos set up before they step. The calls succeed, and start no thread. */
#ifndef NESTBOX_ODE_THREADING_IMPL_H
#define NESTBOX_ODE_THREADING_IMPL_H

#include <ode/threading.h>

#ifdef __cplusplus
extern "C" {
#endif

dThreadingImplementationID dThreadingAllocateSelfThreadedImplementation(void);
dThreadingImplementationID dThreadingAllocateMultiThreadedImplementation(void);
const dThreadingFunctionsInfo *dThreadingImplementationGetFunctions(dThreadingImplementationID implementation);
void dThreadingImplementationShutdownProcessing(dThreadingImplementationID implementation);
void dThreadingImplementationCleanupForRestart(dThreadingImplementationID implementation);
void dThreadingFreeImplementation(dThreadingImplementationID implementation);

dThreadingThreadPoolID dThreadingAllocateThreadPool(unsigned threadCount, dsizeint stackSize,
                                                    unsigned int allocateFlags, void *reserved);
void dThreadingThreadPoolServeMultiThreadedImplementation(dThreadingThreadPoolID pool,
                                                          dThreadingImplementationID implementation);
void dThreadingThreadPoolWaitIdleState(dThreadingThreadPoolID pool);
void dThreadingFreeThreadPool(dThreadingThreadPoolID pool);

#ifdef __cplusplus
}
#endif

#endif
