import { equal } from "./equal.js";
import type { Path } from "./errors.js";
import type { Scene } from "./format.js";

/** One change to a scene's JSON. "set" with no value removes the key. */
export type Patch =
  | { op: "set"; path: Path; value?: unknown }
  | { op: "insert"; path: Path; value: unknown }
  | { op: "remove"; path: Path };

/** Tells a running world that an object has only changed its name, and should keep its state. */
export interface Rename {
  kind: "body" | "node" | "joint";
  from: string;
  to: string;
}

/** An edit is plain data, so it can be logged and sent to a worker. Its patches apply in order. */
export interface Edit {
  patches: Patch[];
  renames?: Rename[];
}

type Container = Record<string | number, unknown>;

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (value as Container | undefined)?.[key], root);

/** Returns the edited scene, which shares all that did not change. It checks nothing. */
export function applyEdit(scene: Scene, edit: Edit): Scene {
  const top: Container = { scene };
  // Each container is copied once for the whole edit, so that a thousand patches to one list stay cheap.
  const copied = new Set<unknown>([top]);
  for (const patch of edit.patches) {
    const path = ["scene", ...patch.path];
    const key = path[path.length - 1];
    let container = top;
    for (const [depth, step] of path.slice(0, -1).entries()) {
      const inner = container[step];
      if (!copied.has(inner)) {
        const isList = inner === undefined ? typeof path[depth + 1] === "number" : Array.isArray(inner);
        container[step] = isList ? [...((inner as unknown[] | undefined) ?? [])] : { ...(inner as object) };
        copied.add(container[step]);
      }
      container = container[step] as Container;
    }
    const list = container as unknown as unknown[];
    if (patch.op === "insert") list.splice(key as number, 0, patch.value);
    else if (patch.op === "remove") list.splice(key as number, 1);
    else if (patch.value === undefined) delete container[key];
    else container[key] = patch.value;
  }
  return top.scene as Scene;
}

const isRecord = (value: unknown): value is Container =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isListOfRecords = (value: unknown): value is Container[] => Array.isArray(value) && value.every(isRecord);

function diffLists(from: Container[], to: Container[], path: Path, patches: Patch[]): void {
  const shorter = Math.min(from.length, to.length);
  let tail = 0;
  while (tail < shorter && equal(from[from.length - 1 - tail], to[to.length - 1 - tail])) tail++;
  const paired = shorter - tail;
  for (let i = 0; i < paired; i++) diff(from[i], to[i], [...path, i], patches);
  for (let i = from.length - tail - 1; i >= paired; i--) patches.push({ op: "remove", path: [...path, i] });
  for (let i = paired; i < to.length - tail; i++) patches.push({ op: "insert", path: [...path, i], value: to[i] });
}

/** The patches that turn one value into another. */
export function diff(from: unknown, to: unknown, path: Path = [], patches: Patch[] = []): Patch[] {
  if (from === to) return patches;
  if (isRecord(from) && isRecord(to)) {
    for (const key of new Set([...Object.keys(from), ...Object.keys(to)]))
      diff(from[key], to[key], [...path, key], patches);
  } else if (isListOfRecords(from) && isListOfRecords(to)) diffLists(from, to, path, patches);
  else if (!equal(from, to)) patches.push({ op: "set", path, value: to });
  return patches;
}
