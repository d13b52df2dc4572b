import { computed, signal } from "@preact/signals";
import { Trace, type TraceKind, type TraceRecord } from "../../binding/records.js";
import { currentView } from "../state/run.js";
import { trace } from "../walk/cursor.js";

/** One thing that the narrow phase did. The edges of a polygon, and the candidate points, are each taken together. */
export interface NarrowStep {
  kind: "axis" | "simplex" | "clip" | "point" | "contact";
  records: TraceRecord[];
}

const INNER: TraceKind[] = ["axis", "simplex", "clip", "point"];

function firstTest(source: Trace): TraceRecord[] {
  let at = 0;
  while (at < source.length && !INNER.includes(source.kindAt(at))) at++;
  const records: TraceRecord[] = [];
  for (; INNER.includes(source.kindAt(at)); at++) records.push(source.at(at));
  for (at++; records.length > 0 && source.kindAt(at) === "contact"; at++) records.push(source.at(at));
  return records;
}

/** The step's own test of the pair, or if it made none, a plain dCollide of the two. */
export const narrowTest = computed(() => {
  const own = trace.value ? firstTest(trace.value) : [];
  const probe = currentView()?.probe;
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
});

/** The step in hand. Past the end it is the last, so that the result stays on show while the shapes are dragged. */
export const narrowCursor = signal(Infinity);
export const narrowIndex = computed(() => Math.min(narrowCursor.value, narrowTest.value.steps.length - 1));

export function stepNarrow(by: number): void {
  const to = Math.max(narrowIndex.value + by, 0);
  narrowCursor.value = to >= narrowTest.value.steps.length - 1 ? Infinity : to;
}
