import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { readScene } from "../../web/index.js";

const matches = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync("dist/scene.schema.json", "utf8")));
const read = (file) => JSON.parse(readFileSync(file, "utf8"));
const filesIn = (folder) => readdirSync(folder).flatMap((file) => (file.endsWith(".json") ? `${folder}/${file}` : []));

test.each([...filesIn("scenes"), ...filesIn("tests/fixtures/scenes")])("%s matches the JSON Schema", (file) => {
  expect(matches({ $schema: "scene.schema.json", ...read(file) }), JSON.stringify(matches.errors)).toBe(true);
});

test("the schema and the validator agree on each number that is changed, and each key added or dropped", () => {
  const scene = read("tests/fixtures/scenes/every-key.json");
  const verdicts = { true: 0, false: 0 };
  const compare = (place) => {
    let causes = [];
    try {
      readScene(scene);
    } catch (error) {
      causes = error.issues.map(({ cause }) => cause);
    }
    // No schema can follow a name, or weigh one value against another.
    if (causes.some((cause) => /there is no|must not be zero|numbered from|samples asks|brings the/.test(cause)))
      return;
    expect(matches(scene), `${place}: ${causes}`).toBe(causes.length === 0);
    verdicts[`${causes.length === 0}`]++;
  };
  const vary = (object, key, value, path) => {
    const old = object[key];
    object[key] = value;
    if (value === undefined) delete object[key];
    compare(`${path}.${key} = ${value}`);
    object[key] = old;
    if (old === undefined) delete object[key];
  };
  const visit = (object, path) => {
    const isList = Array.isArray(object);
    if (!isList) vary(object, "unknown", 1, path);
    for (const key of isList ? [0] : Object.keys(object)) {
      if (typeof object[key] === "number") for (const value of [-0.5, 0, 1e7]) vary(object, key, value, path);
      if (!isList) vary(object, key, undefined, path);
    }
    for (const [key, inner] of Object.entries(object))
      if (inner && typeof inner === "object") visit(inner, `${path}.${key}`);
  };
  visit(scene, "");
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(200);
});
