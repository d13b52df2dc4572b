import { MAX_HASH_LEVEL, MAX_QUADTREE_DEPTH, MAX_SPACE_DEPTH, SPACE_TYPES } from "../binding/space.js";
import { LimitError, type Path } from "./errors.js";
import type { RepeatDef } from "./format.js";
import { countCopies } from "./repeat.js";

/** The most that a scene may hold. docs/limits.md gives the cost of reaching each. */
export const LIMITS = {
  /** Of a scene file, or of a mesh to import. For text, in UTF-16 code units. */
  fileBytes: 32_000_000,
  /** Lists and objects within each other. Each space takes two levels. */
  nesting: 200,
  /** Lists, objects, keys and comments together, which cost far more memory than their few bytes of text. */
  containers: 2_500_000,
  /** The items of all lists and objects together. */
  values: 8_000_000,
  bodies: 200_000,
  geoms: 200_000,
  spaces: 20_000,
  joints: 200_000,
  /** Of all meshes together. The copies of a repeat share theirs. */
  triangles: 1_000_000,
  hullPoints: 200_000,
  heights: 2049 * 2049,
  spaceDepth: MAX_SPACE_DEPTH,
  hashLevel: MAX_HASH_LEVEL,
  quadtreeDepth: MAX_QUADTREE_DEPTH,
} as const;

type Counted = "bodies" | "geoms" | "spaces" | "joints" | "triangles" | "hullPoints" | "heights";

export function tooMany(path: Path, total: number, what: Counted): never {
  const noun = what === "hullPoints" ? "hull points" : what;
  throw new LimitError([{ path, cause: `brings the scene to ${total} ${noun}; the limit is ${LIMITS[what]}` }]);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) > 0 && Number(value) <= 1e6;

/** Refuses a scene that is too large, before anything is spent on checking or expanding it. It need not be valid. */
export function checkLimits(scene: { bodies?: unknown; joints?: unknown; space?: unknown }): void {
  const totals = { bodies: 0, geoms: 0, spaces: 0, joints: 0, triangles: 0, hullPoints: 0, heights: 0 };
  const path: (string | number)[] = [];
  const count = (what: Counted, more: number, ...key: string[]): void => {
    totals[what] += more;
    if (totals[what] > LIMITS[what]) tooMany([...path, ...key], totals[what], what);
  };
  const visitAll = (nodes: unknown, key: string): void => {
    for (const [i, node] of listOf(nodes).entries()) {
      path.push(key, i);
      visit(node, key === "geoms");
      path.length -= 2;
    }
  };
  const visit = (value: unknown, isTemplate: boolean): void => {
    const node = (value ?? {}) as Record<string, unknown>;
    count("triangles", Math.floor(listOf(node.indices).length / 3), "indices");
    count("hullPoints", listOf(node.points).length, "points");
    count("heights", listOf(node.heights).length, "heights");
    if (node.type === "repeat") {
      const valid = listOf(node.count).length === 3 && listOf(node.count).every(isCount);
      const copies = valid ? countCopies(node as RepeatDef) : 0;
      count("geoms", copies, "count");
      count("bodies", node.static ? 0 : copies, "count");
      visitAll(node.geoms, "geoms");
    } else if (!isTemplate) {
      count(SPACE_TYPES.some((type) => type === node.type) ? "spaces" : "geoms", 1);
      visitAll(node.children, "children");
    }
  };
  count("bodies", listOf(scene.bodies).length, "bodies");
  count("joints", listOf(scene.joints).length, "joints");
  path.push("space");
  visit(scene.space, false);
}
