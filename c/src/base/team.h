/* Work shared among a context's threads. Results must not depend on how the range is divided. */
#pragma once

#include "base/context.h"

typedef void nbTask(void *argument, int begin, int end);

/* Runs `task` over 0 to count - 1, in pieces of about `grain` or more, and returns when all of it is done. */
void nbShare(nbContext *context, nbTask *task, void *argument, int count, int grain);
