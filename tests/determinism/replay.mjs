// Runs the wasm build of replay.c. It works in Node and in a page.

export async function replayInWasm(bytes) {
  const idle = new Proxy({}, { get: () => () => 0 });
  const { instance } = await WebAssembly.instantiate(bytes, { env: idle, wasi_snapshot_preview1: idle });
  instance.exports._initialize();
  const start = instance.exports.replay() / 4;
  const words = new Uint32Array(instance.exports.memory.buffer);
  return [...words.subarray(start + 1, start + 1 + words[start])];
}
