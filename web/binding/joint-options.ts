import type { Body } from "./body.js";
import { direction, knownKeys, oneOf, positive, size, vector } from "./checks.js";
import type { Context } from "./context.js";
import { NestboxError } from "./error.js";
import type { Pointer } from "./exports.js";
import { type JointType, jointTable } from "./joint-types.js";
import { add, subtract, toTriple, type VectorLike } from "./math.js";

/** The stops of one freedom, in radians or metres from the pose at creation. */
export interface Limit {
  min?: number;
  max?: number;
  bounce?: number;
  erp?: number;
  cfm?: number;
}

/** Drives one freedom at `velocity`, with a force or torque up to `maxForce`. At zero velocity it is dry friction. */
export interface Motor {
  velocity?: number;
  maxForce: number;
}

/** The settings that can change while a joint exists. `limit2` and `motor2` act on the second freedom, and so on. */
export interface JointSettings {
  /** Whether the built-in pass collides the two bodies. Default false. */
  collide?: boolean;
  enabled?: boolean;
  erp?: number;
  cfm?: number;
  limit?: Limit | null;
  limit2?: Limit | null;
  limit3?: Limit | null;
  motor?: Motor | null;
  motor2?: Motor | null;
  motor3?: Motor | null;
  /** The spring of a hinge2 along its first axis. */
  suspension?: { erp?: number; cfm?: number };
}

export const AXIS_FRAMES = ["world", "body1", "body2"] as const;
export const AMOTOR_MODES = ["user", "euler"] as const;
export const TRANSMISSION_MODES = ["parallel", "intersecting", "chain"] as const;
type Frame = (typeof AXIS_FRAMES)[number];

interface MotorAxes {
  axis: VectorLike;
  axis2?: VectorLike;
  axis3?: VectorLike;
  /** What each axis turns with. Default: the world. */
  frame?: Frame;
  frame2?: Frame;
  frame3?: Frame;
}

/** Where a joint is, in world coordinates, with the bodies as they stand when it is created. */
export type JointGeometry =
  | { type: "ball"; anchor: VectorLike }
  | { type: "hinge" | "piston"; anchor: VectorLike; axis: VectorLike }
  | { type: "slider"; axis: VectorLike }
  /** `anchor2` is the wheel's end of the suspension, for one that starts compressed. */
  | { type: "hinge2"; anchor: VectorLike; anchor2?: VectorLike; axis: VectorLike; axis2: VectorLike }
  | { type: "universal" | "pr"; anchor: VectorLike; axis: VectorLike; axis2: VectorLike }
  | { type: "pu"; anchor: VectorLike; axis: VectorLike; axis2: VectorLike; axis3: VectorLike }
  | { type: "fixed" | "plane2d" | "null" }
  /** In "euler" mode, `axis` is in body 1, `axis3` is in body 2, and the angles are computed. */
  | ({ type: "amotor"; mode?: (typeof AMOTOR_MODES)[number] } & MotorAxes)
  | ({ type: "lmotor" } & MotorAxes)
  | { type: "dball"; anchor: VectorLike; anchor2: VectorLike; distance?: number }
  | { type: "dhinge"; anchor: VectorLike; anchor2: VectorLike; axis: VectorLike }
  | {
      type: "transmission";
      mode?: (typeof TRANSMISSION_MODES)[number];
      anchor: VectorLike;
      anchor2: VectorLike;
      axis: VectorLike;
      /** For "intersecting". */
      axis2?: VectorLike;
      /** For "parallel": the radius of the first wheel over that of the second. */
      ratio?: number;
      /** For "chain". */
      radius?: number;
      radius2?: number;
      backlash?: number;
    };

export type JointOptions = JointGeometry &
  JointSettings & {
    name?: string;
    /** null is the static world. */
    bodies: readonly [Body | null, Body | null];
    /** Whether to record the forces that the joint applies; see `Joint.feedback`. */
    feedback?: boolean;
  };

/** The key of the n-th of something: axis, axis2, axis3. */
export const numbered = <Key extends string>(key: Key, index: number) =>
  (index === 0 ? key : `${key}${index + 1}`) as Key | `${Key}2` | `${Key}3`;

const keys = (key: string, count = 0): string[] => Array.from({ length: count }, (_, i) => numbered(key, i));

const SPECIAL_KEYS: Partial<Record<JointType, string[]>> = {
  hinge2: ["anchor2", ...keys("axis", 2)],
  amotor: ["mode", ...keys("axis", 3), ...keys("frame", 3)],
  lmotor: [...keys("axis", 3), ...keys("frame", 3)],
  dball: ["distance"],
  transmission: ["mode", ...keys("axis", 2), "ratio", ...keys("radius", 2), "backlash"],
};

export function settingKeys(type: JointType): string[] {
  const { limits, motors } = jointTable(type);
  const own = [
    ...(type === "null" || type === "plane2d" ? [] : ["erp", "cfm"]),
    ...(type === "hinge2" ? ["suspension"] : []),
  ];
  return ["collide", "enabled", ...own, ...keys("limit", limits), ...keys("motor", motors)];
}

export function geometryKeys(type: JointType): string[] {
  const { setAnchors, setAxes } = jointTable(type);
  return [...keys("anchor", setAnchors?.length), ...keys("axis", setAxes?.length), ...(SPECIAL_KEYS[type] ?? [])];
}

