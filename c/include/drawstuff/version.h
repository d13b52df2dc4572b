/* The value for dsFunctions.version. */
#ifndef NESTBOX_DRAWSTUFF_VERSION_H
#define NESTBOX_DRAWSTUFF_VERSION_H

#define DS_VERSION 0x0002

#endif
