// Prints a linker flag for each function that web/binding/exports.ts declares.
import { readFileSync } from "node:fs";

const source = readFileSync(new URL("../web/binding/exports.ts", import.meta.url), "utf8");
for (const [, name] of source.matchAll(/^ {2}((?:d|nb|malloc|free)\w*)(?:\(|: )/gm)) {
  console.log(`-Wl,--export-if-defined=${name}`);
}
