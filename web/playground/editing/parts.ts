import type { JointType } from "../../binding/joint-types.js";
import {
  add,
  conjugate,
  IDENTITY,
  length,
  multiply,
  normalize,
  normalizeQuad,
  type Quad,
  rotate,
  scale,
  subtract,
  type Triple,
  ZERO,
} from "../../binding/math.js";
import { SHAPE_KEYS, type ShapeType } from "../../binding/shapes.js";
import type { SpaceType } from "../../binding/space.js";
import { equal } from "../../scene/equal.js";
import {
  DEFAULT_GRAVITY,
  GEOM_SCHEMAS,
  type GeomDef,
  type JointDef,
  type NodeDef,
  type Scene,
  SPACE_SCHEMAS,
  type SpaceDef,
} from "../../scene/format.js";
import { stemOf } from "../../scene/names.js";
import { planScene } from "../../scene/plan.js";
import { rounded } from "./refs.js";
import { insertNodes, namers, nodeIndex, type Placed, tidy, withList, withValues } from "./structure.js";
import { jointTemplate, SHAPES } from "./templates.js";

/** Changes that make a geom, a body or a joint, or turn one into another kind. */

export interface Pose {
  position: Triple;
  quaternion: Quad;
}

export const poseOf = (def: Partial<Pose> = {}): Pose => ({
  position: def.position ?? ZERO,
  quaternion: normalizeQuad(def.quaternion ?? IDENTITY),
});

/** A pose as a file holds it: rounded, and without what is the default. */
export function storedPose({ position, quaternion }: Pose): Partial<Pose> {
  const [place, turn] = [rounded(position), rounded(quaternion, 5)];
  return { position: equal(place, ZERO) ? undefined : place, quaternion: equal(turn, IDENTITY) ? undefined : turn };
}

const defined = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined)) as Value;

const keptKeys = (def: object, allowed: object): object =>
  Object.fromEntries(Object.entries(def).filter(([key]) => key in allowed));

export function upOf(scene: Scene): Triple {
  const gravity = scene.world?.gravity ?? DEFAULT_GRAVITY;
  return length(gravity) > 0 ? rounded(normalize(scale(gravity, -1))) : [0, 1, 0];
}

export function floorFor(scene: Scene): GeomDef {
  const up = upOf(scene);
  const aligned = up.some((part) => Math.abs(part) === 1);
  if (!aligned) return { type: "plane", normal: up };
  return {
    type: "box",
    size: up.map((part) => (part === 0 ? 12 : 0.4)) as unknown as Triple,
    position: rounded(scale(up, -0.2)),
  };
}

/** Adds a node to a space. A `moving` geom gets a body, placed above the last few so that they fall on each other. */
export function addNode(
  scene: Scene,
  parent: string,
  template: NodeDef,
  moving = false,
): { scene: Scene; name: string } {
  const names = namers(scene);
  const name = template.name === undefined ? names.node.numbered(stemOf(template)) : names.node.like(template.name);
  if (!moving) return { scene: insertNodes(scene, parent, [Object.assign({ name }, template, { name })]), name };
  const place = (scene.bodies?.length ?? 0) % 12;
  const body = {
    name: names.body.numbered("Body"),
    position: rounded(add(scale(upOf(scene), 1 + 1.25 * place), [0.15 * (place % 3), 0, 0])),
  };
  const geom = Object.assign({ name }, template, { name, body: body.name });
  return { scene: withList(insertNodes(scene, parent, [geom]), "bodies", [...(scene.bodies ?? []), body]), name };
}

/** Puts a geom on a body, on a new one (true) or on none (undefined). It stays where it is in the start state. */
export function attach(scene: Scene, name: string, to: string | true | undefined): Scene {
  const { def, path } = nodeIndex(scene).get(name) as Placed & { def: GeomDef };
  const bodyPose = (body?: string) => poseOf(planScene(scene).bodies.get(body as string)?.def);
  const [from, offset] = [bodyPose(def.body), poseOf(def)];
  const world = {
    position: add(from.position, rotate(from.quaternion, offset.position)),
    quaternion: multiply(from.quaternion, offset.quaternion),
  };
  const body = to === true ? namers(scene).body.numbered("Body") : to;
  const frame = to === true ? world : bodyPose(to);
  const back = conjugate(frame.quaternion);
  const pose = storedPose({
    position: rotate(back, subtract(world.position, frame.position)),
    quaternion: multiply(back, world.quaternion),
  });
  const result = withValues(scene, [path, defined({ ...def, body, ...pose })]);
  return tidy(
    to === true
      ? withList(result, "bodies", [...(scene.bodies ?? []), defined({ name: body, ...storedPose(world) })])
      : result,
    scene,
  );
}

/** A geom as another shape, with every other property that the new shape can have. */
export function reshaped(def: GeomDef, type: ShapeType): GeomDef {
  const rest = Object.fromEntries(Object.entries(def).filter(([key]) => !SHAPE_KEYS[def.type].includes(key)));
  return { ...keptKeys(rest, GEOM_SCHEMAS[type].entries), ...SHAPES[type] };
}

export const asSpaceKind = (def: SpaceDef, type: SpaceType): SpaceDef => ({
  ...keptKeys(def, SPACE_SCHEMAS[type].entries),
  type,
});

export function jointBetween(scene: Scene, type: JointType, bodies: JointDef["bodies"]): JointDef {
  const [first, second] = bodies.flatMap((name) =>
    name === null ? [] : [poseOf(planScene(scene).bodies.get(name)?.def).position],
  );
  return jointTemplate(type, bodies, first, second);
}

export function addJoint(scene: Scene, type: JointType, bodies: JointDef["bodies"]): { scene: Scene; name: string } {
  const name = namers(scene).joint.numbered("Joint");
  return {
    scene: withList(scene, "joints", [...(scene.joints ?? []), { name, ...jointBetween(scene, type, bodies) }]),
    name,
  };
}

/** A shape stretched along its own axes. Round shapes follow the axis that changed most. */
export function resized(def: GeomDef, factors: Triple, step: number): GeomDef {
  const size = (value: number, factor: number) => {
    return factor === 1
      ? value
      : Math.max(Number((Math.round(Math.abs(value * factor) / step) * step).toFixed(3)), step);
  };
  const most = (...candidates: number[]) => candidates.reduce((a, b) => (Math.abs(b - 1) > Math.abs(a - 1) ? b : a));
  const stretch = <List extends readonly number[]>(list: List) =>
    rounded(
      list.map((value, i) => value * Math.abs(factors[i % 3])),
      5,
    ) as unknown as List;
  const [x, y, z] = factors;
  switch (def.type) {
    case "box":
      return { ...def, size: [size(def.size[0], x), size(def.size[1], y), size(def.size[2], z)] };
    case "sphere":
      return { ...def, radius: size(def.radius, most(x, y, z)) };
    case "capsule":
    case "cylinder":
      return { ...def, radius: size(def.radius, most(x, y)), length: size(def.length, z) };
    case "ray":
      return { ...def, length: size(def.length, z) };
    case "convex":
      return { ...def, points: def.points.map(stretch) };
    case "trimesh":
      return { ...def, vertices: stretch(def.vertices) };
    case "heightfield":
      return {
        ...def,
        size: [size(def.size[0], x), size(def.size[1], z)],
        heights: rounded(
          def.heights.map((height) => height * y),
          5,
        ),
      };
    case "plane":
      return def;
  }
}
