import { expect, test } from "vitest";
import { distance, FLOOR, load, run, SURFACES, turn } from "./helpers.js";

const NEAR = "function near(a, b) { for (const c of a.collide(b)) contacts.addContact(c, sim.surface(a, b)); }";
const BACKWARDS =
  "function near(b, a) { for (const c of a.collide(b)) contacts.addContact(c, { ...sim.surface(b, a) }); }";

const pairOf = (first, second) =>
  load({
    bodies: [{ name: "a" }, { name: "b", position: [0, 0.9, 0], quaternion: turn([0, 1, 0], 0.3) }],
    children: [first, second].map((surface, i) => ({
      name: "ab"[i],
      type: "box",
      size: [1, 1, 1],
      body: "ab"[i],
      surface,
    })),
  });

test("the order of two geoms does not change their surface", async () => {
  for (const first of SURFACES) {
    for (const second of SURFACES) {
      const sim = await pairOf(first, second);
      const [a, b] = [sim.geom("a"), sim.geom("b")];
      expect(sim.surface(a, b)).toEqual(sim.surface(b, a));
    }
  }
});

test("friction is the geometric mean, bounce brings its threshold, and the rest is the larger", async () => {
  const one = { mu: 0.25, bounce: 0.8, bounce_vel: 0.1, rho: 0.3, slip1: 0.02, soft_cfm: 0.01, motionN: 1 };
  const other = { mu: 1, bounce: 0.2, bounce_vel: 3, rho: 0.1, slip1: 0.01, slip2: 0.5, soft_cfm: 0.001, motionN: 2 };
  for (const sim of [await pairOf(one, other), await pairOf(other, one)]) {
    expect(sim.surface(sim.geom("a"), sim.geom("b"))).toEqual({ ...one, mu: 0.5, slip2: 0.5, motionN: 3 });
  }
});

test("a surface that was set on a geom counts, and a space has none", async () => {
  const sim = await pairOf({ mu: 1 }, undefined);
  sim.geom("b").setSurface({ mu: 0.09 });
  expect(sim.surface(sim.geom("a"), sim.geom("b")).mu).toBeCloseTo(0.3, 6);
  expect(() => sim.surface(sim.geom("a"), sim.root)).toThrow("b must be a geom");
});

// The belt is turned a quarter about Y, so its own X is the world's −Z. Its second direction is Y × that, which is −X.
test.each([
  ["static", undefined],
  ["kinematic", { kinematic: true }],
  ["heavy", { mass: 1e7, gravity: false }],
])("a %s belt carries a parcel the same way on the pass and from a callback, in any order", async (_, traits) => {
  const surface = { fdir1: [1, 0, 0], motion1: 1, motion2: 0.5 };
  const belt = { ...FLOOR, quaternion: turn([0, 1, 0], Math.PI / 2), surface, body: traits && "belt" };
  for (const own of [undefined, { mu: 0.9, mu2: 0.5, fdir1: [1, 0, 1] }]) {
    const parcel = { type: "box", size: [1, 0.2, 1], body: "parcel", surface: own };
    for (const script of ["", NEAR, BACKWARDS]) {
      for (const order of [(list) => list, (list) => list.toReversed()]) {
        const bodies = order([
          { name: "parcel", position: [0, 0.1, 0] },
          ...(traits ? [{ name: "belt", ...traits }] : []),
        ]);
        const sim = await load({ bodies, children: order([belt, parcel]), script }, { scripts: true });
        expect(distance(run(sim, 60).body("parcel").velocity, [-0.5, 0, -1]), script).toBeLessThan(0.02);
      }
    }
  }
});

test("two planks that cross slide alike, whichever was made first", async () => {
  const surface = { mu: 0.05, mu2: 1, fdir1: [1, 0, 0] };
  const geoms = [
    { ...FLOOR, surface, body: "under" },
    { type: "box", size: [1, 0.2, 1], body: "over", surface: { ...surface, fdir1: [1, 0, 1] } },
  ];
  const bodies = [
    { name: "under", mass: 1e7, gravity: false },
    { name: "over", position: [0, 0.1, 0], velocity: [3, 0, 0] },
  ];
  for (const order of [(list) => list, (list) => list.toReversed()]) {
    const { x, z } = run(await load({ bodies: order(bodies), children: order(geoms) }), 40).body("over").velocity;
    // Only the motion along the slippery direction is left, which is midway between the two.
    expect(Math.atan2(z, x)).toBeCloseTo(Math.PI / 8, 2);
  }
});

test("fdir1 is refused where there is no geom to give it a frame, and nothing changes", async () => {
  const surface = { mu2: 0.1, fdir1: [1, 0, 0] };
  const cause = /surface\.fdir1.* a geom's own frame.*Give it in the surface of that geom/;
  await expect(load({ surface })).rejects.toThrow(cause);
  const { world } = await load({});
  expect(() => world.set({ maxWork: 0, surface })).toThrow(cause);
  expect(world.maxWork).toBe(300_000);
});
