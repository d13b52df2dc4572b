/* Which bodies hang together. Static and kinematic bodies join nothing, since no impulse crosses them. */
#include "geom/waking.h"
#include "world/step.h"

static int findRoot(int *parents, int at) {
  while (parents[at] != at) {
    at = parents[at] = parents[parents[at]];
  }
  return at;
}

/* The lower number becomes the root. */
static void unite(int *parents, int a, int b) {
  a = findRoot(parents, a);
  b = findRoot(parents, b);
  parents[nbMaxInt(a, b)] = nbMinInt(a, b);
}

static int *takeSingletons(nbScratch *scratch, int count) {
  int *parents = nbScratchArray(scratch, int, count);
  for (int i = 0; parents && i < count; i++) {
    parents[i] = i;
  }
  return parents;
}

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
  int *parents = takeSingletons(step->scratch, world->bodies.count + 1);
  for (int at = 0; parents && at < ties; at++) {
    if (tieAt(step, at, bodies) && (nbIsDynamic(bodies[0]) || nbIsRestless(bodies[0])) &&
        (nbIsDynamic(bodies[1]) || nbIsRestless(bodies[1]))) {
      unite(parents, nbIsRestless(bodies[0]) ? 0 : bodies[0]->slot + 1,
            nbIsRestless(bodies[1]) ? 0 : bodies[1]->slot + 1);
    }
  }
  for (int slot = 0; parents && slot < world->bodies.count; slot++) {
    if (findRoot(parents, slot + 1) == 0) {
      nbWake(world->bodies.items[slot]);
    }
  }
  return parents != NULL;
}

/* The soft step's stiffness is in proportion to the lighter body's mass, so a heavy load on it sags and converges
 * slowly. Twice the sub-steps give four times the stiffness. */
static const dReal ratioSteps[nbMostDoublings] = {12, 48, 256, 2048};

/* Extra sub-steps are for small islands: they stop where the island would cost as much as this many constraints. */
enum { budget = 2000, longChain = 32, tallTower = 12 };

/* A tower sags with the square of its height. Its layers, if it is slender; else 0. */
static dReal layersOfTower(const nbIsland *island) {
  dReal layers = island->layer > 0 ? 1 + (island->top - island->bottom) * island->stacked / island->layer : 0;
  return island->bodies <= 4 * layers && layers <= island->bodies + 1 ? layers : 0;
}

int nbDoublingsFor(const nbIsland *island) {
  dReal ratio = nbMax(island->massRatio, island->joints > 1 ? island->heaviest / island->lightest : 1);
  dReal layers = layersOfTower(island);
  int doublings = layers > 2 * tallTower + 0.5F ? 2
                                                : layers > tallTower + 0.5F || (island->joints >= longChain &&
                                                                                island->joints <= island->bodies + 1);
  for (int i = doublings; i < nbMostDoublings && ratio >= ratioSteps[i]; i++) {
    doublings = i + 1;
  }
  while (doublings > 0 && (island->contacts + island->joints) > budget >> doublings) {
    doublings--;
  }
  return doublings;
}

/* The mass of the upper body over that of the lower, or 0 if neither bears on the other. */
static dReal loadRatio(const nbContact *contact, nbVec3 up) {
  dReal first = contact->ends.motion[0]->inverseMass, second = contact->ends.motion[1]->inverseMass;
  if (nbMax(first, second) < ratioSteps[0] * nbMin(first, second)) {
    return 0;
  }
  dReal along = nbDot(contact->manifold->normal, up);
  return nbAbs(along) > 0.5F ? (along > 0 ? second / first : first / second) : 0;
}

/* Here an end's index is its body's awake index plus one. */
static int nodeOf(const nbEnds *ends) { return (ends->index[0] ? ends->index[0] : ends->index[1]) - 1; }

