import { Chart } from "../chart.js";
import { type Sample, samplesOf } from "../readings.js";
import type { PlotName } from "../settings.js";
import type { Translate } from "../words.js";
import type { PanelProps } from "./rows.js";

/** With no duration to show, the plot follows the last this many steps. */
const WINDOW_STEPS = 600;

type Series = Record<string, (sample: Sample) => number>;

const seriesOf = (t: Translate): Record<PlotName, [unit: string, series: Series]> => ({
  energy: [
    "J",
    {
      [t("series.kinetic")]: ({ kinetic }) => kinetic,
      [t("series.potential")]: ({ potential }) => potential,
      [t("series.total")]: ({ kinetic, potential }) => kinetic + potential,
    },
  ],
  momentum: ["kg·m/s", { x: (row) => row.momentumX, y: (row) => row.momentumY, z: (row) => row.momentumZ }],
  position: ["m", { x: ({ x }) => x, y: ({ y }) => y, z: ({ z }) => z }],
  speed: ["m/s", { [t("series.speed")]: ({ speed }) => speed }],
  force: ["N", { [t("series.normal")]: (row) => row.normalForce, [t("series.friction")]: (row) => row.frictionForce }],
});

export function PlotPanel({ t, player, settings: { plot, duration } }: PanelProps) {
  const samples = samplesOf(player).slice(duration ? 0 : -WINDOW_STEPS);
  const [unit, series] = seriesOf(t)[plot];
  const lines = Object.entries(series).map(([label, read]) => ({ label, values: samples.map(read) }));
  const times = samples.map(({ time }) => time);
  return <Chart title={t(`plot.${plot}`)} times={times} lines={lines} unit={unit} until={duration ?? 2} />;
}
