import { computed, signal } from "@preact/signals";
import { narrowSteps } from "../../viewer/narrow.js";
import { currentView } from "../state/run.js";
import { trace } from "../walk/cursor.js";

export const narrowTest = computed(() => narrowSteps(trace.value, currentView()?.probe));

/** The step in hand. Past the end it is the last, so that the result stays on show while the shapes are dragged. */
export const narrowCursor = signal(Infinity);
export const narrowIndex = computed(() => Math.min(narrowCursor.value, narrowTest.value.steps.length - 1));

export function stepNarrow(by: number): void {
  const to = Math.max(narrowIndex.value + by, 0);
  narrowCursor.value = to >= narrowTest.value.steps.length - 1 ? Infinity : to;
}
