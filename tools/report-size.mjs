// Prints what a user downloads for the engine entry, and for the element.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const kilobytes = (bytes) => `${(bytes.length / 1000).toFixed(0)} kB`;
for (const file of ["build/wasm/nestbox.wasm", "dist/index.js", "dist/element.js"]) {
  const bytes = readFileSync(file);
  console.log(`${file}: ${kilobytes(bytes)}, gzipped ${kilobytes(gzipSync(bytes, { level: 9 }))}`);
}
