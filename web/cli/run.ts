import type { Simulation } from "../index.js";
import { readArguments, wholeNumber } from "./arguments.js";
import { CSV_HEADER, toCsvRows, toJson } from "./formats.js";
import { InputError, tell } from "./messages.js";
import { Progress } from "./progress.js";
import { withSceneFile } from "./scene-file.js";

const OPTIONS = {
  steps: { type: "string" },
  json: { type: "boolean" },
  csv: { type: "boolean" },
  every: { type: "string" },
  scripts: { type: "boolean" },
  quiet: { type: "boolean" },
} as const;

/** Waits until the text has left, so that a slow reader holds the run back and memory does not fill. */
const print = (text: string): Promise<void> => new Promise((resolve) => process.stdout.write(text, () => resolve()));

function advance(sim: Simulation, until: number, progress: Progress | undefined): void {
  while (sim.steps < until) {
    sim.step();
    progress?.report(sim.steps);
  }
}

export async function run(args: string[]): Promise<void> {
  const { values, files } = readArguments(args, OPTIONS);
  if (files.length !== 1)
    throw new InputError(`run needs one scene file, but got ${files.length}: nestbox run FILE --steps N`);
  if (values.steps === undefined) throw new InputError("run needs --steps N, the number of timesteps to take");
  if (values.json && values.csv) throw new InputError("Give --json or --csv, not both");
  if (values.every !== undefined && !values.csv) throw new InputError("--every needs --csv");
  const steps = wholeNumber("--steps", values.steps, 0);
  const every = values.csv ? wholeNumber("--every", values.every ?? "1", 1) : steps;

  await withSceneFile(files[0], values.scripts ?? false, async (sim) => {
    const progress = values.quiet ? undefined : new Progress(steps);
    try {
      if (values.csv) await print(CSV_HEADER + toCsvRows(sim));
      while (sim.steps < steps) {
        advance(sim, Math.min(sim.steps + every, steps), progress);
        if (process.stdout.isTTY) progress?.clear();
        if (values.csv) await print(toCsvRows(sim));
      }
    } finally {
      progress?.clear();
    }
    for (const { name } of sim.world.takeStoppedBodies())
      tell(`The body ${JSON.stringify(name)} was stopped, because its motion would not have stayed finite.`);
    if (!values.csv) await print(toJson(sim));
  });
}
