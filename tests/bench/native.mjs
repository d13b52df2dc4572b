// One C source against Nestbox and against libode.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { mean, quantile } from "./vectors.mjs";

const cwd = fileURLToPath(new URL("../../", import.meta.url));
const LIBRARIES = { Nestbox: ["-Ic/include", "build/native/libnestbox.a"], libode: ["-lode"] };

/** The programs take turns, and each step keeps its quickest time. Returns nothing for a library that is missing. */
export function raceNatively(passes) {
  execFileSync("./build.sh", ["native"], { cwd, stdio: "ignore" });
  const built = Object.entries(LIBRARIES).flatMap(([name, flags]) => {
    const program = `build/native/pile-${name}`;
    const command = ["-O2", "tests/bench/pile.c", ...flags, "-lm", "-lpthread", "-o", program];
    return spawnSync(process.env.CC ?? "cc", command, { cwd }).status === 0 ? [{ name, program, times: [] }] : [];
  });
  for (let pass = 0; pass < passes; pass++) {
    for (const entry of built) {
      const lines = execFileSync(entry.program, { cwd, encoding: "utf8" }).trim().split("\n");
      entry.verdict = lines.pop();
      entry.times = lines.map((line, i) => Math.min(Number(line), entry.times[i] ?? Infinity));
    }
  }
  return built.map(({ name, times, verdict }) => ({ name, mean: mean(times), worst: quantile(times, 0.99), verdict }));
}
