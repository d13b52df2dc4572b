/* The drawing calls, for both precisions. */
#include "drawstuff/list.h"

#include <stdbool.h>

/* An array of either precision. */
typedef struct Numbers {
  const void *start;
  bool doubles;
} Numbers;

static Numbers floats(const float *start) { return (Numbers){start, false}; }
static Numbers doubles(const double *start) { return (Numbers){start, true}; }

static float numberAt(Numbers numbers, size_t index) {
  return numbers.doubles ? (float)((const double *)numbers.start)[index] : ((const float *)numbers.start)[index];
}

static nbDrawItem itemAt(nbDrawKind kind, Numbers position, Numbers rotation) {
  nbDrawItem item = {.kind = kind};
  for (size_t i = 0; i < 9; i++) {
    item.position[i % 3] = numberAt(position, i % 3);
    item.rotation[i] = numberAt(rotation, i + i / 3);
  }
  return item;
}

static void addVertex(Numbers vertices, size_t index) {
  nbAddDrawVertex(numberAt(vertices, 3 * index), numberAt(vertices, 3 * index + 1), numberAt(vertices, 3 * index + 2));
}

static void drawSolid(nbDrawKind kind, Numbers position, Numbers rotation, Numbers size) {
  nbDrawItem item = itemAt(kind, position, rotation);
  for (size_t i = 0; i < 3; i++) {
    item.size[i] = numberAt(size, i);
  }
  nbAddDrawItem(item);
}

static void drawRound(nbDrawKind kind, Numbers position, Numbers rotation, float radius, float length) {
  drawSolid(kind, position, rotation, floats((const float[]){radius, length, 0}));
}

/* Ends an item whose vertices have been added. */
static void endTriangles(Numbers position, Numbers rotation, int solid) {
  nbDrawItem item = itemAt(nbDrawTriangles, position, rotation);
  item.wireframe = !solid;
  nbAddDrawItem(item);
}

static void drawTriangle(Numbers position, Numbers rotation, const Numbers corners[3], int solid) {
  for (int i = 0; i < 3; i++) {
    addVertex(corners[i], 0);
  }
  endTriangles(position, rotation, solid);
}

static void drawTriangles(Numbers position, Numbers rotation, Numbers vertices, int count, int solid) {
  for (size_t i = 0; count > 0 && i < 3 * (size_t)count; i++) {
    addVertex(vertices, i);
  }
  endTriangles(position, rotation, solid);
}

/* Each polygon becomes a fan. Corners that name no point are left out. */
static void drawConvex(Numbers position, Numbers rotation, unsigned faceCount, Numbers points, unsigned pointCount,
                       const unsigned *polygon) {
  for (unsigned face = 0; face < faceCount; face++, polygon += polygon[0] + 1) {
    for (unsigned i = 2; i < polygon[0]; i++) {
      if (polygon[1] < pointCount && polygon[i] < pointCount && polygon[i + 1] < pointCount) {
        addVertex(points, polygon[1]);
        addVertex(points, polygon[i]);
        addVertex(points, polygon[i + 1]);
      }
    }
  }
  endTriangles(position, rotation, 1);
}

static void drawLine(Numbers start, Numbers end) {
  addVertex(start, 0);
  addVertex(end, 0);
  nbAddDrawItem((nbDrawItem){.kind = nbDrawLine, .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}});
}

void dsDrawBox(const float position[3], const float rotation[12], const float sides[3]) {
  drawSolid(nbDrawBox, floats(position), floats(rotation), floats(sides));
}

void dsDrawSphere(const float position[3], const float rotation[12], float radius) {
  drawRound(nbDrawSphere, floats(position), floats(rotation), radius, 0);
}

void dsDrawCylinder(const float position[3], const float rotation[12], float length, float radius) {
  drawRound(nbDrawCylinder, floats(position), floats(rotation), radius, length);
}

void dsDrawCapsule(const float position[3], const float rotation[12], float length, float radius) {
  drawRound(nbDrawCapsule, floats(position), floats(rotation), radius, length);
}

void dsDrawTriangle(const float position[3], const float rotation[12], const float *v0, const float *v1,
                    const float *v2, int solid) {
  drawTriangle(floats(position), floats(rotation), (const Numbers[]){floats(v0), floats(v1), floats(v2)}, solid);
}

void dsDrawTriangles(const float position[3], const float rotation[12], const float *vertices, int count, int solid) {
  drawTriangles(floats(position), floats(rotation), floats(vertices), count, solid);
}

void dsDrawConvex(const float position[3], const float rotation[12], const float *planes, unsigned int planeCount,
                  const float *points, unsigned int pointCount, const unsigned int *polygons) {
  (void)planes;
  drawConvex(floats(position), floats(rotation), planeCount, floats(points), pointCount, polygons);
}

void dsDrawLine(const float start[3], const float end[3]) { drawLine(floats(start), floats(end)); }

/* The parentheses keep the macros of the same names from expanding. */

void(dsDrawBoxD)(const double position[3], const double rotation[12], const double sides[3]) {
  drawSolid(nbDrawBox, doubles(position), doubles(rotation), doubles(sides));
}

void(dsDrawSphereD)(const double position[3], const double rotation[12], float radius) {
  drawRound(nbDrawSphere, doubles(position), doubles(rotation), radius, 0);
}

void(dsDrawCylinderD)(const double position[3], const double rotation[12], float length, float radius) {
  drawRound(nbDrawCylinder, doubles(position), doubles(rotation), radius, length);
}

void(dsDrawCapsuleD)(const double position[3], const double rotation[12], float length, float radius) {
  drawRound(nbDrawCapsule, doubles(position), doubles(rotation), radius, length);
}

void(dsDrawTriangleD)(const double position[3], const double rotation[12], const double *v0, const double *v1,
                      const double *v2, int solid) {
  drawTriangle(doubles(position), doubles(rotation), (const Numbers[]){doubles(v0), doubles(v1), doubles(v2)}, solid);
}

void(dsDrawTrianglesD)(const double position[3], const double rotation[12], const double *vertices, int count,
                       int solid) {
  drawTriangles(doubles(position), doubles(rotation), doubles(vertices), count, solid);
}

void(dsDrawConvexD)(const double position[3], const double rotation[12], const double *planes, unsigned int planeCount,
                    const double *points, unsigned int pointCount, const unsigned int *polygons) {
  (void)planes;
  drawConvex(doubles(position), doubles(rotation), planeCount, doubles(points), pointCount, polygons);
}

void(dsDrawLineD)(const double start[3], const double end[3]) { drawLine(doubles(start), doubles(end)); }
