// An Emscripten library with what host.c imports. `Module.page` comes from web/tutorial/worker.ts.
addToLibrary({
  nbPageAwaitOrder__async: true,
  nbPageAwaitOrder__deps: ["$Asyncify"],
  nbPageAwaitOrder: () => Asyncify.handleAsync(() => Module.page.awaitOrder()),
  nbPageShow: (frame, records, recordCount) => Module.page.show(HEAPU32.buffer, frame, records, recordCount),
});
