import type { Body } from "./body.js";
import { bitMask, direction as checkDirection, knownKeys, vector, within } from "./checks.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import type { Geom } from "./geom.js";
import type { Vector3, VectorLike } from "./math.js";

export interface RayOptions {
  /** In metres. Default: 10 km. */
  maxDistance?: number;
  /** Only geoms with one of these category bits are hit. Default: all bits. */
  collideBits?: number;
  /** A body to pass through, such as the one that casts the ray. */
  ignore?: Body;
  /** Whether sensors can be hit. Default false. */
  sensors?: boolean;
}

export interface RayHit {
  geom: Geom;
  position: Vector3;
  /** Of the surface, on the side that faces the ray's origin. */
  normal: Vector3;
  distance: number;
  /** Of a mesh or a heightfield, or else -1. */
  triangle: number;
}

/** Where the dContactGeom starts in the scratch area, in words, after the nbRayQuery. */
const HIT = 12;
const LONGEST = 1e18;

export function castRay(
  context: Context,
  space: Pointer,
  origin: VectorLike,
  direction: VectorLike,
  options: RayOptions,
): RayHit | null {
  const { c, engine } = context;
  knownKeys("A ray cast", options, ["maxDistance", "collideBits", "ignore", "sensors"]);
  const { maxDistance = 1e4, collideBits = -1, ignore, sensors = false } = options;
  const length = Math.min(within("maxDistance", maxDistance, 0, Infinity), LONGEST);
  const query = engine.writeFloats([...vector("origin", origin), ...checkDirection("direction", direction), length]);
  const ignored = ignore === undefined ? 0 : context.own("ignore", ignore, "body");
  engine.u32.set([~bitMask("collideBits", collideBits), ignored, Number(sensors)], (query >> 2) + 7);
  const hit = query + 4 * HIT;
  const found = c.nbSpaceCastRay(space, query, hit);
  engine.check();
  if (!found) return null;
  return {
    geom: context.find(engine.u32[(hit >> 2) + 10]) as Geom,
    position: engine.readVector(hit),
    normal: engine.readVector(hit + 16),
    distance: engine.f32[(hit >> 2) + 8],
    triangle: engine.i32[(hit >> 2) + 12],
  };
}
