import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createApp, promisedBy, samplesOf } from "../web/installing.js";

test("an install from the git URL builds the last commit, and runs a scene from the import and the command", () => {
  const app = createApp();
  onTestFinished(() => rmSync(app.folder, { recursive: true }));
  app.run("npm", ["install", "--no-audit", "--no-fund", `git+file://${resolve(".")}`]);
  app.write("drop.json", samplesOf("docs/package.md", "json")[0]);
  const [code] = samplesOf("docs/package.md", "js");
  expect(app.runModule(code).trim().split("\n")).toEqual(promisedBy(code));
  const { bodies } = JSON.parse(
    app.run("npx", ["--offline", "nestbox", "run", "drop.json", "--steps", "60", "--json"]),
  );
  expect(Math.abs(bodies.ball.position[1] - (10 - 9.81 / 2))).toBeLessThan(0.1);
});
