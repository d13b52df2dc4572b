/* Linked into a program by "nestbox build". It takes over the frames of dsSimulationLoop, and runs them when the page
 * says so. The two imports are in imports.js, and their other end is web/tutorial/worker.ts. */
#include <nestbox/drawing.h>
#include <nestbox/trace.h>
#include <stdio.h>

/* An order that is positive is a key. */
enum { orderFrame = -1, orderTracedFrame = -2, orderPausedFrame = -3, orderStop = -4 };
enum { mostTraceRecords = 1 << 18 };

/* Suspends the program until the page has an order for it. */
int nbPageAwaitOrder(void);
void nbPageShow(const nbDrawFrame *frame, const nbTraceRecord *records, int recordCount);

static void runFrame(const dsFunctions *functions, int order) {
  nbContext *context = nbContextGetCurrent();
  const nbTraceRecord *records = NULL;
  int count = 0;
  if (order == orderTracedFrame) {
    nbTraceStart(context, mostTraceRecords);
  }
  const nbDrawFrame *frame = nbDrawStep(functions, order == orderPausedFrame);
  if (order == orderTracedFrame) {
    nbTraceStop(context);
    records = nbTraceGetRecords(context, &count);
  }
  nbPageShow(frame, records, count);
}

static void followPage(const dsFunctions *functions, void *data) {
  (void)data;
  while (!nbDrawIsStopped()) {
    int order = nbPageAwaitOrder();
    if (order == orderStop) {
      return;
    }
    if (order < 0) {
      runFrame(functions, order);
    } else if (functions->command) {
      functions->command(order);
    }
  }
}

__attribute__((constructor)) static void takeOver(void) {
  (void)setvbuf(stdout, NULL, _IONBF, 0); // A line that ends in "\r", or not at all, is shown too.
  nbDrawSetHost(followPage, NULL);
}
