import { describe, expect, test } from "vitest";
import { readScene } from "../../web/index.js";
import { withValues } from "../../web/playground/editing/structure.js";
import { DT, distance, G, JOINTS, load, newWorld, run, turn, xyz } from "./helpers.js";

const CORE = { name: "core", type: "box", size: [0.4, 0.4, 0.4], body: "a" };
const LUMP = { name: "lump", type: "sphere", radius: 0.3, position: [-1, 0.8, 0.6], body: "a" };
const edit = (sim, path, value) => sim.update(readScene(withValues(sim.scene, [path, value])));

/** Every way to move the centre of mass of body a. */
const SHIFTS = {
  add: (sim) => sim.add({ geoms: [{ ...LUMP, name: "more", position: [0.5, -1, 1] }] }),
  removeGeom: (sim) => sim.removeGeom("lump"),
  "an edit of a shape": (sim) => edit(sim, ["space", "children", 1, "radius"], 0.1),
  "an edit of centerOfMass": (sim) => edit(sim, ["bodies", 0, "centerOfMass"], [0.5, 0.3, -0.4]),
  fitMass: (sim) => {
    sim.geom("lump").shape = { type: "sphere", radius: 0.1 };
    sim.body("a").body.fitMass();
  },
};

const ENDS = [
  ["a", null],
  [null, "a"],
  ["a", "b"],
  ["b", "a"],
];

const jointed = (type, bodies, motion = {}) =>
  load({
    world: { gravity: [0, 0, 0], sleep: false },
    bodies: [
      { name: "a", quaternion: turn([0.6, 0, 0.8], 0.7), ...motion },
      { name: "b", position: [2, 0, 0] },
    ],
    children: [CORE, LUMP],
    joints: [{ name: "j", type, bodies, ...JOINTS[type] }],
  });

/** All that a shift must leave alone, as one list of numbers. */
function observe(sim) {
  const { anchors, axes, freedoms } = sim.joint("j");
  const { position, body } = sim.body("a");
  const vectors = [position, sim.geom("core").position, sim.body("b").position, body.velocityAt(position)];
  return [...vectors, body.angularVelocity, ...anchors, ...axes]
    .flatMap(xyz)
    .concat(freedoms.map(({ total }) => total));
}

const expectSame = (after, before, tolerance, label) =>
  expect(Math.max(...after.map((value, i) => Math.abs(value - before[i]))), label).toBeLessThan(tolerance);

describe.each(Object.keys(JOINTS))("when the centre of mass shifts, a %s joint", (type) => {
  test("at rest stays where it is", async () => {
    for (const bodies of ENDS) {
      for (const [way, shift] of Object.entries(SHIFTS)) {
        const sim = run(await jointed(type, bodies), 40);
        const [before, center] = [observe(sim), sim.body("a").centerOfMass];
        shift(sim);
        expect(distance(sim.body("a").centerOfMass, center)).toBeGreaterThan(0.2);
        expectSame(observe(run(sim, 30)), before, 2e-3, `${bodies}, ${way}`);
      }
    }
  });

  test("in motion keeps its anchors, its angles and the velocity of each point", async () => {
    for (const bodies of ENDS) {
      for (const [way, shift] of Object.entries(SHIFTS)) {
        const sim = run(await jointed(type, bodies, { velocity: [1, 2, 0.5], angularVelocity: [2, -1, 3] }), 25);
        const before = observe(sim);
        shift(sim);
        expectSame(observe(sim), before, 2e-5, `${bodies}, ${way}`);
      }
    }
  });
});

test("a limit stays where it was, and the new weight swings the body to it", async () => {
  const hinge = {
    type: "hinge",
    bodies: ["a", null],
    anchor: [0, 0, 0],
    axis: [0, 0, 1],
    limit: { min: -1, max: 0.5 },
  };
  const sim = run(await load({ bodies: [{ name: "a" }], children: [CORE], joints: [hinge] }), 60);
  sim.add({ geoms: [{ ...LUMP, position: [-2, 0, 0] }] });
  run(sim, 120);
  expect(distance(sim.geom("lump").position, [-2 * Math.cos(0.5), -2 * Math.sin(0.5), 0])).toBeLessThan(0.01);
  expect(distance(sim.body("a").position)).toBeLessThan(0.005);
});

test("the velocity that a scene or an addition gives is that of the centre of mass", async () => {
  const body = { name: "a", velocity: [1, 0, 0], angularVelocity: [0, 3, 0] };
  const [loaded, added] = [await load({ bodies: [body], children: [LUMP] }), await load({})];
  added.add({ bodies: [body], geoms: [LUMP] });
  for (const sim of [loaded, added]) expect(xyz(sim.body("a").velocity)).toEqual([1, 0, 0]);
});

test("a geom that was made outside the scene stays put too", async () => {
  const sim = await load({ bodies: [{ name: "a" }], children: [CORE, LUMP] });
  const guest = sim.root.createGeom({ type: "sphere", radius: 0.2, body: sim.body("a").body, position: [0, 2, 0] });
  const { position } = guest;
  sim.removeGeom("lump");
  expect(distance(guest.position, position)).toBeLessThan(1e-6);
});

test("fitMass after the joint gives the pendulum of its geom, and a force keeps its line", async () => {
  const world = await newWorld();
  const body = world.createBody();
  const joint = world.createJoint({ type: "hinge", bodies: [body, null], anchor: [0, 0, 0], axis: [0, 0, 1] });
  world.createGeom({ type: "sphere", radius: 0.1, body, position: [0, -2, 0] });
  body.addForce([3, 0, 0]);
  body.fitMass({ mass: 4 });
  expect(distance(body.torque, [0, 0, -2 * 3])).toBeLessThan(1e-5);
  for (let i = 0; i < 60; i++) world.step(DT);
  expect(distance(body.position, [0, -2, 0])).toBeLessThan(2e-3);
  expect(joint.feedback.force1.y).toBeCloseTo(4 * G, 1);
});
