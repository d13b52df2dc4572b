import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { createWorld, loadScene } from "../../web/index.js";

export const G = 9.81;
/** How many times more cases the property tests try in `npm run test:long`. */
export const EFFORT = process.env.NESTBOX_LONG ? 20 : 1;
export const DT = 1 / 60;
export const FLOOR = { name: "floor", type: "box", size: [40, 1, 40], position: [0, -0.5, 0] };

export async function newWorld(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  return world;
}

export const sceneOf = ({ children = [], ...rest }) => ({
  version: 1,
  space: { name: "root", type: "tree", children },
  ...rest,
});

/** Loads a whole scene, or one given as `{ children, ...rest }`. */
export async function load(parts, options) {
  const sim = await loadScene(typeof parts === "string" || parts.space ? parts : sceneOf(parts), options);
  onTestFinished(() => sim.dispose());
  return sim;
}

export const galleryText = (name) => readFileSync(new URL(`../../scenes/${name}.json`, import.meta.url), "utf8");

export function run(sim, steps) {
  for (let i = 0; i < steps; i++) sim.step();
  return sim;
}

export const xyz = (v) => (Array.isArray(v) ? v : [v.x, v.y, v.z]);
export const distance = (a, b = [0, 0, 0]) => Math.hypot(...xyz(a).map((part, i) => part - xyz(b)[i]));
export const turn = (axis, angle) => [...axis.map((part) => part * Math.sin(angle / 2)), Math.cos(angle / 2)];

/** The callback of ODE's manual, making contacts in `group`. */
export function nearCallback(group, surface) {
  return function near(a, b) {
    if (a.isSpace || b.isSpace) return a.collide2(b, near);
    for (const contact of a.collide(b)) group.addContact(contact, surface);
  };
}

export const CUBE_CORNERS = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].flatMap((y) => [-0.5, 0.5].map((z) => [x, y, z])));
export const CUBE_MESH = {
  vertices: CUBE_CORNERS.flat(),
  indices: [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3],
};

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** One of every kind of joint, for bodies at the origin and at [2, 0, 0]. */
export const JOINTS = {
  ball: { anchor: X },
  hinge: { anchor: X, axis: Z },
  slider: { axis: X },
  universal: { anchor: X, axis: Y, axis2: Z },
  hinge2: { anchor: X, axis: Y, axis2: Z },
  fixed: {},
  piston: { anchor: X, axis: X },
  pr: { anchor: X, axis: X, axis2: Z },
  pu: { anchor: X, axis: Y, axis2: Z, axis3: X },
  amotor: { axis: X, axis2: Y, axis3: Z, frame: "body1" },
  lmotor: { axis: X, axis2: Y, axis3: Z },
  plane2d: {},
  dball: { anchor: [0, 0, 0], anchor2: [2, 0, 0] },
  dhinge: { anchor: [0, 0, 0], anchor2: [2, 0, 0], axis: Z },
  transmission: { anchor: [0, 0, 0], anchor2: [2, 0, 0], axis: Z, ratio: 2 },
  null: {},
};
