// Time and memory of loading a scene at a tenth of each limit and at the limit, and of refusing one just past it.
// Each load has a process of its own. Memory is how far its peak rose above that of a started engine.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIMITS, loadScene } from "../../dist/index.js";
import { BOMBS, CASES } from "./limit-cases.mjs";

const RUNS = Number(process.env.NESTBOX_RUNS ?? 3);
const [, script, ...names] = process.argv;

async function loadOne(file) {
  (await loadScene({ version: 1, space: { type: "tree" } })).dispose();
  const before = process.resourceUsage().maxRSS;
  const start = performance.now();
  const refusal = await loadScene(readFileSync(file)).then(
    () => "",
    (error) => error.message,
  );
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ refusal, seconds, megabytes: (process.resourceUsage().maxRSS - before) / 1000 }));
}

function measureAll() {
  const folder = mkdtempSync(join(tmpdir(), "nestbox-limits-"));
  const measure = (text, expected) => {
    const file = join(folder, "scene.json");
    writeFileSync(file, text);
    const runs = Array.from({ length: RUNS }, () =>
      JSON.parse(execFileSync(process.execPath, [script, "--load", file])),
    );
    const median = runs.sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
    if (!expected.test(median.refusal)) throw new Error(`Expected ${expected}, but got "${median.refusal}"`);
    return median;
  };
  const cell = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const wanted = (table) => Object.entries(table).filter(([name]) => names.length === 0 || names.includes(name));
  console.log("| Scene of | A tenth of the limit | At the limit | Ratio of times | Refused past it |\n|-|-|-|-|-|");
  for (const [name, { limit, refusal, make }] of wanted(CASES)) {
    const [tenth, whole] = [0.1, 1].map((share) => measure(make(Math.round(share * LIMITS[limit])), /^$/));
    const past = measure(make(LIMITS[limit] + 1), refusal);
    console.log(
      `| ${name} | ${cell(tenth)} | ${cell(whole)} | ${(whole.seconds / tenth.seconds).toFixed(1)} | ${cell(past)} |`,
    );
  }
  for (const [name, { refusal, make }] of wanted(BOMBS))
    console.log(`| ${name} | | | | ${cell(measure(make(), refusal))} |`);
  rmSync(folder, { recursive: true });
}

if (names[0] === "--load") await loadOne(names[1]);
else measureAll();
