/* Dense matrices of any size, stored by rows that are dPAD(columns) apart. */
#ifndef NESTBOX_ODE_MATRIX_H
#define NESTBOX_ODE_MATRIX_H

#include <ode/common.h>

#ifdef __cplusplus
extern "C" {
#endif

void dSetZero(dReal *vector, int count);
void dSetValue(dReal *vector, int count, dReal value);
dReal dDot(const dReal *a, const dReal *b, int count);
/* Multiplies each element by the matching factor. */
void dScaleVector(dReal *vector, const dReal *factors, int count);

/* result = a b, with `rows` by `columns` elements. Variant 1 transposes a, and variant 2 transposes b. */
void dMultiply0(dReal *result, const dReal *a, const dReal *b, int rows, int inner, int columns);
void dMultiply1(dReal *result, const dReal *a, const dReal *b, int rows, int inner, int columns);
void dMultiply2(dReal *result, const dReal *a, const dReal *b, int rows, int inner, int columns);

/* Replaces the lower triangle by L, where matrix = L L'. Gives 0 unless the matrix is positive definite. */
int dFactorCholesky(dReal *matrix, int size);
/* Replaces `vector` by the x of L L' x = vector. */
void dSolveCholesky(const dReal *factor, dReal *vector, int size);
/* Both give 0 unless the symmetric matrix is positive definite. */
int dInvertPDMatrix(const dReal *matrix, dReal *inverse, int size);
int dIsPositiveDefinite(const dReal *matrix, int size);

#ifdef __cplusplus
}
#endif

#endif
