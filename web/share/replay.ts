import type { History } from "../runner/protocol.js";
import { applyEdit, type Patch } from "../scene/edit.js";
import { placeOf, SceneError } from "../scene/errors.js";
import type { Scene } from "../scene/format.js";
import { readScene } from "../scene/read.js";
import { invalidLink, type Replay } from "./contents.js";

/** NB_ENGINE_VERSION of <nestbox/context.h>, which goes up whenever the same input gives other bits. */
export const ENGINE_VERSION = 2;

export const replayOf = ({ step, log, hash }: History): Replay => ({ step, log, engine: ENGINE_VERSION, hash });

/** How the state that a replay reached here stands to the one that its sender saw. */
export function verdictOn(replay: Replay, hash: number): "same" | "newerEngine" | "olderEngine" | "different" {
  if (hash === replay.hash) return "same";
  if (replay.engine === ENGINE_VERSION) return "different";
  return replay.engine < ENGINE_VERSION ? "newerEngine" : "olderEngine";
}

/** applyEdit trusts its patches, and would make a list a billion long for one that asked. */
function fits(scene: Scene, { op, path }: Patch): boolean {
  let inner: unknown = scene;
  for (const key of path) {
    if (inner !== undefined && (typeof inner !== "object" || inner === null)) return false;
    const list = inner === undefined && typeof key === "number" ? [] : inner;
    if (Array.isArray(list) ? typeof key !== "number" || key > list.length : typeof key !== "string") return false;
    inner = inner && Object.hasOwn(inner, key) ? (inner as Record<string | number, unknown>)[key] : undefined;
  }
  return path.length > 0 && (op === "set" || typeof path.at(-1) === "number");
}

/** The scene with the edits of a replay made. Throws a LinkError if they do not lead to one. */
export function sceneAfter(start: Scene, { log }: Replay): Scene {
  let scene = start;
  for (const [step, commands] of log) {
    for (const patch of commands.flatMap((command) => (command.type === "edit" ? command.edit.patches : []))) {
      if (!fits(scene, patch))
        throw invalidLink(`The edit at step ${step} is of "${placeOf(patch.path)}", which the scene does not have.`);
      scene = applyEdit(scene, { patches: [patch] });
    }
  }
  try {
    return scene === start ? start : readScene(scene);
  } catch (error) {
    throw error instanceof SceneError ? invalidLink(error.message) : error;
  }
}
