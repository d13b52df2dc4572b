import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { loadScene, NestboxError, type Simulation } from "../index.js";
import { InputError, tell } from "./messages.js";

const READ_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "is a folder, not a file",
  EACCES: "you have no permission to read it",
};

export const labelOf = (file: string): string => (file === "-" ? "standard input" : file);

async function readText(file: string): Promise<string> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${labelOf(file)}: ${READ_FAULTS[error.code ?? ""] ?? error.message}`);
  });
  let text: string | undefined;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  if (text !== undefined && !text.includes("\0")) return text;
  throw new InputError(
    `${labelOf(file)}: is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.`,
  );
}

/** Loads a scene, hands it to `use` and frees it. What the engine or the script refuses is a fault of the file. */
export async function withSceneFile(
  file: string,
  scripts: boolean,
  use: (sim: Simulation) => void | Promise<void>,
): Promise<void> {
  let sim: Simulation | undefined;
  try {
    sim = await loadScene(await readText(file), { scripts });
    if (!scripts && sim.scene.script?.length)
      tell(`${labelOf(file)}: its script is left out. If you trust the file, add --scripts to run it.`);
    await use(sim);
  } catch (error) {
    if (!(error instanceof NestboxError)) throw error;
    const place = sim ? `${labelOf(file)}, step ${sim.steps + 1}` : labelOf(file);
    throw new InputError(error.message.replace(/^/gm, () => `${place}: `));
  } finally {
    sim?.dispose();
  }
}
