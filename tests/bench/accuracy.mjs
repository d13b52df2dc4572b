// The accuracy rows. Each gives one number for an engine's `create`, on its default settings.
import { CUBE, DEFAULTS, floorOf, groundMesh, jointGaps } from "./scenes.mjs";
import { distance, largest, length, mean, rotate, seeded, unrotate } from "./vectors.mjs";

const G = 9.81;
const NO_GRAVITY = [0, 0, 0];
const ball = (radius) => ({ type: "sphere", radius });

/** The states of the watched bodies after each step. */
async function film(create, scene, steps, watched = [0]) {
  const world = await create({ ...DEFAULTS, ...scene });
  const frames = Array.from({ length: steps }, () => {
    world.step();
    return watched.map((body) => world.read(body));
  });
  world.dispose();
  return watched.length === 1 ? frames.flat() : frames;
}

/** The last of `values` before the first that fails, or 0. */
async function lastPassing(values, passes) {
  let best = 0;
  for (const value of values) {
    if (!(await passes(value))) break;
    best = value;
  }
  return best;
}

async function heavyOnLight(create, mass) {
  const bodies = [
    { shape: CUBE, position: [0.01, 1.5, 0], mass },
    { shape: CUBE, position: [0, 0.5, 0], mass: 1 },
  ];
  const states = await film(create, { bodies, statics: [floorOf(20)] }, 600);
  return 1000 * largest(states.map((state) => distance(state.position, bodies[0].position)));
}

function onSlope(create, degrees, steps) {
  const half = (degrees * Math.PI) / 360;
  const quaternion = [0, 0, Math.sin(half), Math.cos(half)];
  const bodies = [{ shape: CUBE, position: rotate(quaternion, [0, 0.5, 0]), quaternion, mass: 1 }];
  return film(
    create,
    { bodies, statics: [{ ...floorOf(60), position: rotate(quaternion, [0, -0.5, 0]), quaternion }] },
    steps,
  );
}

async function bounceError(create, bounce, drop) {
  const bodies = [{ shape: ball(0.25), position: [0, 0.25 + drop, 0], mass: 1 }];
  const states = await film(create, { bodies, statics: [floorOf(20)], bounce }, 180);
  const rise = states.findIndex((state) => state.velocity[1] > 0);
  const fall = states.findIndex((state, i) => i > rise && state.velocity[1] <= 0);
  const peak = largest(states.slice(rise, fall + 1).map((state) => state.position[1])) - 0.25;
  return Math.abs(peak / (bounce * bounce * drop) - 1);
}

