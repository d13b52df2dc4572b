import { describe, expect, test } from "vitest";
import { geometryKeys, settingKeys } from "../../web/binding/joint-options.js";
import { JOINT_TYPES, jointTable } from "../../web/binding/joint-types.js";
import { JOINT_SCHEMAS } from "../../web/scene/format.js";
import { DT, distance, G, JOINTS, load, run, xyz } from "./helpers.js";

const suffix = (i) => (i === 0 ? "" : `${i + 1}`);

/** Body a at the origin, joined to the world, with no gravity. */
const jointed = (type, solver, settings = {}, body = {}) =>
  load({
    world: { gravity: [0, 0, 0], solver },
    bodies: [{ name: "a", position: [1, 0, 0], ...body }],
    joints: [{ name: "j", type, bodies: ["a", null], ...JOINTS[type], ...settings }],
  });

test("the scene format and the binding give each joint the same keys", () => {
  expect(Object.keys(JOINTS)).toEqual(JOINT_TYPES);
  for (const type of JOINT_TYPES) {
    const keys = ["type", "name", "bodies", ...geometryKeys(type), ...settingKeys(type)];
    expect(Object.keys(JOINT_SCHEMAS[type].entries).sort(), type).toEqual(keys.sort());
  }
});

describe.each(["quick", "exact"])("under the %s solver", (solver) => {
  const freedoms = (count) =>
    ["hinge", "slider", "universal", "hinge2", "piston", "pr", "pu"].flatMap((type) =>
      Array.from({ length: jointTable(type)[count] }, (_, i) => [type, i]),
    );

  test.each(freedoms("motors"))("a motor drives a %s's freedom %i at its velocity", async (type, i) => {
    const sim = run(await jointed(type, solver, { [`motor${suffix(i)}`]: { velocity: 0.5, maxForce: 1000 } }), 60);
    const { value, rate } = sim.joint("j").freedoms[i];
    expect(rate).toBeCloseTo(0.5, 2);
    expect(value).toBeCloseTo(0.5, 1);
  });

  test.each(freedoms("limits"))("a limit stops a %s's freedom %i", async (type, i) => {
    const settings = {
      [`motor${suffix(i)}`]: { velocity: -1, maxForce: 2 },
      [`limit${suffix(i)}`]: { min: -0.3, max: 0.1 },
    };
    expect(run(await jointed(type, solver, settings), 120).joint("j").freedoms[i].value).toBeCloseTo(-0.3, 2);
  });

  test.each([
    ["lmotor", "velocity", [0.1, 0.2, 0.3]],
    ["amotor", "angularVelocity", [0.1, 0.2, 0.3]],
  ])("an %s sets a body's %s along its axes", async (type, key, speeds) => {
    const motors = Object.fromEntries(speeds.map((velocity, i) => [`motor${suffix(i)}`, { velocity, maxForce: 100 }]));
    const sim = run(await jointed(type, solver, { ...motors, frame: "world" }), 10);
    expect(distance(sim.body("a")[key], speeds)).toBeLessThan(1e-3);
  });

  test("a plane2d joint keeps a body in z = 0 and drives it along Y", async () => {
    const sim = run(
      await jointed("plane2d", solver, { motor2: { velocity: 1, maxForce: 100 } }, { velocity: [0, 0, 3] }),
      60,
    );
    expect(distance(sim.body("a").velocity, [0, 1, 0]) + Math.abs(sim.body("a").position.z)).toBeLessThan(0.01);
  });

  test.each([
    ["ball", { anchor: [0, 2, 0] }],
    ["fixed", {}],
    ["dball", { anchor: [0, 0, 0], anchor2: [0, 2, 0] }],
    ["dhinge", { anchor: [0, 0, 0], anchor2: [0, 2, 0], axis: [0, 0, 1] }],
  ])("a %s joint carries m·g", async (type, geometry) => {
    const { world } = await load({ world: { solver } });
    const body = world.createBody({ mass: 3 });
    const joint = world.createJoint({ type, bodies: [body, null], ...geometry, feedback: true });
    for (let i = 0; i < 60; i++) world.step(DT);
    expect(distance(joint.feedback.force1, [0, 3 * G, 0])).toBeLessThan(0.05);
    expect(distance(body.position)).toBeLessThan(0.005);
  });

  test("a gear of twice the radius turns its partner twice as fast, the other way", async () => {
    const hinge = (name, x, more) => ({
      type: "hinge",
      bodies: [name, null],
      anchor: [x, 0, 0],
      axis: [0, 0, 1],
      ...more,
    });
    const sim = await load({
      world: { solver },
      bodies: [{ name: "a" }, { name: "b", position: [2, 0, 0] }],
      joints: [
        hinge("a", 0, { motor: { velocity: 2, maxForce: 100 } }),
        hinge("b", 2),
        { type: "transmission", bodies: ["a", "b"], ...JOINTS.transmission },
      ],
    });
    expect(run(sim, 60).body("b").angularVelocity.z).toBeCloseTo(-2 * 2, 2);
  });
});

