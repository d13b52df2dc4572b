import { expect, test } from "vitest";
import { LIMITS, readScene } from "../../web/index.js";
import { BOMBS, CASES } from "../bench/limit-cases.mjs";
import { sceneOf } from "./helpers.js";

// Size is checked before form, so these need not be valid.
const list = (count, item) => `[${`${item},`.repeat(count - 1)}${item}]`;
const holding = (children, rest = "") => `{"version":1,${rest}"space":{"type":"tree","children":${children}}}`;
const TOO_MANY = {
  bodies: (n) => holding("[]", `"bodies":${list(n, "{}")},`),
  joints: (n) => holding("[]", `"joints":${list(n, "{}")},`),
  geoms: (n) => holding(list(n, "{}")),
  spaces: (n) => holding(list(n - 1, '{"type":"sap"}')),
  triangles: (n) => holding(`[{"indices":${list(3 * n, 0)}}]`),
  hullPoints: (n) => holding(`[{"points":${list(n, 0)}}]`),
  heights: (n) => holding(`[{"heights":${list(n, 0)}}]`),
};

test.each(Object.keys(TOO_MANY))("a scene just past the limit on %s is refused", (name) => {
  const message = new RegExp(`brings the scene to ${LIMITS[name] + 1} [a-z ]+; the limit is ${LIMITS[name]}$`);
  expect(() => readScene(TOO_MANY[name](LIMITS[name] + 1))).toThrow(message);
});

test.each(["repeated bodies", "repeated hull points", "file size"])("so is one past that on %s", (name) => {
  const { limit, refusal, make } = CASES[name];
  expect(() => readScene(make(LIMITS[limit] + 1))).toThrow(refusal);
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
