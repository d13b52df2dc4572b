import type { Space } from "../binding/space.js";
import type { World } from "../binding/world.js";
import type { Scene } from "./format.js";
import { Namer } from "./names.js";
import { readScene } from "./read.js";

/**
 * The present state of any world as a scene, which the playground opens: its bodies and joints, and the geoms under
 * `root`. A near callback cannot be saved, so the scene uses the world's `surface` and `strategy`.
 */
export function saveScene(world: World, root: Space): Scene {
  const { context, pointer, timestep } = world;
  const { c, engine } = context;
  const space = context.own("root", root, "space");
  const size = c.nbWorldWriteScene(pointer, space, timestep, 0, 0) + 1;
  engine.check();
  const text = engine.buffer(size);
  c.nbWorldWriteScene(pointer, space, timestep, text, size);
  engine.check();

  // The engine names each object after its id. Those that have a name of their own get that, as far as it is unique.
  const nodes = new Namer([]);
  const namers: Record<string, Namer> = { body: new Namer([]), joint: new Namer([]), geom: nodes, space: nodes };
  const names = new Map<string, string>();
  const renamed = engine
    .readText(text)
    .replace(
      /"(body|joint|geom|space)(\d+)"(?=[,\]}])/g,
      (quoted, kind: string, id: string, at: number, all: string) => {
        // An angular motor's frames are called "body1" and "body2" too.
        if (/"frame\d?": $/.test(all.slice(at - 10, at))) return quoted;
        if (!names.has(id)) names.set(id, namers[kind].like(world.byId(Number(id))?.name?.trim() || `${kind}${id}`));
        return JSON.stringify(names.get(id));
      },
    );
  return readScene(renamed);
}
