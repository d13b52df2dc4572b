import { describe, expect, test } from "vitest";
import { DT, distance, FLOOR, G, galleryText, load, run, turn } from "./helpers.js";

const onFloor = (body, geom, rest = {}) =>
  load({ bodies: [{ name: "a", ...body }], children: [FLOOR, { body: "a", ...geom }], ...rest });
const UNIT_BOX = { type: "box", size: [1, 1, 1] };

describe.each(["quick", "exact"])("with defaults alone and the %s solver", (solver) => {
  test("a body falls ½gt²", async () => {
    const sim = run(await load({ world: { solver }, bodies: [{ name: "a" }] }), 60);
    expect(Math.abs(sim.body("a").position.y + G / 2)).toBeLessThan(0.5 * G * DT + 1e-3);
    expect(sim.time).toBeCloseTo(1, 12);
  });

  test("a block slides down a slope at g(sin θ − μ cos θ)", async () => {
    const gravity = [G * Math.sin(0.5), -G * Math.cos(0.5), 0];
    const sim = await onFloor(
      { position: [0, 0.1, 0] },
      { type: "box", size: [1, 0.2, 1] },
      { world: { solver, gravity }, surface: { mu: 0.2 } },
    );
    expect(run(sim, 60).body("a").velocity.x).toBeCloseTo(G * (Math.sin(0.5) - 0.2 * Math.cos(0.5)), 1);
  });

  test("a body's position is its origin, and its mass is centred on its geoms", async () => {
    const body = run(
      await onFloor({ position: [0, 0.6, 0] }, { ...UNIT_BOX, position: [2, 0, 0] }, { world: { solver } }),
      180,
    ).body("a");
    expect(distance(body.position, [0, 0.5, 0])).toBeLessThan(0.01);
    expect(distance(body.centerOfMass, [2, 0.5, 0])).toBeLessThan(0.01);
    expect(2 * Math.acos(Math.min(Math.abs(body.quaternion.w), 1))).toBeLessThan(0.01);
  });
});

test.each([0, 30, 45])("a box sliding at %i° stops after v²/2μg, on its heading", async (degrees) => {
  const heading = (degrees * Math.PI) / 180;
  const velocity = [5 * Math.cos(heading), 0, 5 * Math.sin(heading)];
  const sim = await onFloor(
    { position: [0, 0.1, 0], velocity },
    { type: "box", size: [1, 0.2, 1] },
    { surface: { mu: 0.3 } },
  );
  const { x, z } = run(sim, 180).body("a").position;
  expect(Math.abs(Math.hypot(x, z) - 25 / (2 * 0.3 * G))).toBeLessThan(0.09);
  expect(Math.abs(Math.atan2(z, x) - heading)).toBeLessThan((0.5 * Math.PI) / 180);
});

test("a perfect bounce keeps its height for 20 peaks", async () => {
  const sim = await onFloor(
    { position: [0, 2.25, 0] },
    { type: "sphere", radius: 0.25 },
    { surface: { bounce: 1, mu: 0 } },
  );
  const peaks = [];
  for (let rising = false; peaks.length < 20 && sim.steps < 2000; sim.step()) {
    if (rising && sim.body("a").velocity.y <= 0) peaks.push(sim.body("a").position.y);
    rising = sim.body("a").velocity.y > 0;
  }
  expect(peaks).toHaveLength(20);
  for (const peak of peaks) expect(Math.abs(peak - 2.25)).toBeLessThan(0.11);
});

test("sleep does not stop a pendulum that swings by 2°", async () => {
  const angle = (2 * Math.PI) / 180;
  const sim = await load({
    bodies: [{ name: "a", position: [Math.sin(angle), -Math.cos(angle), 0] }],
    children: [{ type: "sphere", radius: 0.1, body: "a" }],
    joints: [{ type: "hinge", bodies: ["a", null], anchor: [0, 0, 0], axis: [0, 0, 1] }],
  });
  run(sim, 1200);
  const reach = Math.max(...Array.from({ length: 130 }, () => run(sim, 1).body("a").position.x));
  expect(Math.abs(reach / Math.sin(angle) - 1)).toBeLessThan(0.1);
});