test("a push on a slider gives F·dt/m, and settings can be changed and removed", async () => {
  const sim = await jointed("slider", "quick", {}, { mass: 2 });
  const joint = sim.joint("j");
  joint.push(12);
  expect(run(sim, 1).body("a").velocity.x).toBeCloseTo(0.1, 5);
  joint.set({ limit: { max: 0.05 } });
  expect(run(sim, 60).joint("j").position).toBeCloseTo(0.05, 3);
  joint.set({ limit: null, motor: { velocity: 1, maxForce: 1e4 } });
  expect(run(sim, 60).joint("j").position).toBeCloseTo(1.05, 2);
  expect(xyz(joint.axes[0])).toEqual([1, 0, 0]);
  expect(() => joint.set({ motor2: null })).toThrow('A slider joint has no option "motor2"');
  expect(() => joint.angle).toThrow("no angle");
});

test("jointed bodies collide only if the joint says so", async () => {
  const gap = async (collide) => {
    const sim = await load({
      world: { gravity: [0, 0, 0] },
      bodies: [{ name: "a" }, { name: "b", position: [0.5, 0, 0] }],
      children: ["a", "b"].map((body) => ({ type: "sphere", radius: 0.5, body })),
      joints: [{ type: "null", bodies: ["a", "b"], collide }],
    });
    return distance(run(sim, 120).body("a").position, sim.body("b").position);
  };
  expect(await gap(false)).toBe(0.5);
  expect(await gap(true)).toBeGreaterThan(0.99);
});

test("any joint of a scene tells its load, which a restore takes back and a disabled joint does not have", async () => {
  const sim = await load({
    bodies: [{ name: "a", mass: 3 }],
    joints: [{ name: "j", type: "hinge", bodies: ["a", null], anchor: [0, 1, 0], axis: [0, 0, 1] }],
  });
  const force = () => sim.joint("j").feedback.force1;
  expect(xyz(force())).toEqual([0, 0, 0]);
  expect(run(sim, 120).body("a").asleep).toBe(true);
  expect(distance(force(), [0, 3 * G, 0])).toBeLessThan(0.05);
  const checkpoint = sim.save();
  sim.joint("j").set({ enabled: false });
  expect(xyz(force())).toEqual([0, 0, 0]);
  sim.restore(checkpoint);
  expect(distance(force(), [0, 3 * G, 0])).toBeLessThan(0.05);
});

test("a motor falls short of its velocity by cfm times its force", async () => {
  const motor = { velocity: 0, maxForce: 100, cfm: 0.1 };
  const sim = await load({
    world: { solver: "exact" },
    bodies: [{ name: "a" }],
    joints: [{ type: "slider", bodies: ["a", null], axis: [0, 1, 0], motor }],
  });
  expect(run(sim, 120).body("a").velocity.y).toBeCloseTo(-0.1 * G, 3);
});
