import { TraceFlag } from "../binding/records.js";
import { AXIS_KINDS, type AxisKind, type NarrowStep } from "./narrow.js";
import { formatLength } from "./units.js";

const POLYGONS = ["reference", "incident", "clipped"] as const;

type Title = AxisKind | (typeof POLYGONS)[number] | "chosen" | "axis" | "simplex" | "points" | "result";
type Note = "gap" | "overlap" | "corners" | "edgeCount" | "kept";
type Translate = (key: `narrow.${Title | Note}` | "contactCount", values?: Record<string, string | number>) => string;

/** A step of the narrow phase, in the words of the page that shows it. */
export function describeStep(t: Translate, { kind, records }: NarrowStep): [title: string, note: string] {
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
      return [t(`narrow.${POLYGONS[flags] ?? "clipped"}`), t("narrow.edgeCount", { count })];
    case "point":
      return [t("narrow.points"), t("narrow.kept", { count, kept: records.filter((record) => record.flags).length })];
    case "contact":
      return [t("narrow.result"), t("contactCount", { count })];
  }
}
