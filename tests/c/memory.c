/* Running out of memory, and giving it all back. */
#include "check.h"
#include "zoo.h"

#include <stdlib.h>

static struct {
  long blocks, untilFailure;
  int outOfMemory;
} heap;

static void *countedAlloc(size_t size) {
  if (heap.untilFailure-- == 0) {
    return NULL;
  }
  heap.blocks++;
  return malloc(size);
}

static void countedFree(void *block, size_t size) {
  (void)size;
  heap.blocks--;
  free(block);
}

/* A refused creation gives null, which later calls refuse in turn. Those errors are expected too. */
static void countOutOfMemory(int number, const char *format, va_list arguments) {
  (void)format;
  (void)arguments;
  heap.outOfMemory += number == nbErrorOutOfMemory;
}

static nbContext *openCounted(long untilFailure) {
  heap.untilFailure = untilFailure;
  heap.outOfMemory = 0;
  dSetAllocHandler(countedAlloc);
  dSetFreeHandler(countedFree);
  dSetErrorHandler(countOutOfMemory);
  nbContext *context = nbContextCreate();
  nbContextMakeCurrent(context);
  return context;
}

static void closeCounted(nbContext *context) {
  nbContextDestroy(context);
  dSetAllocHandler(NULL);
  dSetFreeHandler(NULL);
  CHECK_EQUAL(heap.blocks, 0);
}

static void live(nbContext *context) {
  Zoo zoo;
  buildZoo(&zoo, 10);
  for (int step = 0; step < 8; step++) {
    uint32_t before = nbWorldGetHash(zoo.world);
    if (!stepZoo(&zoo, step / 2)) {
      CHECK_EQUAL(nbWorldGetHash(zoo.world), before);
    }
  }
  nbSpaceCountTests(zoo.root, dHashSpaceClass);
  dContactGeom hit;
  nbSpaceCastRay(zoo.root, &(nbRayQuery){.start = {0, 9, 0}, .direction = {0, -1, 0}, .length = 20}, &hit);
  nbSnapshot *snapshot = nbSnapshotCreate(context);
  dJointGroupDestroy(zoo.contacts);
  dWorldDestroy(zoo.world);
  dSpaceDestroy(zoo.root);
  dGeomTriMeshDataDestroy(zoo.mesh);
  dGeomHeightfieldDataDestroy(zoo.heights);
  nbSnapshotRestore(snapshot);
}

static void everyRequestMayFail(void) {
  int count = 0;
  for (bool reached = true; reached; count++) {
    NOTE("request %d", count);
    nbContext *context = openCounted(-1);
    nbContextFailAfter(context, count);
    live(context);
    reached = !nbContextFailAfter(context, -1);
    CHECK_EQUAL(heap.outOfMemory > 0, reached);
    closeCounted(context);
  }
  CHECK_RANGE(count, 500, 1e5);
}

static void everySystemAllocationMayFail(void) {
  int count = 1;
  for (bool reached = true; reached; count++) {
    NOTE("allocation %d", count);
    nbContext *context = openCounted(count);
    live(context);
    reached = heap.untilFailure < 0;
    CHECK_EQUAL(heap.outOfMemory > 0, reached);
    closeCounted(context);
  }
  CHECK_RANGE(count, 10, 1e4);
}

static void comingsAndGoingsLeaveMemoryFlat(void) {
  Zoo zoo;
  nbMemoryUse early = {0}, late = {0};
  buildZoo(&zoo, 30);
  for (int step = 0; step < 1500; step++) {
    stepZoo(&zoo, step / 50 % 2);
    dBodyID body = nbWorldGetBody(zoo.world, step % 30);
    dGeomDestroy(dBodyGetFirstGeom(body));
    dBodyDestroy(body);
    addZooBody(&zoo, step % 30);
    nbContextGetMemory(nbContextGetCurrent(), step < 500 ? &early : &late);
  }
  CHECK_RANGE((double)(late.state + late.scratch + late.assets), 1,
              1.1 * (double)(early.state + early.scratch + early.assets));
}

RUN_TESTS(TEST(everyRequestMayFail), TEST(everySystemAllocationMayFail), TEST(comingsAndGoingsLeaveMemoryFlat))
