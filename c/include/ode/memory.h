/* The allocator from which the engine takes its memory. */
#ifndef NESTBOX_ODE_MEMORY_H
#define NESTBOX_ODE_MEMORY_H

#include <ode/odeconfig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void *dAllocFunction(dsizeint size);
typedef void *dReallocFunction(void *block, dsizeint oldSize, dsizeint newSize);
typedef void dFreeFunction(void *block, dsizeint size);

/* Set these before anything is created. Null stands for the C library's function. A handler may fail by giving null. */
void dSetAllocHandler(dAllocFunction *handler);
void dSetReallocHandler(dReallocFunction *handler);
void dSetFreeHandler(dFreeFunction *handler);
dAllocFunction *dGetAllocHandler(void);
dReallocFunction *dGetReallocHandler(void);
dFreeFunction *dGetFreeHandler(void);

/* These go through the handlers. The caller keeps track of each block's size. */
void *dAlloc(dsizeint size);
void *dRealloc(void *block, dsizeint oldSize, dsizeint newSize);
void dFree(void *block, dsizeint size);

#ifdef __cplusplus
}
#endif

#endif
