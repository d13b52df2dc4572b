/* ODE's stopwatch, for the user's program. */
#include <ode/timer.h>

#include <time.h>

static struct timespec now(void) {
  struct timespec time = {0};
  (void)timespec_get(&time, TIME_UTC);
  return time;
}

void dStopwatchReset(dStopwatch *watch) { *watch = (dStopwatch){0}; }

void dStopwatchStart(dStopwatch *watch) {
  struct timespec time = now();
  watch->cc[0] = (unsigned long)time.tv_sec;
  watch->cc[1] = (unsigned long)time.tv_nsec;
}

void dStopwatchStop(dStopwatch *watch) {
  struct timespec time = now();
  long seconds = (long)((unsigned long)time.tv_sec - watch->cc[0]);
  watch->time += (double)seconds + (double)(time.tv_nsec - (long)watch->cc[1]) * dTimerResolution();
}

double dStopwatchTime(dStopwatch *watch) { return watch->time; }
double dTimerTicksPerSecond(void) { return 1e9; }
double dTimerResolution(void) { return 1e-9; }
