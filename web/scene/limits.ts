import { MAX_HASH_LEVEL, MAX_QUADTREE_DEPTH, MAX_SPACE_DEPTH, SPACE_TYPES, type SpaceType } from "../binding/space.js";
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
  /** Each copy of a repeat builds its hull afresh, so there its points count once for each. */
  repeatedHullPoints: 4_000_000,
  heights: 2049 * 2049,
  spaceDepth: MAX_SPACE_DEPTH,
  hashLevel: MAX_HASH_LEVEL,
  quadtreeDepth: MAX_QUADTREE_DEPTH,
} as const;

type Counted = "bodies" | "geoms" | "spaces" | "joints" | "triangles" | "hullPoints" | "repeatedHullPoints" | "heights";

function excess(total: number, what: Counted): string {
  const noun = what.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `brings the scene to ${total} ${noun}; the limit is ${LIMITS[what]}`;
}

export function tooMany(path: Path, total: number, what: Counted): never {
  throw new LimitError([{ path, cause: excess(total, what) }]);
}

/** What the items of a list count as, by its key. */
const LISTS = new Map<string, Counted>([
  ["bodies", "bodies"],
  ["joints", "joints"],
  ["children", "geoms"],
  ["indices", "triangles"],
  ["points", "hullPoints"],
  ["heights", "heights"],
]);

/**
 * Counts the long lists of a text that has not been parsed, which is most of the time of reading it. The function that
 * it returns takes each list's key, depth and length, and gives the cause once a limit is certainly passed.
 */
export function countLists(): (key: string, depth: number, items: number) => string | undefined {
  const totals: Partial<Record<Counted, number>> = {};
  return (key, depth, items) => {
    const what = LISTS.get(key.toLowerCase());
    // A joint has a list of bodies too.
    if (!what || (what === "bodies" && depth > 1)) return undefined;
    totals[what] = (totals[what] ?? 0) + (what === "triangles" ? Math.floor(items / 3) : items);
    const most = LIMITS[what] + (what === "geoms" ? LIMITS.spaces : 0);
    return totals[what] > most ? excess(totals[what], what) : undefined;
  };
}

const NONE: readonly unknown[] = [];
const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NONE);
const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) > 0 && Number(value) <= 1e6;

/** Refuses a scene that is too large, before anything is spent on checking or expanding it. It need not be valid. */
export function checkLimits(scene: { bodies?: unknown; joints?: unknown; space?: unknown }): void {
  const totals: Partial<Record<Counted, number>> = {};
  const path: (string | number)[] = [];
  const count = (what: Counted, more: number, key?: string): void => {
    if (more === 0) return;
    totals[what] = (totals[what] ?? 0) + more;
    if (totals[what] > LIMITS[what]) tooMany(key ? [...path, key] : path, totals[what], what);
  };
  const visitAll = (nodes: unknown, key: string): void => {
    const list = listOf(nodes);
    if (list.length === 0) return;
    const last = path.push(key, 0) - 1;
    for (let i = 0; i < list.length; i++) {
      path[last] = i;
      visit(list[i], key === "geoms");
    }
    path.length -= 2;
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
      const sizes = listOf(node.geoms).map((geom) => listOf((geom as { points?: unknown } | null)?.points).length);
      count("repeatedHullPoints", copies * sizes.reduce((a, b) => Math.max(a, b), 0), "count");
    } else if (!isTemplate) {
      count(SPACE_TYPES.includes(node.type as SpaceType) ? "spaces" : "geoms", 1);
      visitAll(node.children, "children");
    }
  };
  count("bodies", listOf(scene.bodies).length, "bodies");
  count("joints", listOf(scene.joints).length, "joints");
  path.push("space");
  visit(scene.space, false);
}
