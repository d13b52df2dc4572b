import { expect, test } from "vitest";
import { LIMITS, loadScene, readScene } from "../../web/index.js";
import { BOMBS, CASES } from "../bench/limit-cases.mjs";
import { sceneOf } from "./helpers.js";

test.each(Object.keys(CASES))("a scene just past the limit on %s is refused, and a small one loads", async (name) => {
  const { limit, refusal, make } = CASES[name];
  expect(() => readScene(make(LIMITS[limit] + 1))).toThrow(refusal);
  (await loadScene(make(Math.round(LIMITS[limit] / 200)))).dispose();
});

test.each(Object.keys(BOMBS))("a file of too much %s is refused", (name) => {
  expect(() => readScene(BOMBS[name].make())).toThrow(BOMBS[name].refusal);
});

test("limits hold for objects too, however they are spelt or shared", () => {
  const mesh = { type: "trimesh", vertices: new Float32Array(9), indices: new Uint32Array(30e6) };
  expect(() => readScene(sceneOf({ children: [mesh] }))).toThrow(/indices: brings the scene past 8000000 values/);
  let doubled = { type: "tree" };
  for (let i = 0; i < 60; i++) doubled = { type: "tree", children: [doubled, doubled] };
  expect(() => readScene({ version: 1, space: doubled })).toThrow(/past 2500000 lists, objects and keys/);
  const block = { Type: "Repeat", COUNT: { x: "400", y: 1, z: 400 }, spacing: [1, 1, 1], geoms: [] };
  expect(() => readScene(sceneOf({ children: [block, block] }))).toThrow(/children\[1\].count: .* 320000 geoms/);
});
