import { AXIS_FRAMES, type JointSettings, type Limit, numbered } from "../../binding/joint-options.js";
import { jointTable } from "../../binding/joint-types.js";
import type { Triple } from "../../binding/math.js";
import type { JointDef } from "../../scene/format.js";
import { number, vector, when } from "./text.js";

/** The limits that ODE's stops cannot stand for, because its angles wrap at ±π. The program counts their turns. */

/** In radians. Beyond it, a joint that overshoots its stop in a step could wrap, and be pushed on the wrong way. */
const WIDEST_STOP = 2.5;

const COUNTING = `/* ODE's angles wrap at pi, and its stops with them. So for a limit that reaches further, this program counts the turns,
 * and an angular motor beside the joint holds the stop. */
typedef struct Limit {
  dJointID joint, stop;
  dReal low, high, total;
  dQuaternion rotations[2]; /* Of the stop's bodies, when the total was last counted. */
} Limit;

/* Tells the stop how far it is from the nearer end. */
static void setTotal(Limit *limit, dReal total) {
  int isLow = total - limit->low < limit->high - total, isLock = limit->low == limit->high;
  dJointSetAMotorParam(limit->stop, dParamLoStop, isLow || isLock ? 0 : -dInfinity);
  dJointSetAMotorParam(limit->stop, dParamHiStop, !isLow || isLock ? 0 : dInfinity);
  dJointSetAMotorAngle(limit->stop, 0, total - (isLow ? limit->low : limit->high));
  limit->total = total;
  for (int side = 0; side < 2 && dJointGetBody(limit->stop, side); side++) {
    dBodyCopyQuaternion(dJointGetBody(limit->stop, side), limit->rotations[side]);
  }
}

static dJointID addLimit(Limit *limit, dJointID joint, dBodyID first, dBodyID second, dReal low, dReal high) {
  limit->joint = joint;
  limit->stop = dJointCreateAMotor(world, 0);
  limit->low = low;
  limit->high = high;
  dJointAttach(limit->stop, first, second);
  dJointSetAMotorNumAxes(limit->stop, 1);
  setTotal(limit, 0);
  return limit->stop;
}

/* After a step: of all the totals that give this angle, takes the nearest to where the spins lead. */
static void countTurns(Limit *limit, dReal angle) {
  dReal expected = limit->total;
  dVector3 axis;
  dJointGetAMotorAxis(limit->stop, 0, axis);
  for (int side = 0; side < 2 && dJointGetBody(limit->stop, side); side++) {
    expected += (side ? -timestep : timestep) * dCalcVectorDot3(axis, dBodyGetAngularVel(dJointGetBody(limit->stop, side)));
  }
  setTotal(limit, expected + (dReal)remainder(angle - expected, 2 * M_PI));
}`;

const ADDING_UP = `/* An angular motor in user mode measures no angle, so this adds the turn of the last step to the total. */
static dReal angleAfterStep(const Limit *limit) {
  dReal angle = limit->total;
  dVector3 axis;
  dJointGetAMotorAxis(limit->stop, 0, axis);
  for (int side = 0; side < 2 && dJointGetBody(limit->stop, side); side++) {
    dQuaternion turn;
    dQMultiply2(turn, dBodyGetQuaternion(dJointGetBody(limit->stop, side)), limit->rotations[side]);
    angle += (side ? -2 : 2) * (dReal)atan2(dCalcVectorDot3(axis, turn + 1), turn[0]);
  }
  return angle;
}`;

type Frame = (typeof AXIS_FRAMES)[number];

const isUserMotor = (def: JointDef): boolean => def.type === "amotor" && def.mode !== "euler";

/** The axis of a joint's angle, and what that turns with. Nothing for a freedom that cannot make whole turns. */
function axisOf(def: JointDef, freedom: number): { axis?: Triple; frame: Frame } | undefined {
  if (jointTable(def.type).freedoms?.[freedom]?.[0] !== "angle") return undefined;
  const axis = (def as unknown as Record<string, Triple>)[def.type === "piston" ? "axis" : numbered("axis", freedom)];
  if (def.type === "amotor" && isUserMotor(def)) return { axis, frame: def[numbered("frame", freedom)] ?? "world" };
  return { axis, frame: freedom === 0 ? "body1" : "body2" };
}

/** The limit of that freedom, if the program has to count turns for it. */
export function wideLimit(def: JointDef, freedom: number): Limit | undefined {
  const limit = (def as JointSettings)[numbered("limit", freedom)];
  if (!limit || !axisOf(def, freedom)?.axis || (limit.min === undefined && limit.max === undefined)) return undefined;
  const { min = -Infinity, max = Infinity } = limit;
  return isUserMotor(def) || Math.max(-min, max) > WIDEST_STOP ? limit : undefined;
}

export class WideLimits {
  /** For each limit, the C expression for its angle after a step. */
  readonly #angles: string[] = [];

  /** The statements that hold a freedom of `joint` within its limit. They leave the motor that does so in `stop`. */
  add(def: JointDef, freedom: number, { min = -Infinity, max = Infinity }: Limit, bodies: string[]): string[] {
    const limit = `limits[${this.#angles.length}]`;
    const getter = jointTable(def.type).freedoms?.[freedom][1];
    const measured = `${getter}(${limit}.joint${def.type === "amotor" ? `, ${freedom}` : ""})`;
    this.#angles.push(isUserMotor(def) ? `angleAfterStep(&${limit})` : measured);

    const { axis, frame } = axisOf(def, freedom) as { axis: Triple; frame: Frame };
    const relativeTo = frame === "body2" && bodies[1] === "0" ? "world" : frame;
    return [
      `stop = addLimit(&${limit}, joint, ${bodies.join(", ")}, ${number(min)}, ${number(max)});`,
      `dJointSetAMotorAxis(stop, 0, ${AXIS_FRAMES.indexOf(relativeTo)}, ${vector(axis)});`,
    ];
  }

  /** Ask once every joint has been seen, as for `counting`. */
  get declarations(): string[] {
    const { length } = this.#angles;
    const addsUp = this.#angles.some((angle) => angle.startsWith("angleAfterStep"));
    return when(length, COUNTING, ...when(addsUp, "", ADDING_UP), "", `static Limit limits[${length}];`);
  }

  /** What follows each step. */
  get counting(): string[] {
    return this.#angles.map((angle, i) => `countTurns(&limits[${i}], ${angle});`);
  }
}
