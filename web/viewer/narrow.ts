import { Trace, TraceFlag, type TraceKind, type TraceRecord } from "../binding/records.js";

/** One thing that the narrow phase did. The edges of a polygon, and the candidate points, are each taken together. */
export interface NarrowStep {
  kind: "axis" | "simplex" | "clip" | "point" | "contact";
  records: TraceRecord[];
}

/** In the order of the engine's flags. */
export const AXIS_KINDS = ["face1", "face2", "edges", "cached", "other"] as const;
export type AxisKind = (typeof AXIS_KINDS)[number];

export const chosenAxis = ({ kind, records }: NarrowStep): AxisKind | undefined =>
  kind === "axis" && records[0].flags & TraceFlag.chosenAxis ? AXIS_KINDS[records[0].flags & 0xff] : undefined;

const INNER: TraceKind[] = ["axis", "simplex", "clip", "point"];

function firstTest(source: Trace): TraceRecord[] {
  let at = 0;
  while (at < source.length && !INNER.includes(source.kindAt(at))) at++;
  const records: TraceRecord[] = [];
  for (; INNER.includes(source.kindAt(at)); at++) records.push(source.at(at));
  for (at++; records.length > 0 && source.kindAt(at) === "contact"; at++) records.push(source.at(at));
  return records;
}

/** The step's own test of the focused pair, or if it made none, the plain dCollide of the two in `probe`. */
export function narrowSteps(
  trace: Trace | undefined,
  probe: Uint32Array | undefined,
): { steps: NarrowStep[]; inStep: boolean } {
  const own = trace ? firstTest(trace) : [];
  const records = own.length > 0 || !probe ? own : [...new Trace(probe)].filter(({ kind }) => kind !== "collide");
  const steps: NarrowStep[] = [];
  for (const record of records) {
    const last = steps.at(-1);
    const sameRun = last?.kind === record.kind && (record.kind !== "clip" || last.records[0].flags === record.flags);
    if (sameRun && record.kind !== "axis" && record.kind !== "simplex") last.records.push(record);
    else steps.push({ kind: record.kind as NarrowStep["kind"], records: [record] });
  }
  if (probe && steps.at(-1)?.kind !== "contact") steps.push({ kind: "contact", records: [] });
  return { steps, inStep: own.length > 0 };
}
