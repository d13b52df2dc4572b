// Prints the hashes that many short-lived worlds end with, on the number of threads that the argument gives. A world's
// first step is when every thread asks for memory at once, and each size is larger than the last, so the memory grows.
import { enableThreads, loadScene } from "../../dist/index.js";

function lattice(count) {
  const bodies = Array.from({ length: count }, (_, i) => ({
    name: `b${i}`,
    position: [i % 8, (i >> 3) % 8, i >> 6],
  }));
  const children = bodies.map(({ name }) => ({ type: "sphere", radius: 0.51, body: name }));
  return { version: 1, bodies, space: { type: "tree", children } };
}

await enableThreads(Number(process.argv[2]));
const hashes = [];
for (let count = 40; count < 640; count += 2) {
  const sim = await loadScene(lattice(count));
  sim.step();
  sim.step();
  hashes.push(sim.world.hash);
  sim.dispose();
}
console.log(JSON.stringify(hashes));
