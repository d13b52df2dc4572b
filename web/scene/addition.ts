import type { Builder } from "./builder.js";
import { fail, SceneError } from "./errors.js";
import { isObject } from "./fields.js";
import { type BodyDef, type GeomDef, isGeomDef, type JointDef } from "./format.js";
import { alive, type Built, find, type Model } from "./model.js";
import { copyAsJson } from "./read.js";
import { tidyScene } from "./tidy.js";
import { validateScene } from "./validate.js";

/** What `Simulation.add` puts into a running world. Geoms go into `space`, or else the root. */
export interface Addition {
  bodies?: BodyDef[];
  geoms?: GeomDef[];
  joints?: JointDef[];
  space?: string;
}

type Entries = Map<string, Built<unknown, { destroyed: boolean }>>;

/** Checks an addition by the rules of a scene, and returns a copy in the plain spelling. */
export function readAddition(addition: Addition, root: string): Required<Addition> {
  if (!isObject(addition)) fail([], "an addition must be an object with bodies, geoms or joints");
  const { bodies = [], geoms = [], joints = [], space = root, ...rest } = copyAsJson(addition) as Addition;
  for (const key of Object.keys(rest))
    fail([key], "is not a known key. The keys here are bodies, geoms, joints, space.");
  try {
    validateScene(tidyScene({ version: 1, bodies, space: { type: "simple", children: geoms }, joints }));
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    throw new SceneError(
      error.issues.map(({ path, cause }) => ({
        path: path[0] === "space" ? ["geoms", ...path.slice(2)] : path,
        cause,
      })),
    );
  }
  return { bodies, geoms, joints, space };
}

/** Builds all of an addition, or none of it. `nextName` names what has no name. */
export function buildAddition(
  builder: Builder,
  model: Model,
  { bodies, geoms, joints, space }: Required<Addition>,
  nextName: () => string,
): void {
  find(model.spaces, "space", space);
  const undo: (() => void)[] = [];
  const place = <Def extends { name?: string }>(def: Def, key: string, i: number, ...taken: Entries[]) => {
    const name = def.name ?? nextName();
    if (taken.some((names) => alive(names.get(name))))
      fail([key, i, "name"], `the name ${JSON.stringify(name)} is already taken`);
    return { def: { ...def, name }, path: [key, i], parent: space, spawned: true };
  };
  try {
    for (const [i, def] of bodies.entries()) {
      const planned = place(def, "bodies", i, model.bodies);
      undo.push(() => builder.removeBodies([def.name]));
      builder.putBody(planned);
    }
    for (const [i, def] of geoms.entries()) {
      if (!isGeomDef(def)) fail(["geoms", i, "type"], "must be a kind of geom");
      if (def.body !== undefined) find(model.bodies, "body", def.body);
      const planned = place(def, "geoms", i, model.geoms, model.spaces);
      builder.putGeom(planned);
      undo.push(() => builder.removeGeom(planned.def.name));
    }
    builder.weighBodies();
    for (const [i, def] of joints.entries()) {
      for (const name of def.bodies) if (name !== null) find(model.bodies, "body", name);
      const planned = place(def, "joints", i, model.joints);
      builder.putJoint(planned);
      undo.push(() => builder.removeJoint(planned.def.name));
    }
    builder.putToSleep();
  } catch (error) {
    for (const step of undo.reverse()) step();
    builder.weighBodies();
    throw error;
  }
}
