import type { Body } from "./body.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import { decodeIslands, ISLAND_STRIDE, type IslandOutcome, type IslandRecord } from "./records.js";

/** Awake bodies that contacts and joints tied together in the last step, and how they were solved. */
export interface Island extends IslandOutcome {
  /** One of its bodies, or null if that one has been destroyed since. */
  body: Body | null;
}

/** A view of the engine's own list, which moves with each step. */
export function readIslands({ c, engine }: Context, world: Pointer): Float32Array {
  const start = c.nbWorldGetIslands(world, engine.scratch) >> 2;
  return engine.f32.subarray(start, start + engine.i32[engine.scratch >> 2] * ISLAND_STRIDE);
}

/** The id of a destroyed body may have gone to another object, which was not in the island. */
function withBody({ c, handles }: Context, record: IslandRecord, index: number): Island {
  const handle = handles[record.body];
  const isMember = handle?.noun === "body" && c.nbBodyGetIsland(handle.address) === index;
  return { ...record, body: isMember ? (handle as Body) : null };
}

export const listIslands = (context: Context, world: Pointer): Island[] =>
  decodeIslands(readIslands(context, world)).map((record, index) => withBody(context, record, index));

export function islandAt(context: Context, world: Pointer, index: number): Island {
  const [record] = decodeIslands(
    readIslands(context, world).subarray(index * ISLAND_STRIDE, (index + 1) * ISLAND_STRIDE),
  );
  return withBody(context, record, index);
}
