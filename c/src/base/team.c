#include "base/team.h"

void nbShare(nbContext *context, nbTask *task, void *argument, int count, int grain) {
  (void)context;
  (void)grain;
  task(argument, 0, count);
}
