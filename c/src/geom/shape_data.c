/* The links between shared data and the geoms that use it. */
#include "geom/classes.h"

nbGeom *nbCreateGeomWithState(const char *function, dSpaceID space, const nbShape *shape, size_t size, void **state) {
  nbContext *context = nbContextForSpace(space);
  *state = nbAllocate(context, size);
  if (!*state) {
    nbReportNoMemory(function);
    return NULL;
  }
  nbGeom *geom = nbGeomCreate(function, space, shape);
  if (!geom) {
    nbFree(context, *state, size);
  }
  return geom;
}

bool nbCheckDataFits(const char *function, const nbShapeData *data, nbContext *context) {
  return !data || nbCheckSameContext(function, &data->object, &(nbObject){.context = context});
}

bool nbCheckDataUnlocked(const char *function, const nbShapeData *data) {
  if (!nbCheckGiven(function, "data", data)) {
    return false;
  }
  for (const nbDataUser *user = data->users; user; user = user->next) {
    if (!nbCheckUnlocked(function, user->geom)) {
      return false;
    }
  }
  return true;
}

static void show(nbGeom *geom, const void *built) {
  if (geom->shape.type == dTriMeshClass) {
    geom->shape.trimesh.mesh = built;
  } else {
    geom->shape.heightfield.field = built;
  }
  nbGeomShapeChanged(geom);
}

void nbLeaveData(nbDataUser *user) {
  if (user->data) {
    *(user->previous ? &user->previous->next : &user->data->users) = user->next;
  }
  if (user->next) {
    user->next->previous = user->previous;
  }
  *user = (nbDataUser){.geom = user->geom};
}

void nbUseData(nbDataUser *user, nbShapeData *data) {
  nbLeaveData(user);
  if (data) {
    user->data = data;
    user->next = data->users;
    if (user->next) {
      user->next->previous = user;
    }
    data->users = user;
  }
  show(user->geom, data ? data->built : NULL);
}

void nbPublishData(nbShapeData *data, const void *built) {
  data->built = built;
  for (nbDataUser *user = data->users; user; user = user->next) {
    show(user->geom, built);
  }
}
