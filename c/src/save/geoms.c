/* The geoms, spaces and surfaces of a saved scene. */
#include "save/writer.h"

#include <string.h>

/* In a scene, a geom's surface lies over the world's. An `overriding` one therefore spells out its defaults too. */
void nbWriteSurface(nbWriter *writer, const dSurfaceParameters *surface, const dReal *direction, bool overriding) {
  int mode = surface->mode;
  const struct {
    const char *key;
    int flags;
    const dReal *value;
  } fields[] = {{"mu", 0, &surface->mu},
                {"mu2", dContactMu2, &surface->mu2},
                {"bounce", dContactBounce, &surface->bounce},
                {"bounce_vel", dContactBounce, &surface->bounce_vel},
                {"rho", dContactRolling, &surface->rho},
                {"rho2", dContactRolling | dContactMu2, &surface->rho2},
                {"rhoN", dContactRolling | dContactMu2, &surface->rhoN},
                {"soft_erp", dContactSoftERP, &surface->soft_erp},
                {"soft_cfm", dContactSoftCFM, &surface->soft_cfm},
                {"motion1", dContactMotion1, &surface->motion1},
                {"motion2", dContactMotion2, &surface->motion2},
                {"motionN", dContactMotionN, &surface->motionN},
                {"slip1", dContactSlip1, &surface->slip1},
                {"slip2", dContactSlip2, &surface->slip2}};
  nbWriteOpen(writer, "surface", "{");
  for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
    if ((mode & fields[i].flags) == fields[i].flags) {
      nbWriteNumber(writer, fields[i].key, *fields[i].value);
    }
  }
  if (overriding && !(mode & dContactBounce)) {
    nbWriteNumber(writer, "bounce", 0);
  }
  if (direction && (mode & dContactFDir1)) {
    nbWriteVector(writer, "fdir1", direction);
  }
  nbWriteFlag(writer, "approx1", (mode & dContactApprox1) != 0, true);
  nbWriteClose(writer, "}");
}

/* ODE allows a shape of no size, and a scene does not. */
static dReal sized(dReal length) { return length > 1e-6f ? length : 1e-6f; }

static void writeHeightfield(nbWriter *writer, dGeomID geom) {
  nbHeightfieldInfo info;
  nbGeomHeightfieldRead(geom, &info, NULL);
  int count = info.widthSamples * info.depthSamples;
  dReal *heights = nbScratchArray(writer->scratch, dReal, count);
  if (heights) {
    nbGeomHeightfieldRead(geom, &info, heights);
    nbWriteNumbers(writer, "size", (const dReal[]){info.width, info.depth}, 2);
    nbWriteNumbers(writer, "samples", (const dReal[]){info.widthSamples, info.depthSamples}, 2);
    nbWriteNumber(writer, "thickness", info.thickness);
    nbWriteNumbers(writer, "heights", heights, count);
  }
}

static void writeShape(nbWriter *writer, dGeomID geom) {
  dVector4 values;
  switch (dGeomGetClass(geom)) {
  case dSphereClass:
    nbWriteNumber(writer, "radius", sized(dGeomSphereGetRadius(geom)));
    break;
  case dBoxClass:
    dGeomBoxGetLengths(geom, values);
    nbWriteNumbers(writer, "size", (const dReal[]){sized(values[0]), sized(values[1]), sized(values[2])}, 3);
    break;
  case dCapsuleClass:
  case dCylinderClass:
    (dGeomGetClass(geom) == dCapsuleClass ? dGeomCapsuleGetParams : dGeomCylinderGetParams)(geom, values, values + 1);
    nbWriteNumber(writer, "radius", sized(values[0]));
    nbWriteNumber(writer, "length", sized(values[1]));
    break;
  case dPlaneClass:
    dGeomPlaneGetParams(geom, values);
    nbWriteVector(writer, "normal", values);
    nbWriteUnless(writer, "offset", values[3], 0);
    break;
  case dRayClass:
    nbWriteNumber(writer, "length", sized(dGeomRayGetLength(geom)));
    nbWriteFlag(writer, "firstContact", dGeomRayGetFirstContact(geom), false);
    nbWriteFlag(writer, "backfaceCull", dGeomRayGetBackfaceCull(geom), false);
    nbWriteFlag(writer, "closestHit", dGeomRayGetClosestHit(geom), false);
    break;
  case dConvexClass:
    nbWriteOpen(writer, "points", "[");
    // A scene wants four points, which a flat hull may not have. Repeating one changes nothing.
    for (int i = 0, count = nbGeomHullGetPointCount(geom); i < count || i < 4; i++) {
      nbWriteNumbers(writer, NULL, nbGeomHullGetPoints(geom) + 3 * (i < count ? i : 0), 3);
    }
    nbWriteClose(writer, "]");
    break;
  case dTriMeshClass:
    nbWriteNumbers(writer, "vertices", nbGeomTriMeshGetVertices(geom), 3 * nbGeomTriMeshGetVertexCount(geom));
    nbWriteOpen(writer, "indices", "[");
    for (int i = 0; i < 3 * dGeomTriMeshGetTriangleCount(geom); i++) {
      nbWriteInteger(writer, NULL, nbGeomTriMeshGetIndices(geom)[i]);
    }
    nbWriteClose(writer, "]");
    break;
  default:
    writeHeightfield(writer, geom);
  }
}

