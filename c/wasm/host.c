/* What the module needs from its JS host: somewhere to send errors, and a clock. */
#include <nestbox/nestbox.h>
#include <stdio.h>

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("env"), import_name(name)))
#else
#define IMPORT(name)
#endif

/* The host keeps the message and throws once the call has returned: an exception that unwound through wasm frames
 * would skip their unlocking and leak the C stack. */
IMPORT("reportError") void hostReportError(const char *message);
IMPORT("now") double hostNow(void);

static void forwardError(int number, const char *format, va_list arguments) {
  (void)number;
  char message[512];
  (void)vsnprintf(message, sizeof message, format, arguments);
  hostReportError(message);
}

/* There is no stderr. The one message that matters, a stopped body, is also reported by nbWorldTakeStoppedBody. */
static void dropMessage(int number, const char *format, va_list arguments) {
  (void)number;
  (void)format;
  (void)arguments;
}

static double now(void) { return hostNow(); }

void nbwInitialize(void) {
  dInitODE2(0);
  dSetErrorHandler(forwardError);
  dSetDebugHandler(forwardError);
  dSetMessageHandler(dropMessage);
}

void nbwSetTiming(nbContext *context, int on) { nbContextSetClock(context, on ? now : NULL); }

#ifdef __wasm__
/* The C library grows the memory by just what is asked for, and a JS engine answers each growth by collecting all its
 * garbage, so that loading would take time in the square of its size. The linker sends those requests here. */
int resizeHeap(size_t size) __asm__("__real_emscripten_resize_heap");
int resizeHeapAhead(size_t size) __asm__("__wrap_emscripten_resize_heap");

int resizeHeapAhead(size_t size) { return resizeHeap(size + size / 8) || resizeHeap(size); }
#endif
