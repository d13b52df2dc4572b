import { randomUUID } from "node:crypto";
import { access, chmod, constants, lstat, readlink, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, parse, resolve } from "node:path";
import { InputError } from "./messages.js";

const WRITE_FAULTS: Record<string, string> = {
  ENOENT: "its folder does not exist",
  EISDIR: "it is a folder",
  EACCES: "you have no permission",
  ENOSPC: "the disk is full",
  EFBIG: "it is larger than a file may be here",
};

/** A file in the present folder, named after an input. */
export const namedAfter = (input: string, extension: string): string =>
  input === "-" ? "-" : `${parse(input).name}.${extension}`;

export async function refuseToOverwrite(output: string, inputs: string[]): Promise<void> {
  const [target, ...sources] = await Promise.all([output, ...inputs].map((file) => stat(file).catch(() => undefined)));
  if (target?.isFile() && sources.some((source) => source?.ino === target.ino && source.dev === target.dev))
    throw new InputError(`${output} is also an input. Choose another name with --out.`);
}

/** Puts the whole text under that name, or leaves what is there: it is written beside the file, and then renamed. */
async function writeWhole(file: string, text: string): Promise<void> {
  const old = await stat(file).catch(() => undefined);
  // A device or a pipe cannot be replaced, and holds nothing to lose.
  if (old && !old.isFile()) return writeFile(file, text);
  if (old) await access(file, constants.W_OK);
  const target = await linkTarget(file);
  const draft = join(dirname(target), `.nestbox-${randomUUID()}`);
  try {
    await writeFile(draft, text, { flag: "wx", flush: true });
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Where a name leads through symbolic links, even if no file is there yet. */
async function linkTarget(file: string): Promise<string> {
  try {
    return await realpath(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const link = await readlink(file).catch(() => undefined);
    return link === undefined ? file : linkTarget(resolve(dirname(file), link));
  }
}

/** Writes a result to a file, or for "-" to standard output. Only a file that the user named may be replaced. */
export async function writeOutput(file: string, text: string, replace: boolean): Promise<void> {
  if (file === "-") return void process.stdout.write(text);
  if (!replace && (await lstat(file).catch(() => undefined)))
    throw new InputError(`${file} exists already. To replace it, name it with --out.`);
  await writeWhole(file, text).catch(({ code = "", message }: NodeJS.ErrnoException) => {
    throw new InputError(`Cannot write ${file}: ${WRITE_FAULTS[code] ?? message}`);
  });
  const size = Buffer.byteLength(text);
  process.stdout.write(`Wrote ${file} (${Math.ceil(size / 1000)} kB)\n`);
}
