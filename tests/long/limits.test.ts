import { expect, test } from "vitest";
import { LIMITS, loadScene, readScene } from "../../web/index.js";
import { CASES } from "../bench/limit-cases.mjs";

test.each(Object.keys(CASES))("a file at the limit on %s loads and steps, and one past it is refused", async (name) => {
  const { limit, refusal, make } = CASES[name];
  expect(() => readScene(make(LIMITS[limit] + 1))).toThrow(refusal);
  const sim = await loadScene(make(LIMITS[limit]));
  sim.step();
  expect(sim.world.poses.every(Number.isFinite)).toBe(true);
  sim.dispose();
});
