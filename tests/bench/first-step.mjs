// Prints the milliseconds from importing an engine to the end of its first step.
import { CUBE, DEFAULTS, floorOf } from "./scenes.mjs";

const { start } = await import(`./engines/${process.argv[2]}.mjs`);
const scene = { ...DEFAULTS, statics: [floorOf(10)], bodies: [{ shape: CUBE, position: [0, 0.5, 0], mass: 1 }] };
const before = performance.now();
(await (await start({}))(scene)).step();
console.log(performance.now() - before);
