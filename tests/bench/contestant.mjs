// One engine's side of the benchmark. It runs alone in a Node process or a page, and does what it is called to.
import { ROWS } from "./accuracy.mjs";
import { buildScene } from "./scenes.mjs";

let create;
let scene;
let world;
let memory;

/** The engines do not all give out their wasm memory, so it is caught as they instantiate. */
function watchInstances() {
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (source, imports) => {
      const result = await original(source, imports);
      const candidates = [...Object.values((result.instance ?? result).exports), imports?.env?.memory];
      memory = candidates.find((value) => value instanceof WebAssembly.Memory) ?? memory;
      return result;
    };
  }
}

function run(steps) {
  for (let i = 0; i < steps; i++) world.step();
}

export async function start({ engine, ...options }) {
  watchInstances();
  create = await (await import(`./engines/${engine}.mjs`)).start(options);
}

/** Builds a scene afresh, and returns how many steps are to be timed. */
export async function load(choice) {
  world?.dispose();
  scene = buildScene(choice);
  world = await create(scene);
  run(scene.stepsBefore);
  return scene.steps;
}

/** Milliseconds for each of the next steps. */
export function time(steps) {
  return Array.from({ length: steps }, () => {
    const before = performance.now();
    world.step();
    return performance.now() - before;
  });
}

export function judge() {
  const figures = {
    bytes: world.bytes?.() ?? memory?.buffer.byteLength,
    heap: world.heap?.(),
    bodies: scene.bodies.length,
  };
  run(scene.stepsAfter);
  const states = scene.bodies.map((_, i) => world.read(i));
  const finite = states.every(({ position }) => position.every(Number.isFinite));
  return { ...figures, fault: finite ? scene.fault(states) : "not finite" };
}

export const measure = (row) => ROWS[row](create);
