// Runs every stage, or those named on the command line, and ends with the totals of all of them. With NESTBOX_LONG set,
// the stages are the slow ones, and `web` and `browser` take their slow tests.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";

import { FUZZ_TARGETS, fuzz } from "./fuzz.mjs";

const REPORTS = resolve("build/reports");
const run = (command, ...args) => spawnSync(command, args, { stdio: "inherit" }).status === 0;
const single = (ok) => ({ passed: ok ? 1 : 0, failed: ok ? 0 : 1 });

/** Counts the cases of a JUnit report. A runner that fails with no failed case, as on a crash, counts as one. */
function counted(report, ok) {
  const path = `${REPORTS}/${report}`;
  const xml = existsSync(path) ? readFileSync(path, "utf8") : "";
  const cases = xml.split("<testcase ").slice(1);
  const failed = cases.filter((text) => /<(failure|error)[ >/]/.test(text)).length;
  const skipped = cases.filter((text) => /<skipped[ >/]/.test(text)).length;
  return { passed: cases.length - failed - skipped, failed: ok && cases.length > 0 ? failed : Math.max(failed, 1) };
}

const built = new Map();
const buildOnce = (target) => built.get(target) ?? built.set(target, run("./build.sh", target)).get(target);

const QUICK_STAGES = {
  lint: () => [
    single(run("npx", "biome", "ci", "--error-on-warnings")),
    single(run("npx", "tsc", "-p", "tsconfig.json")),
    single(run("node", "tools/check-layers.mjs")),
    single(run("tools/lint-c.sh", "format")),
    single(run("tools/lint-c.sh", "tidy")),
  ],
  c: () => {
    if (!run("./build.sh", "sanitize")) return [single(false)];
    const options = ["--output-on-failure", "--parallel", `${availableParallelism()}`];
    return [
      counted("c.xml", run("ctest", "--test-dir", "build/sanitize", ...options, "--output-junit", `${REPORTS}/c.xml`)),
    ];
  },
  web: () => {
    if (!buildOnce("native") || !buildOnce("all")) return [single(false)];
    const reporters = ["--reporter=default", "--reporter=junit", `--outputFile.junit=${REPORTS}/web.xml`];
    return [counted("web.xml", run("npx", "vitest", "run", ...reporters))];
  },
  browser: () => {
    if (!buildOnce("all")) return [single(false)];
    return [counted("browser.xml", run("npx", "playwright", "test"))];
  },
};

const fuzzStage = (targets) => async () => (await fuzz(targets)).map(single);
const LONG_STAGES = {
  web: QUICK_STAGES.web,
  browser: QUICK_STAGES.browser,
  coverage: () => [single(run("./build.sh", "coverage"))],
  races: () => [single(run("./build.sh", "races"))],
  fuzz: fuzzStage(Object.keys(FUZZ_TARGETS)),
};
const oneTargetStages = Object.keys(FUZZ_TARGETS).map((name) => [`fuzz:${name}`, fuzzStage([name])]);

const usual = process.env.NESTBOX_LONG ? LONG_STAGES : QUICK_STAGES;
const STAGES = process.env.NESTBOX_LONG ? { ...usual, ...Object.fromEntries(oneTargetStages) } : usual;
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(usual);
const unknown = names.find((name) => !Object.hasOwn(STAGES, name));
if (unknown) {
  console.error(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(", ")}.`);
  process.exit(2);
}

rmSync(REPORTS, { recursive: true, force: true });
mkdirSync(REPORTS, { recursive: true });
const total = { passed: 0, failed: 0 };
const summary = [];
for (const name of names) {
  console.log(`\n== ${name} ==`);
  const start = Date.now();
  const results = await STAGES[name]();
  const failed = results.reduce((sum, result) => sum + result.failed, 0);
  total.passed += results.reduce((sum, result) => sum + result.passed, 0);
  total.failed += failed;
  summary.push(`${name}: ${failed > 0 ? "FAILED" : "ok"} in ${Math.round((Date.now() - start) / 1000)} s`);
}
console.log(`\n${summary.join("\n")}\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;
