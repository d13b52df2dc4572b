/* A stopwatch on the wall clock. */
#ifndef NESTBOX_ODE_TIMER_H
#define NESTBOX_ODE_TIMER_H

#include <ode/odeconfig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dStopwatch {
  double time;         /* seconds counted so far */
  unsigned long cc[2]; /* when it was last started */
} dStopwatch;

/* The watch adds up the intervals from each start to the next stop. */
void dStopwatchReset(dStopwatch *watch);
void dStopwatchStart(dStopwatch *watch);
void dStopwatchStop(dStopwatch *watch);
double dStopwatchTime(dStopwatch *watch);

double dTimerTicksPerSecond(void);
/* The length of a tick, in seconds. */
double dTimerResolution(void);

#ifdef __cplusplus
}
#endif

#endif
