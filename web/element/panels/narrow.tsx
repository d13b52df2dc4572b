import { chosenAxis, type NarrowStep, narrowSteps } from "../../viewer/narrow.js";
import { describeStep } from "../../viewer/narrow-words.js";
import { traceOf } from "../readings.js";
import { type PanelProps, Rows } from "./rows.js";

/** What the engine did for the pair. The chosen row is drawn in the view. */
export function NarrowPanel({ t, view, highlight, onHighlight }: PanelProps) {
  const { steps } = narrowSteps(traceOf(view), view.probe);
  if (!view.probe && steps.length === 0) return <p class="hint">{t("pauseFirst")}</p>;
  const chosen = Math.min(highlight.narrowIndex ?? Infinity, steps.length - 1);
  const row = (step: NarrowStep, index: number) => {
    const [text, note] = describeStep(t, step);
    const narrowIndex = index === steps.length - 1 ? undefined : index;
    return {
      text: chosenAxis(step) ? <b>{text}</b> : text,
      note,
      current: index === chosen,
      choose: () => onHighlight({ ...highlight, narrowIndex }),
    };
  };
  return <Rows t={t} items={steps} row={row} />;
}
