import { expect, test } from "vitest";
import { loadEngine } from "../../web/binding/engine.js";
import { loadScene } from "../../web/index.js";
import { FLOOR, galleryText, load, run } from "../web/helpers.js";

const wasmBytes = async () => (await loadEngine()).f32.byteLength;

test("500 loads and disposals leave the wasm memory as the first few did", async () => {
  const texts = ["car", "shapes", "ragdoll"].map(galleryText);
  const cycle = async (count) => {
    for (let i = 0; i < count; i++) {
      const sim = run(await loadScene(texts[i % texts.length], { scripts: true }), 30);
      sim.save();
      sim.dispose();
    }
    return wasmBytes();
  };
  const warm = await cycle(12);
  expect(await cycle(500)).toBe(warm);
});

test("100,000 steps of making and destroying bodies need no more memory than the first 20,000", async () => {
  const script = `function step() {
    if (sim.steps % 5 !== 0) return;
    const name = "b" + sim.steps;
    sim.add({ bodies: [{ name, position: [4 * random(), 3, 4 * random()] }], geoms: [{ type: "box", size: [0.5, 0.5, 0.5], body: name }] });
    if (sim.steps >= 250) sim.remove("b" + (sim.steps - 250));
  }`;
  const sim = run(await load({ children: [FLOOR], script }, { scripts: true }), 20_000);
  const warm = await wasmBytes();
  expect(run(sim, 80_000).bodies).toHaveLength(50);
  expect(await wasmBytes()).toBe(warm);
});
