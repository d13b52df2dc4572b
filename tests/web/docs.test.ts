import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { propertiesOf } from "../../web/scene/fields.js";
import * as format from "../../web/scene/format.js";
import { load, run } from "./helpers.js";
import { promisedBy, samplesOf } from "./installing.js";

const samples = (pages, language) =>
  pages.flatMap((page) => samplesOf(page, language).map((code, i) => [page, i + 1, code]));

test.each(samples(["README.md", "docs/javascript.md"], "js"))(
  "%s, sample %i prints what its comments say, from the built package",
  (_page, _number, code) => {
    const printed = execFileSync(process.execPath, ["--input-type=module"], { input: code, encoding: "utf8" });
    expect(printed.trim().split("\n")).toEqual(promisedBy(code));
  },
);

test.each(samples(["docs/scenes.md"], "json"))("%s, scene %i runs", async (_page, _number, text) => {
  expect(run(await load(text), 3).bodies[0].velocity.y).toBeLessThan(0);
});

test("the page on scenes names every key of the format", () => {
  const page = readFileSync("docs/scenes.md", "utf8");
  const schemas = Object.values(format).flatMap((value) =>
    value?.entries ? [value] : Object.values(value).filter((inner) => inner?.entries),
  );
  const keys = (properties) => properties.flatMap(({ key, group = [] }) => [key, ...keys(group)]);
  const all = schemas.filter(({ kind }) => kind === "schema").flatMap((schema) => keys(propertiesOf(schema)));
  expect(all).toContain("maxForce");
  expect(all.filter((key) => !page.includes(key.replace(/^frame2$/, "frame")))).toEqual([]);
});

test("the engine entry holds no drawing code and imports nothing that a page lacks", () => {
  const bundle = readFileSync("dist/index.js", "utf8");
  // One character beyond ASCII would make a JS engine keep the whole file as two-byte text.
  expect(Buffer.byteLength(bundle)).toBe(bundle.length);
  expect(bundle).not.toMatch(/WebGLRenderer|document\.createElement/);
  expect(bundle).not.toMatch(/\bimport\s*[^;(]{0,80}from\s*["`]/);
});
