// A contestant in a Node process of its own.
import * as contestant from "./contestant.mjs";

process.on("message", async ({ name, argument }) => {
  try {
    process.send({ result: await contestant[name](argument) });
  } catch (error) {
    process.send({ error: String(error?.message ?? error) });
  }
});
process.on("disconnect", () => process.exit());
