import { signal } from "@preact/signals";
import { Download } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatNumber, quantity } from "../../viewer/units.js";
import { t } from "../i18n/index.js";
import { download, fileStem } from "../state/files.js";
import { status } from "../state/run.js";
import { samples } from "../state/samples.js";
import { pair, selectedBody } from "../state/selection.js";
import { language, projector, theme } from "../state/settings.js";
import { Button, Segments } from "../ui/button.js";
import { PLOTS, type PlotName, type Series, toCsv } from "./series.js";

const WINDOW_STEPS = 600;
const LEGEND_HEIGHT = 30;
/** Each line has its own dashes as well as its own colour. */
const STROKES = {
  light: ["#0072b2", "#d55e00", "#007a59", "#a3307a", "#8a6500", "#1d2430"],
  dark: ["#56b4e9", "#ff9350", "#3ed3a3", "#ef9bca", "#f0e442", "#e9edf4"],
};
const DASHES = [[], [9, 5], [2, 4], [12, 4, 2, 4], [5, 5], [1, 7]];

const plot = signal<PlotName>("energy");

function subjectOf(name: PlotName): string | undefined {
  if (name === "position" || name === "speed") return selectedBody.value;
  return name === "force" ? pair.value?.join(" – ") : "";
}

/** The legend shows the value under the pointer, or else the newest. */
const reading = (unit: string) => (chart: uPlot, value: number | null, column: number) =>
  quantity(value ?? chart.data[column]?.at(-1) ?? Number.NaN, unit);

function createChart(host: HTMLElement, series: Series[]): uPlot {
  const style = getComputedStyle(host);
  const size = projector.value ? 17 : 11;
  const line = { stroke: style.getPropertyValue("--line"), width: 1 };
  const axis = {
    stroke: style.getPropertyValue("--muted"),
    font: `${size}px ${style.fontFamily}`,
    grid: line,
    ticks: line,
  };
  const lines = series.map(({ name, unit }, i) => ({
    label: t(name),
    stroke: STROKES[theme.value][i],
    dash: DASHES[i],
    width: projector.value ? 4 : 2,
    points: { show: false },
    value: reading(unit),
  }));
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: host.clientHeight - LEGEND_HEIGHT,
    scales: { x: { time: false } },
    cursor: { drag: { x: false } },
    axes: [
      { ...axis, size: 2.6 * size, values: (_, ticks) => ticks.map((tick) => `${tick} s`) },
      { ...axis, size: 7 * size, values: (_, ticks) => ticks.map((tick) => `${formatNumber(tick)} ${series[0].unit}`) },
    ],
    series: [{ label: "t", value: reading("s") }, ...lines],
  };
  return new uPlot(options, [[]], host);
}

function Chart({ series }: { series: Series[] }) {
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot | undefined>(undefined);
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const created = createChart(element, series);
    chart.current = created;
    const observer = new ResizeObserver(() => {
      const legend = element.querySelector(".u-legend")?.clientHeight ?? LEGEND_HEIGHT;
      created.setSize({ width: element.clientWidth, height: Math.max(element.clientHeight - legend, 60) });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [series, theme.value, language.value, projector.value]);

  const step = status.value?.step ?? 0;
  useLayoutEffect(() => {
    const rows = samples.between(step - WINDOW_STEPS, step);
    const values = series.map(({ read }) => rows.map(read).map((value) => (Number.isFinite(value) ? value : null)));
    chart.current?.setData([rows.map((row) => row("time")), ...values]);
    chart.current?.setLegend({});
  });
  return <div ref={host} class="chart" />;
}

/** Every plot's series, for every step that is remembered. */
function exportCsv(): void {
  const columns = (Object.keys(PLOTS) as PlotName[]).flatMap((name) => {
    const subject = subjectOf(name);
    if (subject === undefined) return [];
    return PLOTS[name].map(({ name: key, unit, read }: Series) => ({
      heading: `${subject} ${t(key)} (${unit})`.trim(),
      read,
    }));
  });
  const rows = samples
    .between(0, status.value?.head ?? 0)
    .map((row) => [row("step"), row("time"), ...columns.map(({ read }) => read(row))]);
  download(
    `${fileStem()}.csv`,
    toCsv([t("plots.step"), "t (s)", ...columns.map(({ heading }) => heading)], rows),
    "text/csv",
  );
}

export default function PlotsPanel() {
  const subject = subjectOf(plot.value);
  return (
    <>
      <div class="bar wrap">
        <Segments
          label={t("panel.plots")}
          options={Object.keys(PLOTS) as PlotName[]}
          value={plot.value}
          nameOf={(name) => t(`plots.${name}`)}
          onChange={(name) => {
            plot.value = name;
          }}
        />
        <strong class="grow">{subject}</strong>
        <Button class="outlined" label={t("plots.export")} icon={Download} text onClick={exportCsv} />
      </div>
      {subject === undefined ? (
        <p class="empty">{t(plot.value === "force" ? "pair.needed" : "plots.needsBody")}</p>
      ) : (
        <Chart series={PLOTS[plot.value]} />
      )}
    </>
  );
}
