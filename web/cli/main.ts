#!/usr/bin/env node
/// <reference types="node" />
import { Console } from "node:console";
import { readFileSync, statSync } from "node:fs";
import { suggestion } from "../scene/errors.js";
import { readArguments } from "./arguments.js";
import { build } from "./build.js";
import { check } from "./check.js";
import { exportScene } from "./export.js";
import { BAD_INPUT, InputError, tell } from "./messages.js";
import { run } from "./run.js";
import { serve } from "./serve.js";
import { USAGE } from "./usage.js";

const COMMANDS = new Map<string, (args: string[]) => Promise<void>>([
  ["serve", serve],
  ["run", run],
  ["check", check],
  ["export", exportScene],
  ["build", build],
]);

/** A word that is neither a command nor a file is more likely a misspelt command. */
const isFile = (word: string): boolean =>
  !COMMANDS.has(word) && (/[./\\]/.test(word) || statSync(word, { throwIfNoEntry: false })?.isFile() === true);

async function main(args: string[]): Promise<void> {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (args[0] === "help" || flags.includes("--help") || flags.includes("-h")) {
    process.stdout.write(USAGE);
  } else if (args[0] === "--version") {
    readArguments(args.slice(1), {});
    const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
    process.stdout.write(`${version}\n`);
  } else if (args.length === 0 || args[0].startsWith("-") || isFile(args[0])) {
    await serve(args);
  } else {
    const command = COMMANDS.get(args[0]);
    const hint = suggestion(args[0], COMMANDS.keys()) || ` The commands are ${[...COMMANDS.keys()].join(", ")}.`;
    if (!command) throw new InputError(`There is no command ${JSON.stringify(args[0])}.${hint}`);
    await command(args.slice(1));
  }
}

// What a scene's script logs must not end up among the results.
globalThis.console = new Console(process.stderr);

// A reader such as `head` may close the pipe as soon as it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  tell(`Cannot write the output: ${error.message}`);
  process.exit(1);
});

try {
  await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  tell(error.message);
  process.exitCode = BAD_INPUT;
}