test.each(["simple", "hash", "quadtree", "tree", "sap"])("one runaway body leaves a %s space working", async (type) => {
  const children = [{ type: "plane" }, ...["a", "b"].map((body) => ({ type: "sphere", radius: 0.5, body }))];
  const sim = await load({
    version: 1,
    bodies: [
      { name: "a", position: [0, 0.5, 0] },
      { name: "b", position: [3, 0.5, 0] },
    ],
    space: { type, children },
  });
  run(sim, 5).body("a").position = [0, 1e12, 0];
  expect(run(sim, 60).body("b").position.y).toBeCloseTo(0.5, 2);
});

test("a body with no geom has the inertia of a sphere of radius 0.5, and one with geoms has theirs", async () => {
  const sim = await load({
    bodies: [
      { name: "bare", mass: 5 },
      { name: "rod", mass: 12 },
    ],
    children: [
      { type: "box", size: [1, 2, 3], body: "rod", quaternion: turn([0, 0, 1], Math.PI / 2) },
      { type: "ray", length: 9, body: "rod" },
    ],
  });
  expect(distance(sim.body("bare").body.inertia.slice(0, 3), [0.5, 0.5, 0.5])).toBeLessThan(1e-5);
  expect(distance(sim.body("rod").body.inertia.slice(0, 3), [1 + 9, 4 + 9, 1 + 4])).toBeLessThan(1e-4);
});

test("two surfaces give the geometric mean of mu", async () => {
  const sim = await onFloor(
    { position: [0, 0.1, 0], velocity: [4, 0, 0] },
    { type: "box", size: [1, 0.2, 1], surface: { mu: 0.1 } },
    { surface: { mu: 0.9 } },
  );
  expect(run(sim, 60).body("a").velocity.x).toBeCloseTo(4 - 0.3 * G, 1);
  expect(sim.surface(sim.geom("floor"), sim.geom("Geom1")).mu).toBeCloseTo(0.3, 9);
});

test("a ray reports its hit and pushes nothing", async () => {
  const sim = run(
    await onFloor({ position: [0, 2, 0] }, { type: "ray", length: 3, quaternion: turn([1, 0, 0], Math.PI / 2) }),
    1,
  );
  expect(sim.world.contacts().map(({ depth }) => depth.toFixed(4))).toEqual(["2.0000"]);
  expect(run(sim, 59).body("a").velocity.y).toBeCloseTo(-G, 3);
});

test("a steady step asks for no memory, and the trace changes no bit", async () => {
  const text = galleryText("space-kinds");
  const [plain, traced] = [await load(text), await load(text)];
  run(plain, 400);
  for (let i = 0; i < 400; i++) traced.world.trace(() => traced.step(), { copy: false });
  expect(traced.world.hash).toBe(plain.world.hash);
  const { allocations } = plain.world.memory;
  expect(run(plain, 100).world.memory.allocations).toBe(allocations);
});

test.each([1 / 30, 1 / 600])("with decay a throw goes v / k, at a timestep of %d s", async (timestep) => {
  const body = { name: "a", velocity: [6, 0, 0], angularVelocity: [0, 2, 0], linearDecay: 1.5, angularDecay: 0.25 };
  const sim = run(await load({ world: { timestep, gravity: [0, 0, 0] }, bodies: [body] }), Math.round(4 / timestep));
  expect(sim.body("a").position.x).toBeCloseTo((6 / 1.5) * (1 - Math.exp(-1.5 * 4)), 2);
  expect(sim.body("a").angularVelocity.y).toBeCloseTo(2 / Math.E, 3);
  expect(() => sim.body("a").body.set({ angularDecay: 1, linearDecay: -1 })).toThrow("linearDecay is -1");
  expect([sim.body("a").body.linearDecay, sim.body("a").body.angularDecay]).toEqual([1.5, 0.25]);
});
