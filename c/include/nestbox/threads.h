/* Stepping on several cores. The results are the same, bit for bit, for any number of threads. */
#ifndef NESTBOX_THREADS_H
#define NESTBOX_THREADS_H

#ifdef __cplusplus
extern "C" {
#endif

enum { nbMaxThreads = 16 };

/* Sets how many threads share the work of a step, the caller's included, for the whole process. It is 1 at first.
 * Returns the count that it could start. Call it while no step runs.
 *
 * The helpers serve one step at a time; a world that steps meanwhile on another thread works alone. They spin for a
 * few milliseconds after their last task before they sleep. On the built-in pass, the callbacks of user geom classes
 * and of meshes may run on any of them. */
int nbSetThreadCount(int count);
int nbGetThreadCount(void);

/* Wasm cannot start threads. There the host runs this on a worker for each seat from 1 to count - 1, in an instance
 * that shares the memory and has a stack of its own. It returns once the count is set to `seat` or less. */
void nbServeThread(int seat);

#ifdef __cplusplus
}
#endif

#endif
