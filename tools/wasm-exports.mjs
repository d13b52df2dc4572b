// Prints a linker flag for each C function that the binding declares.
import { readFileSync } from "node:fs";

const read = (name) => readFileSync(new URL(`../web/binding/${name}`, import.meta.url), "utf8");
const names = new Set([
  ...read("exports.ts").match(/(?<=^ {2})(?:d[A-Z]|nb|malloc|free)\w*(?=[(:])/gm),
  ...read("joint-types.ts").match(/(?<=")dJoint\w+(?=")/g),
]);
for (const name of names) console.log(`-Wl,--export=${name}`);
