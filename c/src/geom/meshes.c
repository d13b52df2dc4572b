/* Triangle mesh geoms. */
#include "geom/classes.h"
#include "shape/mesh.h"

static nbMeshGeom *stateOf(const char *function, dGeomID geom) {
  return nbCheckClass(function, geom, dTriMeshClass) ? geom->shape.trimesh.owner : NULL;
}

/* For getters: after an error, a record of nulls. */
static const nbMeshGeom *readState(const char *function, dGeomID geom) {
  static const nbMeshGeom none;
  const nbMeshGeom *state = stateOf(function, geom);
  return state ? state : &none;
}

static const nbMesh *meshOf(const char *function, dGeomID geom) {
  static const nbMesh none;
  return nbCheckClass(function, geom, dTriMeshClass) && geom->shape.trimesh.mesh ? geom->shape.trimesh.mesh : &none;
}

static void release(nbGeom *geom) {
  nbLeaveData(geom->shape.trimesh.owner);
  nbFree(geom->object.context, geom->shape.trimesh.owner, sizeof(nbMeshGeom));
}

dGeomID dCreateTriMesh(dSpaceID space, dTriMeshDataID data, dTriCallback *callback, dTriArrayCallback *arrayCallback,
                       dTriRayCallback *rayCallback) {
  if (!nbCheckDataFits(__func__, (nbShapeData *)data, nbContextForSpace(space))) {
    return NULL;
  }
  void *block;
  nbGeom *geom = nbCreateGeomWithState(__func__, space, &(nbShape){.type = dTriMeshClass, .trimesh = {NULL, NULL}},
                                       sizeof(nbMeshGeom), &block);
  if (geom) {
    nbMeshGeom *state = geom->shape.trimesh.owner = block;
    *state = (nbMeshGeom){
        .user = {.geom = geom}, .callback = callback, .arrayCallback = arrayCallback, .rayCallback = rayCallback};
    geom->release = release;
    nbUseData(&state->user, (nbShapeData *)data);
  }
  return geom;
}

void dGeomTriMeshSetData(dGeomID mesh, dTriMeshDataID data) {
  if (nbCheckEditable(__func__, mesh, dTriMeshClass) &&
      nbCheckDataFits(__func__, (nbShapeData *)data, mesh->object.context)) {
    nbUseData(mesh->shape.trimesh.owner, (nbShapeData *)data);
  }
}

dTriMeshDataID dGeomTriMeshGetData(dGeomID mesh) { return (dTriMeshDataID)readState(__func__, mesh)->user.data; }
dTriMeshDataID dGeomTriMeshGetTriMeshDataID(dGeomID mesh) {
  return (dTriMeshDataID)readState(__func__, mesh)->user.data;
}

void dGeomTriMeshSetCallback(dGeomID mesh, dTriCallback *callback) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state) {
    state->callback = callback;
    nbGeomEdited(mesh);
  }
}

dTriCallback *dGeomTriMeshGetCallback(dGeomID mesh) { return readState(__func__, mesh)->callback; }

void dGeomTriMeshSetArrayCallback(dGeomID mesh, dTriArrayCallback *callback) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state) {
    state->arrayCallback = callback;
    nbGeomEdited(mesh);
  }
}

dTriArrayCallback *dGeomTriMeshGetArrayCallback(dGeomID mesh) { return readState(__func__, mesh)->arrayCallback; }

void dGeomTriMeshSetRayCallback(dGeomID mesh, dTriRayCallback *callback) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state) {
    state->rayCallback = callback;
    nbGeomEdited(mesh);
  }
}

dTriRayCallback *dGeomTriMeshGetRayCallback(dGeomID mesh) { return readState(__func__, mesh)->rayCallback; }

void dGeomTriMeshSetTriMergeCallback(dGeomID mesh, dTriTriMergeCallback *callback) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state) {
    state->mergeCallback = callback;
    nbGeomEdited(mesh);
  }
}

dTriTriMergeCallback *dGeomTriMeshGetTriMergeCallback(dGeomID mesh) { return readState(__func__, mesh)->mergeCallback; }

int dGeomTriMeshGetTriangleCount(dGeomID mesh) { return meshOf(__func__, mesh)->triangleCount; }
int nbGeomTriMeshGetVertexCount(dGeomID mesh) { return meshOf(__func__, mesh)->vertexCount; }
const dReal *nbGeomTriMeshGetVertices(dGeomID mesh) { return (const dReal *)meshOf(__func__, mesh)->vertices; }
const dTriIndex *nbGeomTriMeshGetIndices(dGeomID mesh) { return meshOf(__func__, mesh)->indices; }

static bool readCorners(const char *function, dGeomID geom, int triangle, nbVec3 corners[3]) {
  if (!nbCheckClass(function, geom, dTriMeshClass) ||
      !nbCheckIndex(function, triangle, meshOf(function, geom)->triangleCount)) {
    return false;
  }
  for (int i = 0; i < 3; i++) {
    corners[i] = nbPointToWorld(nbGeomPose(geom), nbMeshCorner(geom->shape.trimesh.mesh, triangle, i));
  }
  return true;
}

void dGeomTriMeshGetTriangle(dGeomID mesh, int triangle, dVector3 *v0, dVector3 *v1, dVector3 *v2) {
  nbVec3 corners[3];
  if (readCorners(__func__, mesh, triangle, corners)) {
    dVector3 *const results[] = {v0, v1, v2};
    for (int i = 0; i < 3; i++) {
      if (results[i]) {
        nbVecTo(*results[i], corners[i]);
      }
    }
  }
}

void dGeomTriMeshGetPoint(dGeomID mesh, int triangle, dReal u, dReal v, dVector3 result) {
  nbVec3 corners[3];
  if (readCorners(__func__, mesh, triangle, corners) && nbCheckGiven(__func__, "result", result)) {
    nbVecTo(result, nbAddScaled(nbAddScaled(nbScale(corners[0], 1 - u - v), corners[1], u), corners[2], v));
  }
}

void dGeomTriMeshSetLastTransform(dGeomID mesh, const dMatrix4 transform) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state && nbCheckGiven(__func__, "transform", transform)) {
    memmove(state->lastTransform, transform, sizeof state->lastTransform);
  }
}

const dReal *dGeomTriMeshGetLastTransform(dGeomID mesh) { return readState(__func__, mesh)->lastTransform; }

static unsigned classBit(int geomClass) { return geomClass >= 0 && geomClass < dGeomNumClasses ? 1U << geomClass : 0; }

void dGeomTriMeshEnableTC(dGeomID mesh, int geomClass, int enable) {
  nbMeshGeom *state = stateOf(__func__, mesh);
  if (state) {
    state->coherentClasses = (state->coherentClasses & ~classBit(geomClass)) | (enable ? classBit(geomClass) : 0);
  }
}

int dGeomTriMeshIsTCEnabled(dGeomID mesh, int geomClass) {
  return (readState(__func__, mesh)->coherentClasses & classBit(geomClass)) != 0;
}

void dGeomTriMeshClearTCCache(dGeomID mesh) { (void)stateOf(__func__, mesh); }

int dGeomLowLevelControl(dGeomID geom, int controlClass, int controlCode, void *value, int *size) {
  (void)controlClass, (void)controlCode, (void)value;
  if (nbCheckGiven(__func__, "geom", geom) && nbCheckGiven(__func__, "size", size)) {
    *size = 0;
  }
  return 0;
}
