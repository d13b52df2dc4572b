/* Exact copies of a context's state. After a restore the same calls give the same bits.
 *
 * A restore puts every object back at its old address, so ids and pointers that were valid at the snapshot are valid
 * again, and objects made since are gone. A snapshot is good for its own context only; it is not a file format. It
 * holds the values of user pointers (data, feedback, borrowed arrays), not what they point to. */
#ifndef NESTBOX_SNAPSHOT_H
#define NESTBOX_SNAPSHOT_H

#include <nestbox/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nbSnapshot nbSnapshot;

/* Returns NULL when out of memory, or when called from a near callback. */
nbSnapshot *nbSnapshotCreate(nbContext *context);

/* Needs no memory. Returns 0 only when called from a near callback. The snapshot stays usable. */
int nbSnapshotRestore(const nbSnapshot *snapshot);

size_t nbSnapshotGetSize(const nbSnapshot *snapshot);
void nbSnapshotDestroy(nbSnapshot *snapshot);

#ifdef __cplusplus
}
#endif

#endif
