import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { loadEngine } from "../../web/binding/engine.js";
import { loadScene } from "../../web/index.js";
import { FLOOR, galleryText, load, run } from "../web/helpers.js";

const wasmBytes = async () => (await loadEngine()).f32.byteLength;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
function jsBytes() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test("500 loads and disposals leave the wasm and JS memory as the first few did", async () => {
  const texts = ["car", "shapes", "ragdoll"].map(galleryText);
  const cycle = async (count) => {
    for (let i = 0; i < count; i++) {
      const sim = run(await loadScene(texts[i % texts.length], { scripts: true }), 30);
      sim.save();
      sim.dispose();
    }
    return wasmBytes();
  };
  const warm = await cycle(150);
  const before = jsBytes();
  expect(await cycle(500)).toBe(warm);
  // One simulation that was kept would be some 50 kB.
  expect((jsBytes() - before) / 500).toBeLessThan(2000);
});

test("100,000 steps of making and destroying bodies need no more memory than the first 20,000", async () => {
  const script = `function step() {
    if (sim.steps % 5 !== 0) return;
    const name = "b" + sim.steps;
    sim.add({ bodies: [{ name, position: [4 * random(), 3, 4 * random()] }], geoms: [{ type: "box", size: [0.5, 0.5, 0.5], body: name }] });
    if (sim.steps >= 250) sim.remove("b" + (sim.steps - 250));
  }`;
  const sim = await load({ children: [FLOOR], script }, { scripts: true });
  let touching = 0;
  sim.on("contactBegin", () => touching++);
  sim.on("contactEnd", () => touching--);
  run(sim, 20_000);
  const [warm, before] = [await wasmBytes(), jsBytes()];
  expect(run(sim, 80_000).bodies).toHaveLength(50);
  expect(await wasmBytes()).toBe(warm);
  // 16,000 bodies have come and gone, so this is less than the name of each.
  expect((jsBytes() - before) / 16_000).toBeLessThan(20);
  expect(touching).toBeGreaterThan(10);
  expect(touching).toBeLessThan(300);
});
