/* Waking and disabling bodies. Their geoms' spaces must hear of it, since they set sleeping pairs aside. */
#pragma once

#include "body/body.h"

/* Enables a body, and with it the island that it fell asleep in. */
void nbWake(nbBody *body);

/* Wakes a body only if it fell asleep by itself: one that the user disabled stays so. NULL is ignored. */
static inline void nbRouse(nbBody *body) {
  if (body && body->nextAsleep) {
    nbWake(body);
  }
}

/* Has the body's geoms looked at again by their spaces. NULL is ignored. */
void nbQueueGeoms(const nbBody *body);

/* Disables an awake body. */
void nbSuspend(nbBody *body);