static void measureIslands(nbStep *step) {
  nbVec3 up = nbNormalizeOr(nbNegate(step->world->solver.gravity), nbVec(0, 0, 0));
  for (int i = 0; i < step->contactCount; i++) {
    const nbContact *contact = &step->contacts[i];
    nbIsland *island = &step->islands[step->islandOf[nodeOf(&contact->ends)]];
    island->contacts++;
    if (contact->ends.index[1] && island->bodies <= budget / 2) {
      island->massRatio = nbMax(island->massRatio, loadRatio(contact, up));
      dReal first = nbDot(up, nbPosition(&contact->ends.motion[0]->pose));
      dReal second = nbDot(up, nbPosition(&contact->ends.motion[1]->pose));
      island->bottom = nbMin(island->bottom, nbMin(first, second));
      island->top = nbMax(island->top, nbMax(first, second));
      if (nbAbs(nbDot(up, contact->manifold->normal)) > 0.9F) {
        island->layer += nbAbs(first - second);
        island->stacked++;
      }
    }
  }
  for (int i = 0; i < step->jointCount; i++) {
    const nbEnds *ends = &step->joints[i].ends;
    nbIsland *island = &step->islands[step->islandOf[nodeOf(ends)]];
    island->joints++;
    for (int side = 0; side < 2; side++) {
      if (ends->index[side]) {
        island->lightest = nbMin(island->lightest, nbBodyOf(ends->motion[side])->mass);
        island->heaviest = nbMax(island->heaviest, nbBodyOf(ends->motion[side])->mass);
      }
    }
  }
}

static const nbEnds *endsAt(const nbStep *step, int at) {
  return at < step->contactCount ? &step->contacts[at].ends : &step->joints[at - step->contactCount].ends;
}

bool nbFindIslands(nbStep *step, bool needed) {
  nbWorld *world = step->world;
  int count = world->awake.count, ties = step->contactCount + step->jointCount;
  int *marks = nbScratchArray(step->scratch, int, count + 1);
  if (!marks) {
    return false;
  }
  memset(marks, 0xff, ((size_t)count + 1) * sizeof *marks);
  for (int at = 0; at < ties; at++) {
    marks[endsAt(step, at)->index[0]] = marks[endsAt(step, at)->index[1]] = 0;
  }
  int *islandOf = step->islandOf = marks + 1, constrained = 0;
  dReal least = NB_INFINITY, most = 0;
  for (int i = 0; i < count; i++) {
    if (islandOf[i] == 0) {
      const nbBody *body = world->awake.items[i];
      least = nbMin(least, body->motion.inverseMass);
      most = nbMax(most, body->motion.inverseMass);
      needed |= body->sleep.enabled && body->idleSteps > 0;
      constrained++;
    }
  }
  // A tower takes time to grow and to sag, so while there is none it is looked for only now and then.
  needed |= step->contactCount >= tallTower && (world->hadTower || world->stepCount % 8 == 1);
  if (!needed && most < ratioSteps[0] * least && step->jointCount < longChain) {
    return true;
  }
  int *parents = takeSingletons(step->scratch, count);
  step->islands = nbScratchArray(step->scratch, nbIsland, constrained);
  if (!step->islands || !parents) {
    return false;
  }
  for (int at = 0; at < ties; at++) {
    const int *index = endsAt(step, at)->index;
    if (index[0] && index[1]) {
      unite(parents, index[0] - 1, index[1] - 1);
    }
  }
  for (int i = 0; i < count; i++) {
    if (islandOf[i] < 0) {
      continue;
    }
    if (parents[i] == i) {
      step->islands[islandOf[i] = step->islandCount++] =
          (nbIsland){.lightest = NB_INFINITY, .bottom = NB_INFINITY, .top = -NB_INFINITY};
    } else {
      islandOf[i] = islandOf[parents[i]]; // A parent has a lower number, so it has its island already.
    }
    step->islands[islandOf[i]].bodies++;
  }
  measureIslands(step);
  world->hadTower = false;
  for (int i = 0; i < step->islandCount; i++) {
    world->hadTower |= layersOfTower(&step->islands[i]) > tallTower;
  }
  return true;
}
