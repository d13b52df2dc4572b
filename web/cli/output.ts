import { stat, writeFile } from "node:fs/promises";
import { parse } from "node:path";
import { InputError } from "./messages.js";

const WRITE_FAULTS: Record<string, string> = {
  ENOENT: "its folder does not exist",
  EISDIR: "it is a folder",
  EACCES: "you have no permission",
  ENOSPC: "the disk is full",
};

/** A file in the present folder, named after an input. */
export const namedAfter = (input: string, extension: string): string =>
  input === "-" ? "-" : `${parse(input).name}.${extension}`;

export async function refuseToOverwrite(output: string, inputs: string[]): Promise<void> {
  const [target, ...sources] = await Promise.all([output, ...inputs].map((file) => stat(file).catch(() => undefined)));
  if (target?.isFile() && sources.some((source) => source?.ino === target.ino && source.dev === target.dev))
    throw new InputError(`${output} is also an input. Choose another name with --out.`);
}

/** Writes a result to a file, or for "-" to standard output. Only a file that the user named may be replaced. */
export async function writeOutput(file: string, text: string, replace: boolean): Promise<void> {
  if (file === "-") return void process.stdout.write(text);
  await writeFile(file, text, { flag: replace ? "w" : "wx" }).catch(({ code = "", message }: NodeJS.ErrnoException) => {
    if (code === "EEXIST") throw new InputError(`${file} exists already. To replace it, name it with --out.`);
    throw new InputError(`Cannot write ${file}: ${WRITE_FAULTS[code] ?? message}`);
  });
  const size = Buffer.byteLength(text);
  process.stdout.write(`Wrote ${file} (${Math.ceil(size / 1000)} kB)\n`);
}
