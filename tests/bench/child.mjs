// A contestant in a Node process of its own.

process.on("message", async ({ name, argument }) => {
  try {
    const contestant = await import("./contestant.mjs");
    process.send({ result: await contestant[name](argument) });
  } catch (error) {
    process.send({ error: String(error?.message ?? error) });
  }
});
process.on("disconnect", () => process.exit());
