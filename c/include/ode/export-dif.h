/* A readable dump of a world, which ODE's demos write when a key is pressed. */
#ifndef NESTBOX_ODE_EXPORT_DIF_H
#define NESTBOX_ODE_EXPORT_DIF_H

#include <ode/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes Lua tables for the world, each body, and the type and ends of each lasting joint. Names start with `prefix`.
 */
void dWorldExportDIF(dWorldID world, FILE *file, const char *prefix);

#ifdef __cplusplus
}
#endif

#endif
