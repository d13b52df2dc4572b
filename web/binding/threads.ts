import { integer } from "./checks.js";
import { hasStarted, loadEngine, type Setup } from "./engine.js";
import { NestboxError } from "./error.js";
import { compileModule, createMemory, nodeModule } from "./wasm.js";

const MAX_THREADS = 16;
const STACK_BYTES = 256 * 1024;

/** A worker's whole program. It joins the memory, says so, and on the second message serves until the end. */
const PROGRAM = `
const port = typeof self === "undefined" ? require("node:worker_threads").parentPort : self;
let engine;
port.onmessage = ({ data }) => {
  if (engine) {
    engine._emscripten_stack_restore(data.stackTop);
    engine.nbServeThread(data.seat);
    return;
  }
  const idle = (extra) => new Proxy(extra, { get: (known, name) => known[name] ?? (() => 0) });
  engine = new WebAssembly.Instance(data.module, { env: idle({ memory: data.memory }), wasi_snapshot_preview1: idle({}) }).exports;
  port.postMessage("ready");
};`;

interface Helper {
  postMessage(message: object): void;
}

interface NodeWorker extends Helper {
  once(event: string, listener: () => void): void;
  unref(): void;
}

/** Gives undefined where a worker may not start, as under a content policy that forbids it. */
function startHelper(setup: Setup): Promise<Helper | undefined> {
  return new Promise<Helper | undefined>((resolve) => {
    const node = nodeModule<{ Worker: new (program: string, options: object) => NodeWorker }>("node:worker_threads");
    if (node) {
      const worker = new node.Worker(PROGRAM, { eval: true, execArgv: [] });
      worker.once("message", () => {
        worker.unref();
        resolve(worker);
      });
      worker.once("error", () => resolve(undefined));
      worker.postMessage(setup);
    } else {
      const worker = new Worker(URL.createObjectURL(new Blob([PROGRAM], { type: "text/javascript" })));
      worker.onmessage = () => resolve(worker);
      worker.onerror = () => resolve(undefined);
      worker.postMessage(setup);
    }
  }).catch(() => undefined);
}

/**
 * Lets every step use up to `count` cores, with the same results bit for bit. Call it before the first world is made.
 * Resolves to the number of threads in use, which is 1 on a page that is not cross-origin isolated.
 */
export async function enableThreads(count: number): Promise<number> {
  integer("count", count, 1, MAX_THREADS);
  if (hasStarted())
    throw new NestboxError("enableThreads must be called once, before the first world or scene is made");
  const canShare = typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
  if (count === 1 || !canShare) return 1;

  let helpers: Helper[] = [];
  const engine = await loadEngine(async () => {
    const setup = { module: await compileModule(true), memory: createMemory(true) };
    // Each new instance writes the module's initial data, so all of them must exist before the engine starts.
    const started = await Promise.all(Array.from({ length: count - 1 }, () => startHelper(setup)));
    helpers = started.filter((helper) => helper !== undefined);
    return setup;
  });
  engine.c.nbSetThreadCount(helpers.length + 1);
  for (const [i, helper] of helpers.entries()) {
    helper.postMessage({ seat: i + 1, stackTop: (engine.allocate(STACK_BYTES) + STACK_BYTES) & ~15 });
  }
  return helpers.length + 1;
}
