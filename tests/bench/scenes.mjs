// The speed scenes. One description feeds every engine:
//   shapes: box {size}, sphere {radius}, capsule {radius, length} along Z, convex {points}, trimesh {vertices, indices}
//   bodies: {shape, position, quaternion?, velocity?, spin?, mass}; statics: {shape, position, quaternion?}
//   joints: ball joints {first, second (null: the world), anchor}, between bodies that start unturned
// `fault(states)` says what is physically wrong with the final states, or nothing.
import { add, distance, largest, length, mean, rotate, scale, seeded, sub } from "./vectors.mjs";

export const DEFAULTS = { gravity: [0, -9.81, 0], mu: 0.6, bounce: 0, sleep: false, statics: [], joints: [] };
export const CUBE = { type: "box", size: [1, 1, 1] };
export const floorOf = (side) => ({ shape: { type: "box", size: [side, 1, side] }, position: [0, -0.5, 0] });

/** `inner` is the radius of a sphere at the centre that lies inside the shape. */
const PRIMITIVES = [
  { type: "box", size: [0.8, 0.7, 0.9], inner: 0.35 },
  { type: "sphere", radius: 0.45, inner: 0.45 },
  { type: "capsule", radius: 0.3, length: 0.6, inner: 0.3 },
];

function binOf(side) {
  const reach = side / 2 + 0.5;
  const wall = (x, z) => ({
    shape: { type: "box", size: x ? [1, 30, side + 2] : [side + 2, 30, 1] },
    position: [x * reach, 15, z * reach],
  });
  return [floorOf(side + 2), wall(1, 0), wall(-1, 0), wall(0, 1), wall(0, -1)];
}

/** Turned at random, on a jittered grid of `side` × `side` columns. */
function lattice({ count, side, spacing, jitter, shapes, random }) {
  return Array.from({ length: count }, (_, i) => {
    const cell = [
      (i % side) - (side - 1) / 2,
      Math.floor(i / side ** 2),
      (Math.floor(i / side) % side) - (side - 1) / 2,
    ];
    return {
      shape: shapes[Math.floor(random.between(0, shapes.length))],
      position: add(add(scale(cell, spacing), random.vector(jitter)), [0, 1, 0]),
      quaternion: random.rotation(),
      mass: 1,
    };
  });
}

function deepestOverlap(bodies, states) {
  const order = states.map((_, i) => i).sort((a, b) => states[a].position[0] - states[b].position[0]);
  let deepest = 0;
  for (const [at, a] of order.entries()) {
    for (let next = at + 1; next < order.length; next++) {
      const b = order[next];
      if (states[b].position[0] - states[a].position[0] > 1) break;
      const apart = distance(states[a].position, states[b].position);
      deepest = Math.max(deepest, bodies[a].shape.inner + bodies[b].shape.inner - apart);
    }
  }
  return deepest;
}

function landingFault(bodies, states, { side, ground = () => 0, top }) {
  const heights = states.map(({ position: [x, y, z] }) => y - ground(x, z));
  if (states.some(({ position: [x, , z] }, i) => !(heights[i] > 0.1 && Math.max(x * x, z * z) < (side / 2) ** 2))) {
    return "leaked";
  }
  if (largest(heights) > top) return "not landed";
  return deepestOverlap(bodies, states) > 0.1 ? "overlaps" : undefined;
}

function heap({ count, layers, shapes, random }) {
  const side = Math.round(Math.sqrt(count / layers));
  const bodies = lattice({ count, side, spacing: 1.5, jitter: 0.04, shapes, random });
  const bin = { side: 1.5 * side, top: 0.75 * layers };
  return { bodies, statics: binOf(bin.side), steps: 240, fault: (states) => landingFault(bodies, states, bin) };
}

/** Each point has its opposite, so the centre of mass is the origin in every engine. */
function hullOf(random) {
  const radii = [0.65, 0.5, 0.58];
  const directions = [0, 1, 2].map((axis) => [0, 1, 2].map((i) => Number(i === axis)));
  while (directions.length < 8) directions.push(random.direction());
  const points = directions.map((direction) => direction.map((value, i) => value * radii[i]));
  return { type: "convex", points: [...points, ...points.map((point) => scale(point, -1))], inner: 0.32 };
}

/** A square of `cells` × `cells`, two triangles each. */
export function groundMesh(cells, cellSize, height) {
  const vertices = [];
  const indices = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const [x, z] = [(column - cells / 2) * cellSize, (row - cells / 2) * cellSize];
      const corner = row * (cells + 1) + column;
      vertices.push(x, height(x, z), z);
      if (row < cells && column < cells) {
        indices.push(corner, corner + cells + 1, corner + 1, corner + 1, corner + cells + 1, corner + cells + 2);
      }
    }
  }
  return { shape: { type: "trimesh", vertices, indices }, position: [0, 0, 0] };
}

