/* drawstuff's loop and display list. */
#include "check.h"

#include <nestbox/drawing.h>

static struct {
  char calls[40];
  int length, stopAfter;
} seen;

static void note(int letter) { seen.calls[seen.length++ % (COUNT(seen.calls) - 1)] = (char)letter; }
static void start(void) { note('['); }
static void stop(void) { note(']'); }

static void step(int pause) {
  note(pause ? '_' : '.');
  if (--seen.stopAfter == 0) {
    dsStop();
  }
}

static bool loopGives(const char *expected, int stopAfter, int argc, char **argv) {
  memset(&seen, 0, sizeof seen);
  seen.stopAfter = stopAfter;
  dsSimulationLoop(argc, argv, 320, 240, &(dsFunctions){DS_VERSION, start, step, note, stop, NULL});
  return strcmp(seen.calls, expected) == 0;
}

static void theLoopRunsTheCallbacksInOrder(void) {
  CHECK(loopGives("[a.b..]", 0, 5, (char *[]){"demo", "-keys", "ab", "-steps", "3"}));
  CHECK(loopGives("[__]", 0, 5, (char *[]){"demo", "-notex", "-pause", "-steps", "2"}));
  CHECK(loopGives("[....]", 4, 3, (char *[]){"demo", "-steps", "9"}));
  CHECK_ERROR(CHECK(loopGives("", 0, 3, (char *[]){"demo", "-steps", "many"})), "whole number");
}

static void drawEverything(int pause) {
  (void)pause;
  const float position[] = {1, 2, 3}, rotation[] = {0, -1, 0, 9, 1, 0, 0, 9, 0, 0, 1, 9},
              square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
  const double sides[] = {4, 5, 6}, level[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  dsDrawBoxD(position, rotation, sides);
  dsSetColorAlpha(0.5F, 0, 1, 0.25F);
  dsSetTexture(DS_WOOD);
  dsDrawCapsuleD(sides, level, 2, 0.5F);
  dsDrawConvex(position, rotation, NULL, 1, square, 4, (const unsigned[]){4, 0, 1, 2, 3});
  dsDrawTriangle(position, rotation, square, square + 3, square + 6, 0);
  dsDrawLineD(position, square);
  for (int i = 0; i < 200; i++) {
    dsDrawSphere(position, rotation, (float)i);
  }
}

static void inspectFrames(const dsFunctions *functions, void *inspected) {
  dsSetViewpoint((const float[]){7, 8, 9}, NULL);
  nbDrawStep(functions, 0);
  const nbDrawFrame *frame = nbDrawStep(functions, 0);
  const nbDrawItem *items = frame->items;
  CHECK(frame->number == 2 && frame->itemCount == 205 && frame->vertexCount == 11 && frame->viewPosition[2] == 9);
  CHECK(items[0].kind == nbDrawBox && items[0].colour[0] == 1 && items[0].texture == DS_NONE);
  CHECK_VECTOR(items[0].size, 4, 5, 6, 0);
  CHECK_VECTOR(items[0].rotation + 3, 1, 0, 0, 0);
  CHECK(items[1].kind == nbDrawCapsule && items[1].colour[3] == 0.25F && items[1].texture == DS_WOOD);
  CHECK_VECTOR(items[1].position, 4, 5, 6, 0);
  CHECK_VECTOR(items[1].size, 0.5, 2, 0, 0);
  CHECK(items[2].kind == nbDrawTriangles && items[2].vertexCount == 6 && !items[2].wireframe);
  CHECK(items[3].firstVertex == 6 && items[3].vertexCount == 3 && items[3].wireframe);
  CHECK_VECTOR(frame->vertices + 3 * items[4].firstVertex, 1, 2, 3, 0);
  CHECK(items[204].kind == nbDrawSphere && items[204].size[0] == 199 && items[204].vertexCount == 0);
  *(bool *)inspected = true;
}

static void drawingCallsFillTheListOfEachFrame(void) {
  bool inspected = false;
  nbDrawSetHost(inspectFrames, &inspected);
  dsSimulationLoop(0, NULL, 320, 240, &(dsFunctions){.version = DS_VERSION, .step = drawEverything});
  nbDrawSetHost(NULL, NULL);
  CHECK(inspected);
}

RUN_TESTS(TEST(theLoopRunsTheCallbacksInOrder), TEST(drawingCallsFillTheListOfEachFrame))
