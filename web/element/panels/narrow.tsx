import { TraceFlag } from "../../binding/records.js";
import { AXIS_KINDS, chosenAxis, type NarrowStep, narrowSteps } from "../../viewer/narrow.js";
import { formatLength } from "../../viewer/units.js";
import { traceOf } from "../readings.js";
import type { Translate } from "../words.js";
import { type PanelProps, Rows } from "./rows.js";

const POLYGONS = ["narrow.reference", "narrow.incident", "narrow.clipped"] as const;

function describe(t: Translate, { kind, records }: NarrowStep): [text: string, note: string] {
  const { flags = 0, values = [] } = records[0] ?? {};
  const count = records.length;
  switch (kind) {
    case "axis":
      return [
        `${t(flags & TraceFlag.chosenAxis ? "narrow.chosen" : "narrow.axis")}: ${t(`narrow.${AXIS_KINDS[flags & 0xff] ?? "other"}`)}`,
        t(values[3] > 0 ? "narrow.gap" : "narrow.overlap", { distance: formatLength(Math.abs(values[3])) }),
      ];
    case "simplex":
      return [t("narrow.simplex"), t("narrow.corners", { count: flags })];
    case "clip":
      return [t(POLYGONS[flags] ?? "narrow.clipped"), t("narrow.edgeCount", { count })];
    case "point":
      return [t("narrow.points"), t("narrow.kept", { count, kept: records.filter((record) => record.flags).length })];
    case "contact":
      return [t("narrow.result"), t("contactCount", { count })];
  }
}

/** What the engine did for the pair. The chosen row is drawn in the view. */
export function NarrowPanel({ t, view, highlight, onHighlight }: PanelProps) {
  const { steps } = narrowSteps(traceOf(view), view.probe);
  if (!view.probe && steps.length === 0) return <p class="hint">{t("pauseFirst")}</p>;
  const chosen = Math.min(highlight.narrowIndex ?? Infinity, steps.length - 1);
  const row = (step: NarrowStep, index: number) => {
    const [text, note] = describe(t, step);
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
