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

/** An edit is plain data, so it can be logged, sent to a worker and undone. Its patches apply in order. */
export interface Edit {
  patches: Patch[];
  renames?: Rename[];
}

type Container = Record<string | number, unknown>;

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (value as Container | undefined)?.[key], root);

/** Returns the edited scene, which shares all that did not change, and the edit that leads back. It checks nothing. */
export function applyEdit(scene: Scene, edit: Edit): { scene: Scene; inverse: Edit } {
  const top: Container = { scene };
  // Each container is copied once for the whole edit, so that a thousand patches to one list stay cheap.
  const copied = new Set<unknown>([top]);
  const undo: Patch[] = [];
  for (const patch of edit.patches) {
    const path = ["scene", ...patch.path];
    const key = path[path.length - 1];
    let container = top;
    for (const [depth, step] of path.slice(0, -1).entries()) {
      const inner = container[step];
      if (inner === undefined) undo.push({ op: "set", path: patch.path.slice(0, depth) });
      if (!copied.has(inner)) {
        const isList = inner === undefined ? typeof path[depth + 1] === "number" : Array.isArray(inner);
        container[step] = isList ? [...((inner as unknown[] | undefined) ?? [])] : { ...(inner as object) };
        copied.add(container[step]);
      }
      container = container[step] as Container;
    }
    if (patch.op === "set") {
      undo.push({ op: "set", path: patch.path, value: container[key] });
      if (patch.value === undefined) delete container[key];
      else container[key] = patch.value;
    } else if (patch.op === "insert") {
      (container as unknown as unknown[]).splice(key as number, 0, patch.value);
      undo.push({ op: "remove", path: patch.path });
    } else {
      undo.push({
        op: "insert",
        path: patch.path,
        value: (container as unknown as unknown[]).splice(key as number, 1)[0],
      });
    }
  }
  const renames = edit.renames?.map(({ kind, from, to }) => ({ kind, from: to, to: from })).reverse();
  return { scene: top.scene as Scene, inverse: { patches: undo.reverse(), ...(renames && { renames }) } };
}
