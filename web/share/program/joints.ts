import { AXIS_FRAMES, type JointSettings, numbered } from "../../binding/joint-options.js";
import { type JointType, jointTable } from "../../binding/joint-types.js";
import { subtract, type Triple, ZERO } from "../../binding/math.js";
import type { JointDef } from "../../scene/format.js";
import { block, comment, number, vector, when } from "./text.js";

/** In ODE only these have an ERP and a CFM of their own. */
const SOFT_TYPES: JointType[] = ["ball", "fixed", "dball", "dhinge", "transmission"];

export const losesSoftness = (def: JointDef): boolean =>
  !SOFT_TYPES.includes(def.type) && ("erp" in def || "cfm" in def);

const TRANSMISSIONS = {
  parallel: "dTransmissionParallelAxes",
  intersecting: "dTransmissionIntersectingAxes",
  chain: "dTransmissionChainDrive",
};

const set = (what: string, ...values: (string | number)[]): string =>
  `dJointSet${what}(${["joint", ...values].join(", ")});`;
const setIfGiven = (what: string, value: number | undefined): string[] =>
  value === undefined ? [] : [set(what, number(value))];

function motorAxes(def: JointDef & { type: "amotor" | "lmotor" }): string[] {
  const kind = def.type === "amotor" ? "AMotor" : "LMotor";
  if (def.type === "amotor" && def.mode === "euler") {
    return [
      set("AMotorMode", "dAMotorEuler"),
      set("AMotorAxis", 0, 1, vector(def.axis)),
      set("AMotorAxis", 2, 2, vector(def.axis3 as Triple)),
    ];
  }
  const axes = [def.axis, def.axis2, def.axis3].filter((axis) => axis !== undefined);
  const frameOf = (i: number) => AXIS_FRAMES.indexOf(def[numbered("frame", i)] ?? "world");
  return [
    set(`${kind}NumAxes`, axes.length),
    ...axes.map((axis, i) => set(`${kind}Axis`, i, frameOf(i), vector(axis))),
  ];
}

function wheel({ anchor, anchor2, axis, axis2, bodies }: JointDef & { type: "hinge2" }, second: string): string[] {
  const axes = block("", [
    `const dVector3 steering = {${vector(axis)}, 0}, axle = {${vector(axis2)}, 0};`,
    set("Hinge2Axes", "steering", "axle"),
  ]);
  if (!anchor2 || bodies[1] === null) return axes;
  const shift = (by: Triple) => `shiftBody(${second}, ${vector(by)});`;
  return [
    ...axes,
    "/* The spring starts compressed: it is anchored with the wheel where it would be at rest. */",
    shift(subtract(anchor, anchor2)),
    set("Hinge2Anchor", vector(anchor)),
    shift(subtract(anchor2, anchor)),
  ];
}

function ownGeometry(def: JointDef, second: string): string[] {
  switch (def.type) {
    case "hinge2":
      return wheel(def, second);
    case "fixed":
      return [set("Fixed")];
    case "amotor":
    case "lmotor":
      return motorAxes(def);
    case "dball":
      return setIfGiven("DBallDistance", def.distance);
    case "transmission":
      return [
        set("TransmissionMode", TRANSMISSIONS[def.mode ?? "parallel"]),
        ...(def.axis2
          ? [set("TransmissionAxis1", vector(def.axis)), set("TransmissionAxis2", vector(def.axis2))]
          : [set("TransmissionAxis", vector(def.axis))]),
        ...setIfGiven("TransmissionRatio", def.ratio),
        ...setIfGiven("TransmissionRadius1", def.radius),
        ...setIfGiven("TransmissionRadius2", def.radius2),
        ...setIfGiven("TransmissionBacklash", def.backlash),
      ];
    default:
      return [];
  }
}

function parameters(def: JointDef): string[] {
  const settings: JointSettings = def;
  const kind = jointTable(def.type).create.replace("dJointCreate", "");
  return [0, 1, 2].flatMap((i) => {
    const [limit, motor] = [settings[numbered("limit", i)], settings[numbered("motor", i)]];
    const values = {
      LoStop: limit?.min,
      HiStop: limit?.max,
      Bounce: limit?.bounce,
      StopERP: limit?.erp,
      StopCFM: limit?.cfm,
      Vel: motor?.velocity,
      FMax: motor?.maxForce,
      ...(i === 0 && { SuspensionERP: settings.suspension?.erp, SuspensionCFM: settings.suspension?.cfm }),
      ...(i === 0 && SOFT_TYPES.includes(def.type) && { ERP: settings.erp, CFM: settings.cfm }),
    };
    return Object.entries(values).flatMap(([name, value]) => {
      if (value === undefined) return [];
      return def.type === "plane2d"
        ? set(`Plane2D${["X", "Y", "Angle"][i]}Param`, `dParam${name}`, number(value))
        : set(`${kind}Param`, numbered(`dParam${name}`, i), number(value));
    });
  });
}

/** `bodyOf` gives the C expression for a body. */
export function jointLines(def: JointDef, bodyOf: (name: string) => string): string[] {
  const { create, setAnchors = [], setAxes = [] } = jointTable(def.type);
  const [first, second] = def.bodies.map((name) => (name === null ? "0" : bodyOf(name)));
  const given = def as unknown as Record<string, Triple | undefined>;
  const place = (key: string) => (call: string, i: number) =>
    `${call}(joint, ${vector(given[numbered(key, i)] ?? ZERO)});`;
  return [
    `joint = ${create}(world, 0); ${comment(def.name as string)}`,
    `dJointAttach(joint, ${first}, ${second});`,
    ...setAnchors.map(place("anchor")),
    ...setAxes.map(place("axis")),
    ...ownGeometry(def, second),
    ...parameters(def),
    ...when(def.collide, "dJointSetData(joint, &letsBodiesCollide);"),
    ...when(def.enabled === false, "dJointDisable(joint);"),
  ];
}
