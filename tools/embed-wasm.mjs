// Writes a wasm file as a JS module. With the bytes inside the script there is no second request for a bundler,
// a host's MIME types, a sandbox or file:// to get wrong. They are deflated first, since base64 compresses badly.
import { readFileSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

const [input, output] = process.argv.slice(2);
writeFileSync(output, `export default "${deflateSync(readFileSync(input), { level: 9 }).toString("base64")}";\n`);
