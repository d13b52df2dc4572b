import fc from "fast-check";
import { expect, test } from "vitest";
import { loadScene, NestboxError, readScene, saveScene } from "../../web/index.js";
import { fuzzOptions } from "./fuzzing.js";
import { CUBE_CORNERS, CUBE_MESH, FLOOR, JOINTS, sceneOf } from "./helpers.js";

const ordinary = fc.integer({ min: -32, max: 32 }).map((n) => n / 8);
const odd = fc.constantFrom(0, 1e-30, 1e9, -1e19, 3e38, 1e300, Infinity, Number.NaN, undefined, null, "1");
const number = fc.oneof({ weight: 30, arbitrary: ordinary }, odd);
const input = fc.record({ i: fc.nat(5), k: fc.nat(20), n: fc.tuple(number, number, number, number) });

const pick = (list, i) => list[i % list.length];
const positive = (n) => (typeof n === "number" ? Math.abs(n) / 2 + 0.1 : n);
const shape = ({ k, n }) =>
  pick(
    [
      { type: "sphere", radius: positive(n[0]) },
      { type: "box", size: n.slice(0, 3).map(positive) },
      { type: "capsule", radius: positive(n[0]), length: positive(n[1]) },
      { type: "cylinder", radius: positive(n[0]), length: positive(n[1]) },
      { type: "ray", length: positive(n[0]) },
      { type: "convex", points: [...CUBE_CORNERS, n.slice(0, 3)] },
      { type: "trimesh", ...CUBE_MESH },
      { type: "heightfield", size: [4, 4], samples: [2, 2], heights: n },
    ],
    k,
  );
const joint = ({ k }) => Object.entries(JOINTS).map(([type, own]) => ({ type, ...own }))[k % 16];
const xyz = ({ n }) => n.slice(0, 3);

/** Each works on whatever it finds in `kept`, which includes what has been destroyed, or made after a restore. */
const WORLD_CALLS = {
  body: ({ world, kept }, a) => kept.bodies.push(world.createBody({ position: xyz(a) })),
  geom: ({ kept, body, space }, a) => kept.geoms.push(space.createGeom({ ...shape(a), body })),
  space: ({ kept, space }, { k }) =>
    kept.spaces.push(space.createSpace({ type: pick(["tree", "simple", "hash", "quadtree", "sap"], k) })),
  joint: ({ world, kept, body }, a) =>
    kept.joints.push(world.createJoint({ ...joint(a), bodies: [body, pick([null, ...kept.bodies], a.k)] })),
  destroy: ({ kept }, { i, k }) => pick(pick(Object.values(kept), k), i).destroy(),
  move: ({ space, geom, kept }, { k }) => space.add(k % 2 ? geom : pick(kept.spaces, k)),
  attach: ({ geom, body }, { k }) => Object.assign(geom, { body: k % 3 ? body : null }),
  offset: ({ geom }, a) => geom.setOffset({ position: xyz(a) }),
  place: ({ body, geom }, a) => Object.assign(a.k % 2 ? body : geom, { position: xyz(a), quaternion: a.n }),
  resize: ({ geom }, a) => Object.assign(geom, { shape: shape(a) }),
  set: ({ body }, a) => body.set({ velocity: xyz(a), mass: positive(a.n[3]), kinematic: a.k === 0 }),
  fit: ({ body }, { n }) => body.fitMass({ density: positive(n[0]) }),
  push: ({ body }, a) => body[pick(["addForce", "addTorque", "addImpulse", "addAngularImpulse"], a.k)](xyz(a)),
  surface: ({ geom }, { n }) => geom.setSurface({ mu: positive(n[0]), bounce: n[1] / 4, soft_cfm: positive(n[2]) }),
  motor: ({ kept }, { i, n }) => pick(kept.joints, i).set({ motor: { velocity: n[0], maxForce: positive(n[1]) } }),
  options: ({ world }, a) => world.set({ gravity: xyz(a), solver: pick(["quick", "exact"], a.k) }),
  ask: ({ world, root, geom, kept }, a) => {
    const other = pick(kept.geoms, a.k);
    root.raycast([0, 5, 0], xyz(a));
    geom.collide(other);
    world.contacts();
    world.explain(root, geom, other);
  },
};

const SCENE_CALLS = {
  add: ({ sim }, a) =>
    sim.add({ bodies: [{ name: `b${a.i}`, position: xyz(a) }], geoms: [{ ...shape(a), body: `b${a.i}` }] }),
  join: ({ sim }, a) => sim.add({ joints: [{ ...joint(a), name: `j${a.i}`, bodies: [`b${a.i}`, null] }] }),
  remove: ({ sim }, { i, k }) => (k % 3 ? sim.remove(`b${i}`) : sim.removeJoint(`j${i}`)),
  advance: ({ sim }, { n }) => sim.advance(positive(n[0]) / 20),
  step: ({ sim }) => sim.step(),
  callback: (state, a) => {
    const { root, world, contacts } = state;
    const near = (first, second) => {
      // Any call at all, from inside the callback.
      attempt(() => pick(Object.values(WORLD_CALLS), a.k)(state, a));
      if (first.isSpace || second.isSpace) first.collide2(second, near);
      else for (const contact of first.collide(second)) contacts.addContact(contact);
    };
    attempt(() => root.collide(near));
    attempt(() => world.step());
    contacts.empty();
  },
  save: ({ sim, saved }) => saved.push(sim.save()),
  restore: ({ sim, saved }, { i }) => sim.restore(pick(saved, i)),
  write: ({ world, root }) => readScene(saveScene(world, root)),
};
const CALLS = { ...WORLD_CALLS, ...SCENE_CALLS };

/** A refusal is a NestboxError. A TypeError, or a trap in wasm, is a fault of ours. */
function attempt(call) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof NestboxError)) throw error;
  }
}

async function play(calls) {
  const sim = await loadScene(sceneOf({ children: [FLOOR] }));
  try {
    const { world, root } = sim;
    const bodies = [0, 1].map((y) => world.createBody({ position: [0, y, 0] }));
    const spaces = [root.createSpace()];
    const geoms = bodies.map((body) => spaces[0].createGeom({ type: "box", size: [1, 1, 1], body }));
    const kept = { bodies, spaces, geoms, joints: [world.createJoint({ type: "fixed", bodies: [bodies[0], null] })] };
    const always = { sim, world, root, kept, contacts: world.createJointGroup(), saved: [sim.save()] };
    sim.on("contactBegin", ({ position }) => expect(Number.isFinite(position.x)).toBe(true));
    for (const [name, a] of calls) {
      const chosen = { body: pick(bodies, a.i), geom: pick(geoms, a.i), space: pick([root, ...spaces], a.i) };
      attempt(() => CALLS[name]({ ...always, ...chosen }, a));
    }
    sim.step();
    expect(world.poses.every(Number.isFinite)).toBe(true);
    return world.hash;
  } finally {
    sim.dispose();
  }
}

test("fuzz: any calls are done or refused, leave every pose finite, and repeat", { timeout: 0 }, async () => {
  const call = fc.tuple(fc.constantFrom(...Object.keys(CALLS)), input);
  const sequences = fc.asyncProperty(fc.array(call, { maxLength: 60, size: "max" }), async (calls) => {
    expect(await play(calls)).toBe(await play(calls));
  });
  await fc.assert(sequences, fuzzOptions(100));
});
