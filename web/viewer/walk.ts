import type { Trace, TraceKind } from "../binding/records.js";

export const PHASES = ["bounds", "spaces", "near", "collide", "joints", "solve", "integrate", "empty"] as const;
export type Phase = (typeof PHASES)[number];

/** The lines of the callback listing that a step can point at. */
export type Line =
  "root" | "near" | "collide2" | "interior1" | "interior2" | "jointed" | "collide" | "joint" | "step" | "empty";

/** One stop on the walk through a step. */
export interface WalkStep {
  kind: TraceKind;
  phase: Phase;
  line: Line;
  /** How deep it is in the tree of calls. */
  depth: number;
  /** Its record in the trace, and for a space call the one that ends it. -1 for a step that leaves no record. */
  record: number;
  end?: number;
  /** The ids of the geoms or spaces that it is about. */
  subjects: number[];
  /** How many contacts or contact joints it stands for. */
  count?: number;
}

const AFTER_COLLISION: Partial<Record<TraceKind, Phase>> = {
  solve: "solve",
  island: "solve",
  wake: "solve",
  integrate: "integrate",
  sweep: "integrate",
  sleep: "integrate",
  groupEmpty: "empty",
};

/**
 * Groups the records of a trace into stops, nested as the calls were. The built-in pass makes no joint objects, so
 * its hand-over of contacts to the solver, and the group that it need not empty, get stops with no record.
 */
export function walkSteps(trace: Trace, builtIn: boolean): WalkStep[] {
  const steps: WalkStep[] = [];
  /** The space calls in progress, each with the pair that its callback has now. */
  const calls: { call: WalkStep; near?: WalkStep }[] = [];
  for (let record = 0; record < trace.length; record++) {
    const kind = trace.kindAt(record);
    if (kind === "contact" || kind === "impulse" || kind === "response") continue;
    const { a, b, flags, values } = trace.at(record);
    const outer = calls.at(-1);
    const depth = outer ? (outer.near ?? outer.call).depth + 1 : 0;
    const push = (phase: Phase, line: Line, more: Partial<WalkStep> = {}): WalkStep => {
      steps.push({ kind, phase, line, depth, record, subjects: [a, b].filter((id) => id !== 0), ...more });
      return steps[steps.length - 1];
    };
    if (kind === "spaceCollide" || kind === "spaceCollide2") {
      const side = outer?.near?.subjects[0] === a ? "interior1" : "interior2";
      calls.push({ call: push("spaces", kind === "spaceCollide2" ? "collide2" : outer ? side : "root") });
    } else if (kind === "spaceEnd" && outer) {
      outer.call.end = record;
      calls.pop();
    } else if (kind === "bounds") push("bounds", outer?.call.line ?? "root");
    else if (kind === "near" && outer)
      outer.near = push("near", flags === 0 ? "near" : "jointed", { depth: outer.call.depth + 1 });
    else if (kind === "collide") {
      const count = values[0];
      push("collide", "collide", { count });
      if (builtIn && count > 0) push("joints", "joint", { kind: "contactJoint", count, end: record, record: -1 });
    } else if (kind === "contactJoint") {
      const last = steps.at(-1);
      if (last?.kind === kind) last.count = (last.count ?? 0) + 1;
      else push("joints", "joint", { count: 1, subjects: last?.subjects ?? [], end: last?.record });
    } else if (kind === "sweep" && outer) {
      // Inside a space call it is a look ahead, which places the contact. After the solve it is the last guard.
      push("collide", "collide");
    } else if (AFTER_COLLISION[kind]) {
      push(AFTER_COLLISION[kind], kind === "groupEmpty" ? "empty" : "step", {
        depth,
        ...(kind !== "sweep" && { subjects: [] }),
      });
    }
  }
  if (builtIn && steps.length > 0)
    steps.push({ kind: "groupEmpty", phase: "empty", line: "empty", depth: 0, record: -1, subjects: [] });
  return steps;
}
