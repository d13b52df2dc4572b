import { fail, type Path, placeOf, suggestion } from "./errors.js";
import {
  type BodyDef,
  type GeomDef,
  isSpaceDef,
  type JointDef,
  type NodeDef,
  type Scene,
  type SpaceDef,
} from "./format.js";
import { checkLimits } from "./limits.js";
import { expandRepeat } from "./repeat.js";

export interface Planned<Def> {
  def: Def;
  /** Where the file says so. For a copy, that is its repeat. */
  path: Path;
  /** The name of the space that holds it. */
  parent?: string;
  /** The name of the repeat that made it. */
  repeat?: string;
}

/** Everything that a scene asks for, by name, with repeats expanded. Spaces come before the spaces in them. */
export interface Plan {
  bodies: Map<string, Planned<BodyDef>>;
  spaces: Map<string, Planned<SpaceDef>>;
  geoms: Map<string, Planned<GeomDef>>;
  joints: Map<string, Planned<JointDef>>;
}

const plans = new WeakMap<Scene, Plan>();

function claim(names: Map<string, Path>, name: string, path: Path): void {
  const first = names.get(name);
  if (first) fail([...path, "name"], `the name ${JSON.stringify(name)} is already taken by ${placeOf(first)}`);
  names.set(name, path);
}

function checkReference(name: string | null | undefined, known: Map<string, unknown>, noun: string, path: Path): void {
  if (typeof name === "string" && !known.has(name)) {
    fail(path, `there is no ${noun} named ${JSON.stringify(name)}.${suggestion(name, known.keys())}`);
  }
}

function checkReferences(scene: Scene, { bodies, geoms, joints }: Plan): void {
  for (const { def, path } of geoms.values()) checkReference(def.body, bodies, "body", [...path, "body"]);
  for (const { def, path } of joints.values()) {
    for (const [i, name] of def.bodies.entries()) checkReference(name, bodies, "body", [...path, "bodies", i]);
  }
  checkReference(scene.camera?.follow, bodies, "body", ["camera", "follow"]);
  for (const [i, view] of (scene.views ?? []).entries())
    checkReference(view.follow, bodies, "body", ["views", i, "follow"]);
  for (const [i, label] of (scene.labels ?? []).entries()) {
    for (const [j, name] of label.geoms.entries()) checkReference(name, geoms, "geom", ["labels", i, "geoms", j]);
  }
  for (const key of ["parameters", "views"] as const) {
    const names = new Map<string, Path>();
    for (const [i, { name }] of (scene[key] ?? []).entries()) claim(names, name, [key, i]);
  }
}

/** Flattens a valid scene in which everything is named, and checks its names and references. */
export function planScene(scene: Scene): Plan {
  const known = plans.get(scene);
  if (known) return known;
  checkLimits(scene);
  const plan: Plan = { bodies: new Map(), spaces: new Map(), geoms: new Map(), joints: new Map() };
  const [bodyNames, nodeNames, jointNames] = [0, 1, 2].map(() => new Map<string, Path>());

  const addBody = (planned: Planned<BodyDef>) => {
    claim(bodyNames, planned.def.name, planned.path);
    plan.bodies.set(planned.def.name, planned);
  };
  const visit = (def: NodeDef, path: Path, parent?: string, repeat?: string) => {
    const name = def.name as string;
    claim(nodeNames, name, path);
    if (isSpaceDef(def)) {
      plan.spaces.set(name, { def, path, parent });
      for (const [i, child] of (def.children ?? []).entries()) visit(child, [...path, "children", i], name);
    } else if (def.type === "repeat") {
      for (const copy of expandRepeat(def)) {
        if (copy.body) addBody({ def: copy.body, path, repeat: name });
        visit(copy.geom, path, parent, name);
      }
    } else plan.geoms.set(name, { def, path, parent, repeat });
  };

  for (const [i, def] of (scene.bodies ?? []).entries()) addBody({ def, path: ["bodies", i] });
  visit(scene.space, ["space"]);
  for (const [i, def] of (scene.joints ?? []).entries()) {
    claim(jointNames, def.name as string, ["joints", i]);
    plan.joints.set(def.name as string, { def, path: ["joints", i] });
  }
  checkReferences(scene, plan);
  plans.set(scene, plan);
  return plan;
}
