/* Questions about the hierarchy that do not need a walk: whether the pass would bring two geoms together. */
#include "collision/pass.h"

/* A geom and the spaces around it, from the root down. */
typedef struct Path {
  const nbGeom *steps[nbMaxSpaceDepth + 1];
  int length;
} Path;

static bool findPath(const nbWorld *world, const nbSpace *root, const nbGeom *geom, Path *path) {
  path->length = 1;
  const nbGeom *at = geom;
  for (; at && at != &root->container.geom; at = (const nbGeom *)at->parent) {
    path->length++;
  }
  if (!at || (geom->body && geom->body->world != world)) {
    return false;
  }
  at = geom;
  for (int i = path->length - 1; i >= 0; i--, at = (const nbGeom *)at->parent) {
    path->steps[i] = at;
  }
  return true;
}

static nbRoute blocked(nbReason reason, const nbGeom *culprit, const nbGeom *other) {
  return (nbRoute){reason, {culprit, other}, NULL};
}

nbRoute nbFindRoute(const nbWorld *world, const nbSpace *root, const nbGeom *a, const nbGeom *b) {
  Path first, second;
  if (!root || !findPath(world, root, a, &first)) {
    return blocked(nbReasonNotInHierarchy, a, NULL);
  }
  if (!findPath(world, root, b, &second)) {
    return blocked(nbReasonNotInHierarchy, b, NULL);
  }
  if (a == b || (a->body && a->body == b->body)) {
    return blocked(nbReasonSameBody, NULL, NULL);
  }
  for (int i = 1; i < first.length + second.length - 1; i++) {
    const nbGeom *geom = i < first.length ? first.steps[i] : second.steps[i - first.length + 1];
    if (geom->flags & nbGeomDisabled) {
      return blocked(nbReasonDisabled, geom, NULL);
    }
  }
  int shared = 1;
  while (shared < first.length - 1 && shared < second.length - 1 && first.steps[shared] == second.steps[shared]) {
    shared++;
  }
  // Down from the space that holds both, opening spaces as dSpaceCollide2 does.
  for (int i = shared, k = shared; i < first.length && k < second.length;) {
    const nbGeom *left = first.steps[i], *right = second.steps[k];
    if (!nbBitsAllow(left, right)) {
      return blocked(nbReasonBits, left, right);
    }
    i += nbOpens(left, right) || !nbIsSpace(right);
    k += nbOpens(right, left);
  }
  const nbGeom *common = first.steps[shared - 1];
  if ((common->flags & nbGeomNoInterior) || (shared > 1 && world->pass.strategy == nbStrategySkipInteriors)) {
    return blocked(nbReasonInteriorNotVisited, common, NULL);
  }
  return (nbRoute){
      nbAreJointed(a->body, b->body) ? nbReasonJointed : nbReasonTouching, {NULL, NULL}, (const nbSpace *)common};
}

bool nbVisitNear(nbSpace *space, nbBounds bounds, void (*visit)(void *data, nbGeom *geom), void *data) {
  nbScratch *scratch = nbBorrowScratch(space->index->context);
  nbHits hits = {.items = nbScratchArray(scratch, int, space->geoms.count)};
  bool visited = hits.items && nbRepairSpace(space, &hits.tests);
  if (visited) {
    nbQuerySpace(space, bounds, &hits);
  }
  for (int i = 0; i < hits.count && visited; i++) {
    nbGeom *geom = space->geoms.items[hits.items[i]];
    if (nbIsSpace(geom)) {
      visited = nbVisitNear(nbAsSpace(geom), bounds, visit, data);
    } else {
      visit(data, geom);
    }
  }
  nbReturnScratch(scratch);
  return visited;
}
