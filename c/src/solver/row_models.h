/* What the two searches of the direct solver share. Each replaces every row by a linear model of its impulse,
 *
 *     x = offset - stiffness u - turnStiffness t (t . u),
 *
 * where the last term is for a round pair, and t is the tangent of its circle. With v = v_free + sum of j x, the models
 * make a linear system in the velocities,
 *
 *     (I + sum of stiffness j j^T + ...) v = v_free + sum of j offset,
 *
 * whose matrix has the sparsity of the bodies' graph, and is positive definite however redundant the rows are.
 *
 * A rigid row would have an infinite stiffness. So each is allowed to give a little around an impulse `anchor`, which
 * is the method of the augmented Lagrangian:
 *
 *     u + compliance x + R (x - anchor) = target,  and so  x = (target + R anchor - u) / give,
 *
 * where give = R + compliance. Moving the anchors to the impulses found then removes what R let slip. */
#pragma once

#include "solver/system.h"

/* R is the system's `slack` over the mass of all the bodies, so one round leaves about that share of a row's error. */

NB_INLINE double nbGiveFor(const nbSystem *system, const nbSystemRow *row, double slack) {
  return slack * row->lever * row->lever / system->totalMass;
}

/* The speed at which the row has no impulse. */
NB_INLINE double nbNeutralSpeed(const nbSystemRow *row) {
  return row->target + (row->give - row->compliance) * row->anchor;
}

/* Solves the models, and sets the velocities, and each row's impulse and `speed`. The matrix is factorised again only
 * if a stiffness has changed. */
void nbSolveModels(nbSystem *system);

/* The interior-point search. It starts afresh, with the anchors that the rows have, and aims for an error of `enough`
 * in m/s. Returns false if it runs out of work. */
bool nbSearchInterior(nbSystem *system, double typicalSpeed, double enough);
