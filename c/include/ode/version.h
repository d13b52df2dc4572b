/* The release of ODE whose API these headers follow. */
#ifndef NESTBOX_ODE_VERSION_H
#define NESTBOX_ODE_VERSION_H

#define dODE_VERSION "0.16.2"

#endif
