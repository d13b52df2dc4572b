/* Programs that began as one of ODE's demos include this. No texture is read, so the path does not matter. */
#ifndef DRAWSTUFF_TEXTURE_PATH
#define DRAWSTUFF_TEXTURE_PATH ""
#endif
