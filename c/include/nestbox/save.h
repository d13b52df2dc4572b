/* Saves a live world as a scene file, which the playground opens and loadScene runs.
 *
 * The scene starts from the present state. It has the bodies and lasting joints of `world`, and the geoms and spaces
 * under `root`, which may be NULL. Each is named after its kind and its handle's id, as in "geom12".
 *
 * A near callback cannot be saved: the scene runs on the built-in pass, with the surfaces and the strategy of
 * <nestbox/pass.h>, so set those to match the callback. Nor are other callbacks, data pointers and the solver's stored
 * impulses. Whatever else a scene cannot hold, such as a geom of a user's class, is named in its description. */
#ifndef NESTBOX_SAVE_H
#define NESTBOX_SAVE_H

#include <ode/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns 0 after an error, and leaves any old file as it was. */
int nbWorldSaveScene(dWorldID world, dSpaceID root, dReal timestep, const char *path);

/* Like snprintf: writes at most `capacity` bytes, the last a zero, and returns the length of the whole text, or -1
 * after an error. `text` may be NULL if `capacity` is 0. */
int nbWorldWriteScene(dWorldID world, dSpaceID root, dReal timestep, char *text, int capacity);

#ifdef __cplusplus
}
#endif

#endif
