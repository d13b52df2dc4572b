import type { Context, HandleTable } from "./context.js";
import { NestboxError } from "./error.js";
import type { Pointer } from "./exports.js";

/** An exact copy of a world. It is freed with the world, or sooner by `dispose`. */
export class Snapshot {
  /** The memory that it holds. */
  readonly bytes: number;
  readonly #context: Context;
  readonly #handles: HandleTable;
  #address: Pointer;

  /** @internal */
  constructor(context: Context) {
    context.refuseInCallback("take a snapshot");
    this.#address = context.c.nbSnapshotCreate(context.address);
    context.engine.check();
    if (this.#address === 0) throw new NestboxError("Out of memory: no room for a snapshot");
    this.#context = context;
    this.#handles = context.shareHandles();
    this.bytes = context.c.nbSnapshotGetSize(this.#address);
  }

  /** @internal */
  restoreInto(context: Context): void {
    if (context !== this.#context) throw new NestboxError("This snapshot is of another world");
    if (this.#address === 0) throw new NestboxError("This snapshot was disposed");
    context.refuseInCallback("restore a snapshot");
    context.c.nbSnapshotRestore(this.#address);
    context.engine.check();
    context.restoreHandles(this.#handles);
  }

  dispose(): void {
    if (this.#address !== 0 && !this.#context.disposed) this.#context.c.nbSnapshotDestroy(this.#address);
    this.#address = 0;
  }
}
