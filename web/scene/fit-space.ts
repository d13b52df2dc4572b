import type { Bounds } from "../binding/collider.js";
import { type Triple, toTriple } from "../binding/math.js";
import { MAX_HASH_LEVEL, type Space, type SpaceKind } from "../binding/space.js";
import type { SpaceDef } from "./format.js";

/** The least level whose cells are at least this wide. It counts, because Math.log2 differs between JS engines. */
function levelFor(width: number): number {
  let level = -MAX_HASH_LEVEL;
  for (let cell = 1 / (1 << MAX_HASH_LEVEL); cell < width && level < MAX_HASH_LEVEL; cell *= 2) level++;
  return level;
}

const widthOf = ({ min, max }: Bounds): number => Math.max(max.x - min.x, max.y - min.y, max.z - min.z);

function fitQuadtree(boxes: Bounds[]): { center: Triple; extents: Triple; depth: number } {
  const [center, extents]: number[][] = [[], []];
  for (const axis of [0, 1, 2]) {
    const low = boxes.reduce((least, { min }) => Math.min(least, toTriple(min)[axis]), Infinity);
    const high = boxes.reduce((most, { max }) => Math.max(most, toTriple(max)[axis]), -Infinity);
    center.push((low + high) / 2);
    extents.push(Math.max((high - low) / 2, 0.001));
  }
  let depth = 1;
  // About two members to a block.
  for (let blocks = 4; 2 * blocks < boxes.length && depth < 8; blocks *= 4) depth++;
  return { center: center as unknown as Triple, extents: extents as unknown as Triple, depth };
}

/** The kind of space that a scene asks for, with any parameter that it leaves out chosen to suit the members. */
export function fitSpace(def: SpaceDef, members: Space["children"]): SpaceKind {
  if (def.type === "sap") return { type: def.type, axes: def.axes };
  if (def.type !== "hash" && def.type !== "quadtree") return { type: def.type };
  const boxes = members.map((member) => member.bounds).filter((box) => widthOf(box) > 0 && widthOf(box) < 1e18);
  if (def.type === "hash") {
    const levels = boxes.map((box) => levelFor(widthOf(box))).sort((a, b) => a - b);
    return {
      type: def.type,
      levels: def.levels ?? (levels.length > 0 ? [levels[0], levels[levels.length - 1]] : undefined),
    };
  }
  const fitted = boxes.length > 0 ? fitQuadtree(boxes) : undefined;
  return {
    type: def.type,
    center: def.center ?? fitted?.center,
    extents: def.extents ?? fitted?.extents,
    depth: def.depth ?? fitted?.depth,
  };
}
