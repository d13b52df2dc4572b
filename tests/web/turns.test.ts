import { describe, expect, test } from "vitest";
import { readScene, saveScene } from "../../web/index.js";
import { withValues } from "../../web/playground/editing/structure.js";
import { distance, load, run, TURNING, turningScene } from "./helpers.js";

const { PI } = Math;
const motor = (velocity) => ({ velocity, maxForce: 50 });

/** The mark at [1, 1, 1] of body a, once that has turned by `angle` about a unit axis of the world. */
function markAfter(axis, angle) {
  const [x, y, z] = axis;
  const across = [y - z, z - x, x - y];
  return axis.map(
    (part, i) => Math.cos(angle) + across[i] * Math.sin(angle) + part * (x + y + z) * (1 - Math.cos(angle)),
  );
}

describe.each(["quick", "exact"])("under the %s solver", (solver) => {
  test.each(TURNING)("a $name stops beyond a turn, on either side, after a save too", async (kind) => {
    for (const [limit, velocity, stop] of [
      [{ min: -1, max: 8 }, 4, 8],
      [{ min: -3 * PI }, -4, -3 * PI],
    ]) {
      const sim = run(await load(turningScene(kind, { limit, motor: motor(velocity) }, solver)), 110);
      const copy = await load(saveScene(sim.world, sim.root));
      for (const each of [sim, copy]) {
        const mark = run(each, 90).body("a").body.toWorld([1, 1, 1]);
        expect(distance(mark, markAfter(kind.about, stop))).toBeLessThan(0.04);
      }
      expect(Math.abs(sim.joint("j").freedoms[kind.freedom].total - stop)).toBeLessThan(0.02);
    }
  });
});

const wheel = (settings) => load(turningScene(TURNING[0], settings));

test("the angle wraps, the total angle does not, and a restore takes both back", async () => {
  const sim = run(await wheel({ motor: { velocity: 10, maxForce: 1e6 } }), 60);
  const checkpoint = sim.save();
  expect(run(sim, 60).joint("j").totalAngle).toBeCloseTo(20, 1);
  sim.restore(checkpoint);
  expect(sim.joint("j").totalAngle).toBeCloseTo(10, 1);
  expect(sim.joint("j").angle).toBeCloseTo(10 - 4 * PI, 1);
});

test("a wheel that is locked at its present angle stays there", async () => {
  const sim = run(await wheel({ motor: motor(10) }), 100);
  const joint = sim.joint("j");
  const { angle, totalAngle } = joint;
  joint.set({ limit: { min: angle, max: angle } });
  expect(totalAngle).toBeGreaterThan(4 * PI);
  expect(run(sim, 60).joint("j").totalAngle).toBeCloseTo(totalAngle, 2);
});

test("an edit of a wound joint keeps its turns", async () => {
  const sim = run(await wheel({ motor: motor(4), limit: { min: 0, max: 10 } }), 200);
  const setMax = (max) => sim.update(readScene(withValues(sim.scene, [["joints", 0, "limit", "max"], max])));
  setMax(12);
  expect(sim.joint("j").totalAngle).toBeCloseTo(10, 2);
  expect(run(sim, 60).joint("j").totalAngle).toBeCloseTo(12, 2);
  setMax(4);
  expect(run(sim, 60).joint("j").totalAngle).toBeCloseTo(4, 2);
});

test("a limit that is refused leaves the old one", async () => {
  const sim = await wheel({ motor: motor(4), limit: { max: 5 } });
  expect(() => sim.joint("j").set({ motor: null, limit: { min: Infinity } })).toThrow("limit.min is Infinity");
  expect(() => sim.joint("j").set({ limit: { min: 7, max: 6 } })).toThrow("limit.max is 6");
  expect(run(sim, 120).joint("j").totalAngle).toBeCloseTo(5, 2);
});