export function checkJointKeys(options: JointOptions): void {
  const { type } = options;
  knownKeys(`A ${type} joint`, options, ["type", "name", "bodies", "feedback"], geometryKeys(type), settingKeys(type));
}

type Variant<Type extends JointType> = JointGeometry & { type: Type };

function placeMotorAxes({ c }: Context, joint: Pointer, geometry: Variant<"amotor" | "lmotor">): void {
  const angular = geometry.type === "amotor";
  if (angular && oneOf("mode", geometry.mode ?? "user", AMOTOR_MODES) === 1) {
    if (geometry.axis2 ?? geometry.frame ?? geometry.frame2 ?? geometry.frame3) {
      throw new NestboxError(
        'In "euler" mode give only axis and axis3: the second axis and the frames follow from them',
      );
    }
    c.dJointSetAMotorMode(joint, 1);
    c.dJointSetAMotorAxis(joint, 0, 1, ...direction("axis", geometry.axis));
    c.dJointSetAMotorAxis(joint, 2, 2, ...direction("axis3", geometry.axis3 as VectorLike));
    return;
  }
  const count = geometry.axis3 ? 3 : geometry.axis2 ? 2 : 1;
  (angular ? c.dJointSetAMotorNumAxes : c.dJointSetLMotorNumAxes)(joint, count);
  for (let i = 0; i < count; i++) {
    const frame = oneOf(numbered("frame", i), geometry[numbered("frame", i)] ?? "world", AXIS_FRAMES);
    const axis = direction(numbered("axis", i), geometry[numbered("axis", i)] as VectorLike);
    (angular ? c.dJointSetAMotorAxis : c.dJointSetLMotorAxis)(joint, i, frame, ...axis);
  }
}

function placeWheel(context: Context, joint: Pointer, { anchor, anchor2, axis, axis2 }: Variant<"hinge2">): void {
  const { c, engine } = context;
  c.dJointSetHinge2Axes(
    joint,
    engine.writeFloats(direction("axis", axis)),
    engine.writeFloats(direction("axis2", axis2), 4),
  );
  const wheel = context.find<Body>(c.dJointGetBody(joint, 1));
  if (anchor2 === undefined || !wheel) return;
  // ODE sets both ends at one point, so the wheel goes to where the spring is at rest for a moment.
  const { position } = wheel;
  wheel.position = add(toTriple(position), subtract(toTriple(anchor), vector("anchor2", anchor2)));
  c.dJointSetHinge2Anchor(joint, ...toTriple(anchor));
  wheel.position = position;
}

function placeTransmission({ c }: Context, joint: Pointer, geometry: Variant<"transmission">): void {
  const { mode = "parallel", axis, axis2, ratio, radius, radius2, backlash = 0 } = geometry;
  c.dJointSetTransmissionMode(joint, oneOf("mode", mode, TRANSMISSION_MODES));
  const belongs = { axis2: "intersecting", ratio: "parallel", radius: "chain", radius2: "chain" } as const;
  for (const [key, needed] of Object.entries(belongs)) {
    if (geometry[key as keyof typeof belongs] !== undefined && mode !== needed) {
      throw new NestboxError(`${key} applies only in "${needed}" mode`);
    }
  }
  if (mode === "intersecting") {
    c.dJointSetTransmissionAxis1(joint, ...direction("axis", axis));
    c.dJointSetTransmissionAxis2(joint, ...direction("axis2", axis2 as VectorLike));
  } else c.dJointSetTransmissionAxis(joint, ...direction("axis", axis));
  if (mode === "parallel") c.dJointSetTransmissionRatio(joint, positive("ratio", ratio ?? 1));
  if (mode === "chain") {
    c.dJointSetTransmissionRadius1(joint, positive("radius", radius as number));
    c.dJointSetTransmissionRadius2(joint, positive("radius2", radius2 as number));
  }
  c.dJointSetTransmissionBacklash(joint, size("backlash", backlash));
}

/** Sets the anchors and axes of an attached joint. */
export function placeJoint(context: Context, joint: Pointer, geometry: JointGeometry): void {
  const { c, engine } = context;
  const { setAnchors = [], setAxes = [] } = jointTable(geometry.type);
  const given = geometry as unknown as Record<string, VectorLike>;
  for (const [i, set] of setAnchors.entries())
    c[set](joint, ...vector(numbered("anchor", i), given[numbered("anchor", i)]));
  const axes = setAxes.map((_, i) => direction(numbered("axis", i), given[numbered("axis", i)]));
  for (const [i, set] of setAxes.entries()) c[set](joint, ...axes[i]);

  if (geometry.type === "hinge2") placeWheel(context, joint, geometry);
  else if (geometry.type === "fixed") c.dJointSetFixed(joint);
  else if (geometry.type === "amotor" || geometry.type === "lmotor") placeMotorAxes(context, joint, geometry);
  else if (geometry.type === "transmission") placeTransmission(context, joint, geometry);
  else if (geometry.type === "dball" && geometry.distance !== undefined) {
    c.dJointSetDBallDistance(joint, size("distance", geometry.distance));
  }
  engine.check();
}