export const ROWS = {
  "Tallest tower that stands 30 s, boxes (60 at most)": (create) =>
    lastPassing([2, 4, 8, 12, 16, 20, 25, 30, 35, 40, 50, 60], async (height) => {
      const random = seeded(height);
      const bodies = Array.from({ length: height }, (_, i) => ({
        shape: CUBE,
        position: [random.between(-0.01, 0.01), i + 0.5, random.between(-0.01, 0.01)],
        mass: 1,
      }));
      const states = await film(create, { bodies, statics: [floorOf(200)] }, 1800, [height - 1]);
      return distance(states.at(-1).position, bodies.at(-1).position) < 0.5;
    }),
  "Heavy box on a light one, 100:1, strays, mm": (create) => heavyOnLight(create, 100),
  "The same, 1,000:1, mm": (create) => heavyOnLight(create, 1000),

  async "30-link chain with a 100:1 end, peak stretch, %"(create) {
    const shape = ball(0.2);
    const bodies = Array.from({ length: 30 }, (_, i) => ({
      shape,
      position: [(i + 0.5) / 2, 0, 0],
      mass: i < 29 ? 1 : 100,
    }));
    const joints = bodies.map((_, i) => ({ first: i, second: i > 0 ? i - 1 : null, anchor: [i / 2, 0, 0] }));
    const frames = await film(create, { bodies, joints }, 600, [...bodies.keys()]);
    return (100 * largest(frames.map((states) => mean(jointGaps(bodies, joints, states))))) / 0.5;
  },

  async "Bounce height against e²h, mean error, %"(create) {
    const errors = [];
    for (const bounce of [0.5, 0.7, 0.9]) {
      for (const drop of [1, 1.7, 2.3, 4]) errors.push(await bounceError(create, bounce, drop));
    }
    return 100 * mean(errors);
  },

  async "Creep at 28° with mu 0.6, in 10 s, mm"(create) {
    const states = await onSlope(create, 28, 660);
    return 1000 * distance(states[59].position, states[659].position);
  },

  async "Acceleration on a 40° slope, error, %"(create) {
    const states = await onSlope(create, 40, 120);
    const angle = (40 * Math.PI) / 180;
    const gain = length(states[119].velocity) - length(states[59].velocity);
    return 100 * Math.abs(gain / (G * (Math.sin(angle) - 0.6 * Math.cos(angle))) - 1);
  },

  async "Speed lost over 20 m of flat mesh, %"(create) {
    const lost = [];
    for (const shape of [CUBE, ball(0.5)]) {
      const bodies = [{ shape, position: [-10, 0.5, -1.3], velocity: [4.8, 0, 1.4], mass: 1 }];
      const states = await film(create, { bodies, statics: [groundMesh(30, 1, () => 0)], mu: 0 }, 240);
      lost.push((100 * distance(states.at(-1).velocity, bodies[0].velocity)) / 5);
    }
    return largest(lost);
  },

  // A ball that a speed limit has slowed does not count as stopped.
  "Fastest 5 cm ball that a 2 cm wall stops, m/s (2,000 at most)": (create) =>
    lastPassing([1, 2, 3, 5, 10, 20, 50, 100, 200, 300, 400, 500, 1000, 2000], async (speed) => {
      const statics = [{ shape: { type: "box", size: [0.02, 4, 4] }, position: [0, 0, 0] }];
      const shape = ball(0.025);
      const bodies = [2.1, 2.45, 2.8].map((steps, i) => ({
        shape,
        position: [-0.04 - (steps * speed) / 60, i - 1, 0],
        velocity: [speed, 0, 0],
        mass: 0.1,
      }));
      const frames = await film(create, { bodies, statics, gravity: NO_GRAVITY }, 30, [0, 1, 2]);
      return frames[0][0].velocity[0] > 0.99 * speed && frames.at(-1).every((state) => state.position[0] < 0);
    }),

  async "Newton's cradle, worst velocity error, %"(create) {
    const shape = ball(0.5);
    const bodies = [-0.77, 1, 2, 3, 4].map((x, i) => ({
      shape,
      position: [x, 0, 0],
      velocity: [i ? 0 : 2, 0, 0],
      mass: 1,
    }));
    const frames = await film(create, { bodies, gravity: NO_GRAVITY, mu: 0, bounce: 1 }, 60, [...bodies.keys()]);
    return (100 * largest(frames.at(-1).map((state, i) => distance(state.velocity, [i === 4 ? 2 : 0, 0, 0])))) / 2;
  },

  async "Drift of angular momentum in 10 s of free spin, %"(create) {
    const size = [0.2, 1, 2];
    const moments = size.map((side) => length(size) ** 2 - side * side);
    const momentum = ({ quaternion, spin }) =>
      rotate(
        quaternion,
        unrotate(quaternion, spin).map((value, i) => value * moments[i]),
      );
    const body = {
      shape: { type: "box", size },
      position: [0, 0, 0],
      quaternion: [0, 0, 0, 1],
      spin: [1, 3, 1],
      mass: 1,
    };
    const states = await film(create, { bodies: [body], gravity: NO_GRAVITY }, 600);
    return (100 * largest(states.map((state) => distance(momentum(state), momentum(body))))) / length(momentum(body));
  },
};
