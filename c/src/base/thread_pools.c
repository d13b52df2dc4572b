/* ODE's thread pools. Programs set them up before they step; Nestbox has its own threads, so these hold nothing. */
#include <ode/threading_impl.h>

/* Callers take a null handle for a failure, so they get the address of this. It is never read or written. */
static const max_align_t token;

dThreadingImplementationID dThreadingAllocateSelfThreadedImplementation(void) { return (void *)&token; }
dThreadingImplementationID dThreadingAllocateMultiThreadedImplementation(void) { return (void *)&token; }
void dThreadingImplementationShutdownProcessing(dThreadingImplementationID implementation) { (void)implementation; }
void dThreadingImplementationCleanupForRestart(dThreadingImplementationID implementation) { (void)implementation; }
void dThreadingFreeImplementation(dThreadingImplementationID implementation) { (void)implementation; }
void dThreadingThreadPoolWaitIdleState(dThreadingThreadPoolID pool) { (void)pool; }
void dThreadingFreeThreadPool(dThreadingThreadPoolID pool) { (void)pool; }

const dThreadingFunctionsInfo *dThreadingImplementationGetFunctions(dThreadingImplementationID implementation) {
  return (const void *)implementation;
}

dThreadingThreadPoolID dThreadingAllocateThreadPool(unsigned threadCount, dsizeint stackSize,
                                                    unsigned int allocateFlags, void *reserved) {
  (void)threadCount, (void)stackSize, (void)allocateFlags, (void)reserved;
  return (void *)&token;
}

void dThreadingThreadPoolServeMultiThreadedImplementation(dThreadingThreadPoolID pool,
                                                          dThreadingImplementationID implementation) {
  (void)pool, (void)implementation;
}
