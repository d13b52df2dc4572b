// Writes a wasm file as a JS module. With the bytes inside the script there is no second request for a bundler,
// a host's MIME types, a sandbox or file:// to get wrong. They are deflated first, since base64 compresses badly.
//
// Runs of opcodes repeat far more often than their operands do, so the commonest operands are moved into streams of
// their own, which makes the whole deflate to a seventh less. Any bytes survive this, since nothing but
// the table below decides where one goes. c/unpack/interleave.c puts them back.
import { readFileSync, writeFileSync } from "node:fs";
import { zlibAsync } from "@gfx/zopfli";

const operandBytes = new Uint8Array(256);
// The index of a local; the alignment and the offset of a load or a store.
for (const opcode of [0x20, 0x21, 0x22]) operandBytes[opcode] = 1;
for (const opcode of [0x28, 0x29, 0x2a, 0x2b, 0x2d, 0x36, 0x37, 0x38, 0x39, 0x3a]) operandBytes[opcode] = 2;

const [input, unpacker, output] = process.argv.slice(2);
const wasm = readFileSync(input);
const streams = [[], [], []];
for (let at = 0; at < wasm.length; ) {
  const count = operandBytes[wasm[at]];
  streams[0].push(wasm[at++]);
  streams[count].push(...wasm.subarray(at, at + count));
  at += count;
}
const header = Buffer.from(Uint32Array.from(streams, ({ length }) => length).buffer);
const packed = await zlibAsync(Buffer.concat([header, operandBytes, Buffer.from(streams.flat())]), {
  numiterations: 3,
  blocksplittingmax: 0,
});
writeFileSync(
  output,
  `export const unpacker = "${readFileSync(unpacker).toString("base64")}";
export const packed = "${Buffer.from(packed).toString("base64")}";
`,
);
