/* Invariants of the engine itself. The build for the tests defines NB_VALIDATE, and checks them in every step. */
#pragma once

#include <stdbool.h>

#ifdef NB_VALIDATE

#include <stdio.h>
#include <stdlib.h>

enum { nbValidating = true };

#define nbAssert(condition)                                                                                            \
  ((condition) ? (void)0                                                                                               \
               : ((void)fprintf(stderr, "%s:%d: broken invariant: %s\n", __FILE__, __LINE__, #condition), abort()))

#else

enum { nbValidating = false };

#define nbAssert(condition) ((void)sizeof(condition))

#endif
