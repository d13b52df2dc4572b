/* A context owns all memory of the objects made in it, and is the unit of snapshot.
 *
 * A creation function with a parent (a world, a space) uses the parent's context; one without uses the thread's
 * current context. Plain ODE programs get a default context, which threads may share if each has its own world and
 * spaces. Any other context belongs to one thread at a time. Objects of different contexts cannot be linked. */
#ifndef NESTBOX_CONTEXT_H
#define NESTBOX_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever the same input could give other bits. */
#define NB_ENGINE_VERSION 2

typedef struct nbContext nbContext;

/* Returns NULL when out of memory. The new context does not become current. */
nbContext *nbContextCreate(void);

/* Frees the context with every object and snapshot in it. If it was current, the default context becomes so. */
void nbContextDestroy(nbContext *context);

/* Sets this thread's current context (NULL: the default one) and returns the one before. */
nbContext *nbContextMakeCurrent(nbContext *context);
nbContext *nbContextGetCurrent(void);

/* Bytes held from the system, by purpose. */
typedef struct nbMemoryUse {
  size_t state;       /* All that can change a later step. */
  size_t scratch;     /* Solver arrays, pair buffers and the trace. */
  size_t assets;      /* Hulls, meshes and heightfields. */
  size_t snapshots;   /* Copies of the state. */
  size_t allocations; /* How many times the system allocator has been called. A steady step adds none. */
} nbMemoryUse;

void nbContextGetMemory(const nbContext *context, nbMemoryUse *use);

/* For tests: after `count` more requests for memory have been served, the next one fails as if there were none left.
 * A negative count cancels that. Returns whether a failure was still to come. */
int nbContextFailAfter(nbContext *context, int count);

/* Lets the steps of a world time their phases (nbWorldGetStats). `now` returns milliseconds; NULL turns timing off. */
void nbContextSetClock(nbContext *context, double (*now)(void));

/* A reference that can tell that its object is gone. Ids are small, start at 1 and are reused; generations never are,
 * not even after a restore. Contact joints have no handle: theirs is all zeros. */
typedef struct nbHandle {
  uint32_t id, generation;
} nbHandle;

typedef enum nbObjectKind {
  nbObjectWorld = 1,
  nbObjectBody,
  nbObjectGeom, /* Spaces too. */
  nbObjectJoint,
  nbObjectJointGroup,
  nbObjectShapeData /* Mesh and heightfield data. */
} nbObjectKind;

/* `object` is a live dWorldID, dBodyID, dGeomID, dSpaceID, dJointID, dJointGroupID or shape data. */
nbHandle nbGetHandle(const void *object);

/* The object, or NULL if it was destroyed or is of another kind. A generation of 0 accepts whatever has the id now,
 * which is how the ids in a trace are read. */
void *nbLookUp(nbContext *context, uint32_t id, uint32_t generation, nbObjectKind kind);

/* The first argument that the handler of dSetErrorHandler receives from Nestbox. */
enum { nbErrorBadInput = 2, nbErrorOutOfMemory = 4 };

#ifdef __cplusplus
}
#endif

#endif
