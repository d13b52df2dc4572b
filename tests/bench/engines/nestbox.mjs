import { toArray } from "../vectors.mjs";

const geomOf = ({ inner: _, ...shape }) => shape;

function toSceneFile({ gravity, sleep, mu, bounce, bodies, statics, joints }) {
  const nameOf = (body) => (body === null ? null : `b${body}`);
  return {
    version: 1,
    world: { gravity, sleep },
    surface: { mu, bounce },
    bodies: bodies.map(({ shape: _, spin, ...body }, i) => ({ ...body, name: nameOf(i), angularVelocity: spin })),
    space: {
      type: "tree",
      children: [
        ...statics.map(({ shape, ...pose }) => ({ ...geomOf(shape), ...pose })),
        ...bodies.map(({ shape }, i) => ({ ...geomOf(shape), body: nameOf(i) })),
      ],
    },
    joints: joints.map(({ first, second, anchor }) => ({
      type: "ball",
      bodies: [nameOf(first), nameOf(second)],
      anchor,
    })),
  };
}

/** The ways to take a step. */
const STEPPERS = {
  pass: (sim) => () => sim.step(),
  trace: (sim) => () => sim.world.trace(() => sim.step(), { copy: false }),
  callback(sim, { mu, bounce }) {
    const contacts = sim.world.createJointGroup();
    const surface = { mu, bounce };
    const near = (a, b) => {
      for (const contact of a.collide(b, 4)) contacts.addContact(contact, surface);
    };
    return () => {
      sim.root.collide(near);
      sim.world.step();
      contacts.empty();
    };
  },
};

export async function start({ variant = "pass", threads }) {
  const { enableThreads, loadScene } = await import("../../../dist/index.js");
  if (threads) await enableThreads(threads);
  return async (scene) => {
    const sim = await loadScene(toSceneFile(scene));
    return {
      step: STEPPERS[variant](sim, scene),
      read(i) {
        const body = sim.body(`b${i}`);
        return {
          position: toArray(body.position),
          quaternion: toArray(body.quaternion),
          velocity: toArray(body.velocity),
          spin: toArray(body.angularVelocity),
          asleep: body.asleep,
        };
      },
      heap: () => sim.world.memory,

      dispose: () => sim.dispose(),
    };
  };
}
