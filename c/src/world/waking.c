/* Whatever is tied to a restless body must be awake. */
#include "geom/waking.h"

#include "base/disjoint_sets.h"
#include "world/step.h"

/* The step's contacts, and then the world's persistent joints. */
static bool tieAt(const nbStep *step, int at, nbBody **bodies) {
  const nbJoint *joint = at < step->contactCount ? NULL : &step->world->joints.items[at - step->contactCount]->joint;
  for (int side = 0; side < 2; side++) {
    bodies[side] = joint ? joint->bodies[side] : nbBodyOf(step->contacts[at].ends.motion[side]);
  }
  return bodies[0] && bodies[1] && !(joint && (joint->flags & nbJointDisabled));
}

static bool disturbs(const nbBody *from, const nbBody *to) {
  return !nbIsAwake(to) && nbIsDynamic(to) && nbIsRestless(from);
}

bool nbSpreadWaking(nbStep *step) {
  nbWorld *world = step->world;
  int ties = step->contactCount + world->joints.count, first = 0;
  nbBody *bodies[2];
  if (world->awake.count == nbBodyCount(world)) {
    return true;
  }
  while (first < ties &&
         !(tieAt(step, first, bodies) && (disturbs(bodies[0], bodies[1]) || disturbs(bodies[1], bodies[0])))) {
    first++;
  }
  if (first == ties) {
    return true;
  }
  step->stale = true;
  // Slot s is node s + 1. Node 0 stands for "restless", and as the lowest it is the root of all that it reaches.
  int *parents = nbTakeSingletons(step->scratch, world->bodies.count + 1);
  for (int at = 0; parents && at < ties; at++) {
    if (tieAt(step, at, bodies) && (nbIsDynamic(bodies[0]) || nbIsRestless(bodies[0])) &&
        (nbIsDynamic(bodies[1]) || nbIsRestless(bodies[1]))) {
      nbUnite(parents, nbIsRestless(bodies[0]) ? 0 : bodies[0]->slot + 1,
              nbIsRestless(bodies[1]) ? 0 : bodies[1]->slot + 1);
    }
  }
  for (int slot = 0; parents && slot < world->bodies.count; slot++) {
    if (nbFindRoot(parents, slot + 1) == 0) {
      nbWake(world->bodies.items[slot]);
    }
  }
  return parents != NULL;
}