const BUILDERS = {
  pyramid({ size }) {
    const rows = Math.round(40 * Math.sqrt(size));
    const bodies = [];
    for (let row = 0; row < rows; row++) {
      for (let i = 0; i < rows - row; i++) {
        bodies.push({ shape: CUBE, position: [i + (row - rows) / 2, row + 0.5, 0], mass: 1 });
      }
    }
    const strays = (states) => states.map((state, i) => distance(state.position, bodies[i].position));
    const fault = (states) => (largest(strays(states)) < 0.5 ? undefined : "fell");
    return { bodies, statics: [floorOf(4 * rows)], steps: 300, stepsAfter: 300, fault };
  },

  pile: ({ size, random }) => heap({ count: 2000 * size, layers: 10, shapes: PRIMITIVES, random }),

  hulls({ size, random }) {
    return heap({ count: 500 * size, layers: 5, shapes: Array.from({ length: 8 }, () => hullOf(random)), random });
  },

  terrain({ size, random }) {
    const cells = Math.round(100 * Math.sqrt(size));
    const ground = (x, z) => Math.sin(0.35 * x) * Math.cos(0.3 * z) + (8 * (x * x + z * z)) / cells ** 2;
    const side = Math.ceil(Math.sqrt(1000 * size));
    const bodies = lattice({ count: 1000 * size, side, spacing: 2.2, jitter: 0.3, shapes: PRIMITIVES, random });
    for (const { position } of bodies) position[1] += 1 + ground(position[0], position[2]);
    const fault = (states) => landingFault(bodies, states, { side: cells, ground, top: 3 });
    return { bodies, statics: [groundMesh(cells, 1, ground)], steps: 300, fault };
  },

  net({ size, random }) {
    const side = Math.round(30 * Math.sqrt(size));
    const shape = { type: "sphere", radius: 0.3 };
    const bodies = [];
    const joints = [];
    for (let i = 0; i < side * side; i++) {
      const [column, row] = [i % side, Math.floor(i / side)];
      const position = [column, -row, 0];
      bodies.push({ shape, position, velocity: [0, 0, 2 * Math.sin(column / 3) + random.between(-0.5, 0.5)], mass: 1 });
      if (column > 0) joints.push({ first: i, second: i - 1, anchor: add(position, [-0.5, 0, 0]) });
      if (row > 0 || column % 2 === 0) {
        joints.push({ first: i, second: row > 0 ? i - side : null, anchor: add(position, [0, 0.5, 0]) });
      }
    }
    const fault = (states) => {
      const gaps = jointGaps(bodies, joints, states);
      return largest(gaps) < 0.25 && mean(gaps) < 0.025 ? undefined : "stretched";
    };
    return { bodies, joints, steps: 300, fault };
  },

  sparse({ size, random }) {
    const count = 10000 * size;
    const side = Math.round(Math.cbrt(count));
    const bodies = lattice({ count, side, spacing: 5, jitter: 1.7, shapes: PRIMITIVES, random });
    for (const body of bodies) Object.assign(body, { velocity: random.vector(3), spin: random.vector(1) });
    const fault = (states) => {
      const changes = states.map((state, i) => sub(state.velocity, bodies[i].velocity));
      const straight = states.filter(
        (state, i) => distance(state.position, add(bodies[i].position, scale(bodies[i].velocity, 2))) < 0.01,
      );
      if (straight.length < 0.8 * count) return "not straight";
      if (changes.filter((change) => length(change) > 0.1).length < 0.02 * count) return "no collisions";
      return length(changes.reduce(add)) < 1e-3 * count ? undefined : "momentum lost";
    };
    return { bodies, gravity: [0, 0, 0], steps: 120, fault };
  },

  /** Pairs of stacked boxes that fall asleep first, and balls that roll down the aisles between them. */
  sleep({ size }) {
    const [count, aisles] = [10000 * size, Math.round(100 * size)];
    const shape = { type: "sphere", radius: 0.4 };
    const bodies = Array.from({ length: count }, (_, i) => {
      const [aisle, place] = [i % aisles, Math.floor(i / aisles) - 1];
      const x = 2.5 * (aisle - aisles / 2);
      return place < 0
        ? { shape, position: [x + 1.25, 0.4, -20], velocity: [0, 0, 3], spin: [7.5, 0, 0], mass: 1 }
        : { shape: CUBE, position: [x, 0.5 + (place % 2), 1.5 * Math.floor(place / 2) - 37], mass: 1 };
    });
    const fault = (states) => {
      if (states.filter((state) => state.asleep).length < count - aisles) return "awake";
      const astray = (state, i) =>
        i < aisles ? length(state.velocity) < 1 : !(distance(state.position, bodies[i].position) < 0.1);
      return states.some(astray) ? "astray" : undefined;
    };
    return { bodies, statics: [floorOf(3 * aisles + 100)], sleep: true, stepsBefore: 300, steps: 300, fault };
  },
};

export function jointGaps(bodies, joints, states) {
  const end = (body, anchor) =>
    body === null
      ? anchor
      : add(states[body].position, rotate(states[body].quaternion, sub(anchor, bodies[body].position)));
  return joints.map(({ first, second, anchor }) => distance(end(first, anchor), end(second, anchor)));
}

export const SCENE_NAMES = Object.keys(BUILDERS);

/** `size` scales the number of bodies. */
export function buildScene({ name, size = 1, seed = 1 }) {
  return { ...DEFAULTS, stepsBefore: 0, stepsAfter: 0, ...BUILDERS[name]({ size, random: seeded(seed) }) };
}
