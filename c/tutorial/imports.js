// An Emscripten library with what host.c imports. `Module.page` comes from web/tutorial/worker.ts.
addToLibrary({
  nbPageAwaitOrder__async: true,
  nbPageAwaitOrder__deps: ["$Asyncify", "exit"],
  nbPageAwaitOrder: () =>
    Asyncify.handleAsync(async () => {
      const order = await Module.page.awaitOrder();
      // Once main has been suspended, Emscripten no longer ends the program when it returns.
      Module.page.ending ??= Asyncify.whenDone().then(_exit);
      return order;
    }),
  nbPageShow: (frame, records, recordCount) => Module.page.show(HEAPU32.buffer, frame, records, recordCount),
});
