import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { InputError } from "./messages.js";

/** The path of something that the build puts beside the command. */
export function installed(name: string, what: string): string {
  const path = fileURLToPath(new URL(name, import.meta.url));
  if (!existsSync(path)) throw new InputError(`${what} is missing from ${path}. Build it with npm run build.`);
  return path;
}
