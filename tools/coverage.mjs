// Prints the share of the lines of c/ that the last run in build/coverage reached, and fails if it is under the floor.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const BUILD = "build/coverage";
const FLOOR = 90;

// Code in a header is compiled into many objects, so lines are merged by file and number.
const files = new Map();
for (const notes of readdirSync(BUILD, { recursive: true }).filter((name) => name.endsWith(".gcno"))) {
  const options = { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "ignore"] };
  const report = JSON.parse(execFileSync("gcov", ["--json-format", "--stdout", join(BUILD, notes)], options));
  for (const { file, lines } of report.files) {
    const path = relative(".", file);
    if (!path.startsWith("c/")) continue;
    if (!files.has(path)) files.set(path, new Map());
    const reached = files.get(path);
    for (const { line_number, count } of lines) reached.set(line_number, reached.get(line_number) || count > 0);
  }
}

function share(paths) {
  const lines = paths.flatMap((path) => [...files.get(path).values()]);
  const hit = lines.filter(Boolean).length;
  const percent = (100 * hit) / lines.length;
  return { percent, text: `${percent.toFixed(1).padStart(5)}%  ${hit} of ${lines.length} lines` };
}

const paths = [...files.keys()].sort();
if (process.argv.includes("--lines")) {
  for (const path of paths) {
    const missed = [...files.get(path)].filter(([, hit]) => !hit).map(([line]) => line);
    if (missed.length > 0) console.log(`${path}: ${missed.sort((a, b) => a - b).join(" ")}`);
  }
}
for (const folder of new Set(paths.map(dirname))) {
  console.log(folder.padEnd(20), share(paths.filter((path) => dirname(path) === folder)).text);
}
const total = share(paths);
console.log("c/".padEnd(20), total.text);
process.exitCode = total.percent >= FLOOR ? 0 : 1;
