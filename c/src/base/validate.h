/* Invariants of the engine itself. The build for the tests defines NB_VALIDATE, and checks them in every step. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef NB_VALIDATE
enum { nbValidating = true };
#else
enum { nbValidating = false };
#endif

static inline void nbCheckInvariant(bool holds, const char *file, int line, const char *text) {
  if (nbValidating && !holds) {
    (void)fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, text);
    abort();
  }
}

/* In other builds the compiler drops the condition, which must have no side effects. */
#define nbAssert(condition) nbCheckInvariant(condition, __FILE__, __LINE__, #condition)
