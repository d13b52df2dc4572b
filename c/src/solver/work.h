/* The prices by which a step counts its work. Counting, unlike timing, gives the same result on every machine. The unit
 * is one contact point for one sub-step of the iterative solver, and the others were set by profiling. */
#pragma once

enum {
  nbWorkOfPoint = 1,        /* For each sub-step. */
  nbWorkOfJoint = 5,        /* For each sub-step. */
  nbWorkOfBody = 1,         /* For each sub-step. */
  nbWorkOfRow = 1,          /* For each pass over a system in double. */
  nbWorkOfBlockProduct = 3, /* In a factorisation. */
  nbWorkOfSetUp = 60,       /* For each call of either solver. */
  nbWorkOfNarrowTest = 12,
  nbWorkOfSweep = 20,
  nbWorkOfSearch = 20,
  nbMostWork = 1000000000 /* No count goes further, so that two can be added. */
};