/* The shape's type in a scene, or NULL if it has none or is empty. */
static const char *typeOf(dGeomID geom) {
  static const char *const types[] = {"sphere", "box",    "capsule", "cylinder", "plane",
                                      "ray",    "convex", NULL,      "trimesh",  "heightfield"};
  nbHeightfieldInfo info;
  int type = geom ? dGeomGetClass(geom) : dGeomTransformClass;
  bool empty = (type == dConvexClass && nbGeomHullGetPointCount(geom) == 0) ||
               (type == dTriMeshClass && dGeomTriMeshGetTriangleCount(geom) == 0) ||
               (type == dHeightfieldClass && !nbGeomHeightfieldRead(geom, &info, NULL));
  return type > dHeightfieldClass || empty ? NULL : types[type];
}

static void writeFilter(nbWriter *writer, dGeomID geom) {
  const uint32_t bits[] = {(uint32_t)dGeomGetCategoryBits(geom), (uint32_t)dGeomGetCollideBits(geom)};
  nbWriteFlag(writer, "enabled", dGeomIsEnabled(geom), true);
  for (int i = 0; i < 2; i++) {
    if (bits[i] != UINT32_MAX) {
      nbWriteInteger(writer, i == 0 ? "categoryBits" : "collideBits", bits[i]);
    }
  }
}

/* The pose within the body, or else in the world. `shape` is the geom itself, or the one inside a transform. */
static void writePlacement(nbWriter *writer, dGeomID geom, dGeomID shape) {
  bool onBody = dGeomGetBody(geom) != NULL;
  dVector3 position;
  dQuaternion quaternion;
  (onBody ? dGeomCopyOffsetPosition : dGeomCopyPosition)(geom, position);
  (onBody ? dGeomGetOffsetQuaternion : dGeomGetQuaternion)(geom, quaternion);
  if (shape != geom) {
    dVector3 shift;
    dQuaternion outer, inner;
    dMultiply0_331(shift, onBody ? dGeomGetOffsetRotation(geom) : dGeomGetRotation(geom), dGeomGetPosition(shape));
    dAddVectors3(position, position, shift);
    memcpy(outer, quaternion, sizeof outer);
    dGeomGetQuaternion(shape, inner);
    dQMultiply0(quaternion, outer, inner);
  }
  if (onBody) {
    nbWriteName(writer, "body", "body", dGeomGetBody(geom));
  }
  nbWritePose(writer, position, quaternion);
}

static void writeGeom(nbWriter *writer, dGeomID geom) {
  dGeomID shape = dGeomGetClass(geom) == dGeomTransformClass ? dGeomTransformGetGeom(geom) : geom;
  dBodyID body = dGeomGetBody(geom);
  const char *type = typeOf(shape);
  if (!type || (body && dBodyGetWorld(body) != writer->world)) {
    writer->leftOut++;
    return;
  }
  nbWriteOpen(writer, NULL, "{");
  nbWriteName(writer, "name", "geom", geom);
  nbWriteWord(writer, "type", type);
  if (dGeomGetClass(shape) != dPlaneClass) {
    writePlacement(writer, geom, shape);
  }
  writeFilter(writer, geom);
  nbWriteFlag(writer, "sensor", dGeomGetClass(shape) != dRayClass && nbGeomIsSensor(geom), false);
  dSurfaceParameters surface;
  dVector3 direction;
  if (nbGeomGetSurface(geom, &surface, direction)) {
    nbWriteSurface(writer, &surface, direction, true);
  }
  writeShape(writer, shape);
  nbWriteClose(writer, "}");
}

void nbWriteSpace(nbWriter *writer, const char *key, dSpaceID space) {
  static const char *const types[] = {"simple", "hash", "sap", "quadtree"};
  int type = space ? dSpaceGetClass(space) : nbTreeSpaceClass;
  nbWriteOpen(writer, key, "{");
  nbWriteWord(writer, "type", type == nbTreeSpaceClass ? "tree" : types[type - dFirstSpaceClass]);
  if (space) {
    nbWriteName(writer, "name", "space", space);
    if (type == dHashSpaceClass) {
      int low, high;
      dHashSpaceGetLevels(space, &low, &high);
      nbWriteNumbers(writer, "levels", (const dReal[]){low, high}, 2);
    }
    writeFilter(writer, (dGeomID)space);
    nbWriteFlag(writer, "interior", nbSpaceGetInterior(space), true);
    nbWriteOpen(writer, "children", "[");
    for (int i = 0; i < dSpaceGetNumGeoms(space); i++) {
      dGeomID member = dSpaceGetGeom(space, i);
      if (dGeomIsSpace(member)) {
        nbWriteSpace(writer, NULL, (dSpaceID)member);
      } else {
        writeGeom(writer, member);
      }
    }
    nbWriteClose(writer, "]");
  }
  nbWriteClose(writer, "}");
}
