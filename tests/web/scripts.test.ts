import { expect, test } from "vitest";
import { ScriptError } from "../../web/index.js";
import { nearScript } from "../../web/playground/walk/listing.js";
import { FLOOR, galleryText, load, run } from "./helpers.js";

const scripted = (script, more) =>
  load({ world: { gravity: [0, 0, 0] }, bodies: [{ name: "a", mass: 2 }], script, ...more }, { scripts: true });

test("a script runs only when the caller opts in", async () => {
  const scene = { bodies: [{ name: "a" }], script: "globalThis.scriptRan = true;" };
  run(await load(scene), 1);
  expect(globalThis.scriptRan).toBeUndefined();
  await load(scene, { scripts: true });
  expect(globalThis.scriptRan).toBe(true);
});

test("the start, step and key hooks see parameters and keys", async () => {
  const script = [
    "function start() { state.presses = 0; }",
    "function key({ down }) { if (down) state.presses++; }",
    'function step() { if (keys.has("KeyA")) sim.body("a").addForce([params.push * state.presses, 0, 0]); }',
  ];
  const sim = run(await scripted(script, { parameters: [{ name: "push", value: 6 }] }), 10);
  for (const down of [true, true, false, true]) sim.key("KeyA", down);
  expect(run(sim, 60).body("a").velocity.x).toBeCloseTo((2 * 6) / 2, 4);
});

test("a checkpoint holds the script's state, its chance and what it spawned", async () => {
  const script = `function step() {
    state.count = (state.count ?? 0) + 1;
    if (state.count % 7 !== 0) return;
    const name = "b" + state.count;
    sim.add({ bodies: [{ name, position: [random(), 2, Math.random()] }], geoms: [{ type: "sphere", radius: 0.3, body: name }] });
    if (state.count > 30) sim.remove("b" + (state.count - 28));
  }`;
  const sim = run(await scripted(script, { world: {}, children: [FLOOR] }), 50);
  const checkpoint = sim.save();
  const { hash } = run(sim, 100).world;
  sim.restore(checkpoint);
  expect(sim.bodies.map(({ name }) => name).sort()).toEqual(["a", "b28", "b35", "b42", "b49"]);
  expect(run(sim, 100).world.hash).toBe(hash);
});

test("an addition that is refused adds nothing", async () => {
  const sim = await scripted("");
  expect(() => sim.add({ bodies: [{ name: "b" }], geoms: [{ type: "sphere", radius: 1, body: "c" }] })).toThrow(
    'no body named "c"',
  );
  expect(sim.bodies).toHaveLength(1);
});

test("an error in a script gives its line", async () => {
  const sim = await scripted(["function step() {", "", '  sim.body("missing");', "}"]);
  expect(() => sim.step()).toThrow(ScriptError);
  expect(() => sim.step()).toThrow('Script, line 3: There is no body named "missing"');
  await expect(scripted("function (")).rejects.toThrow(ScriptError);
});

test.each(["once", "recursive", "skip-interiors"])(
  "the callback offered for %s gets the pairs that the built-in pass does",
  async (strategy) => {
    const scene = { ...JSON.parse(galleryText("figure-1")), world: { strategy } };
    scene.bodies = scene.bodies.map((body, i) => ({ ...body, position: [0.1 * i, 0.3, 0] }));
    const pairs = async (more) => {
      const sim = await load({ ...scene, ...more }, { scripts: true });
      const records = [...sim.world.trace(() => sim.step())].filter(({ kind }) => kind === "near");
      return records
        .map(({ a, b }) =>
          [a, b]
            .map((id) => sim.world.byId(id).name)
            .sort()
            .join(),
        )
        .sort();
    };
    expect(await pairs({ script: nearScript(strategy) })).toEqual(await pairs({}));
  },
);
