import { add, cross, normalize, scale, type Triple } from "../../binding/math.js";
import { STATE_STRIDE } from "../../binding/records.js";
import { tripleAt } from "../../runner/contacts.js";
import type { Sketch } from "../../viewer/overlays.js";
import { colorOf } from "../../viewer/pen.js";
import { t } from "../i18n/index.js";
import { directory } from "../state/run.js";
import { pair } from "../state/selection.js";
import { formatLength } from "../ui/format.js";
import { type NarrowStep, narrowIndex, narrowTest } from "./model.js";

/** The direction, a square of the plane across it, and the gap or overlap along it. */
function markAxis({ pen, palette }: Sketch, values: Float32Array): void {
  const [direction, separation, point] = [tripleAt(values, 0), values[3], tripleAt(values, 4)];
  const color = colorOf(separation > 0 ? palette.friction : palette.normal);
  const side = scale(normalize(cross(direction, Math.abs(direction[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0])), 3 * pen.unit);
  const other = cross(direction, side);
  const corners = [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ].map(([u, v]) => add(point, add(scale(side, u), scale(other, v))));
  for (const [i, corner] of corners.entries()) pen.thin.line(corner, corners[(i + 1) % 4], color);
  pen.bold.arrow(point, scale(direction, 4 * pen.unit), color, pen.unit / 2);
  pen.labels.push({ text: formatLength(separation), position: add(point, scale(direction, 4.5 * pen.unit)) });
}

/** The simplex lies in the space of differences, whose origin is drawn midway between the two shapes. */
function markSimplex({ pen, palette, states }: Sketch, values: Float32Array, count: number): void {
  const [first, second] = (pair.value ?? []).map((name) =>
    tripleAt(states, (directory.value.ids.get(name) ?? 0) * STATE_STRIDE),
  );
  if (!first) return;
  const origin = scale(add(first, second), 0.5);
  const corners = Array.from({ length: count }, (_, i): Triple => add(origin, tripleAt(values, 3 * i)));
  for (const [i, corner] of corners.entries()) {
    pen.dots.dot(corner, colorOf(palette.depth));
    for (const earlier of corners.slice(0, i)) pen.bold.line(earlier, corner, colorOf(palette.depth));
  }
  pen.handles.dot(origin, colorOf(palette.contact));
  pen.labels.push({ text: t("narrow.origin"), position: origin });
}

function markStep(sketch: Sketch, { kind, records }: NarrowStep, current: boolean): void {
  const { pen, palette } = sketch;
  for (const { flags, values } of records) {
    const point = tripleAt(values, 0);
    if (kind === "clip") {
      const color = colorOf([palette.velocity, palette.force, palette.friction][flags] ?? palette.ink);
      (current ? pen.bold : pen.thin).line(point, tripleAt(values, 3), color);
    } else if (!current) continue;
    else if (kind === "axis") markAxis(sketch, values);
    else if (kind === "simplex") markSimplex(sketch, values, flags);
    else if (kind === "point")
      (flags ? pen.handles : pen.dots).dot(point, colorOf(flags ? palette.normal : palette.contact));
    else {
      pen.handles.dot(point, colorOf(palette.contact));
      pen.bold.arrow(point, scale(tripleAt(values, 3), 2 * pen.unit), colorOf(palette.normal), pen.unit / 2);
    }
  }
}

/** Draws the step in hand, over the polygons of those before it. */
export function markNarrowStep(sketch: Sketch): void {
  for (const [i, step] of narrowTest.value.steps.slice(0, narrowIndex.value + 1).entries())
    markStep(sketch, step, i === narrowIndex.value);
}
