import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../viewer/units.js";

/** A small line chart in SVG. A plotting library would take a twentieth of the element's size. */

export interface Line {
  label: string;
  /** One for each time. One that is not finite leaves a gap. */
  values: number[];
  dashed?: boolean;
}

interface Props {
  title: string;
  times: number[];
  lines: Line[];
  unit: string;
  /** The time axis reaches at least this far, and the value axis covers at least this range. */
  until?: number;
  range?: readonly number[];
}

const MARGIN = { left: 44, right: 14, top: 18, bottom: 22 };
const MOST_POINTS = 600;

/** Round values that cover a range, about `count` of them. */
export function ticksFor(low: number, high: number, count: number): number[] {
  const span = Math.max(high - low, 1e-3 * Math.abs(high), 1e-6);
  const power = 10 ** Math.floor(Math.log10(span / count));
  const step = power * ([1, 2, 5].find((factor) => factor * power * count >= span) ?? 10);
  const first = Math.floor(low / step + 0.02);
  const last = Math.max(Math.ceil(high / step - 0.02), first + 1);
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

export function Chart({ title, times, lines, unit, until = 0, range = [0] }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState([0, 0]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize([contentRect.width, contentRect.height]));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  const known = [...range, ...lines.flatMap(({ values }) => values.filter(Number.isFinite))];
  const ys = ticksFor(Math.min(...known), Math.max(...known), Math.max(height / 40, 2));
  const [from, to] = [times[0] ?? 0, Math.max(times.at(-1) ?? 0, until, 1e-3)];
  const xs = ticksFor(from, to, Math.max(width / 70, 2)).filter((tick) => tick >= from - 1e-9 && tick <= to + 1e-9);
  const x = (time: number) => MARGIN.left + ((time - from) / (to - from || 1)) * (width - MARGIN.left - MARGIN.right);
  const y = (value: number) =>
    height - MARGIN.bottom - ((value - ys[0]) / (ys[ys.length - 1] - ys[0])) * (height - MARGIN.top - MARGIN.bottom);
  const stride = Math.ceil(times.length / MOST_POINTS);
  const pathOf = (values: number[]) => {
    let path = "";
    for (let i = 0; i < values.length; i += stride) {
      const joined = Number.isFinite(values[i - stride]);
      if (Number.isFinite(values[i]))
        path += `${joined ? "L" : "M"}${x(times[i]).toFixed(1)} ${y(values[i]).toFixed(1)}`;
    }
    return path;
  };
  const classOf = ({ dashed }: Line, i: number) => `series-${i % 4}${dashed ? " dashed" : ""}`;
  return (
    <div class="chart">
      <div class="chart-area" ref={box}>
        {width > 0 && (
          <svg role="img" aria-label={title} width={width} height={height}>
            <text x={MARGIN.left - 6} y={9} text-anchor="end">
              {unit}
            </text>
            {ys.map((tick) => (
              <g key={tick}>
                <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />
                <text x={MARGIN.left - 6} y={y(tick) + 4} text-anchor="end">
                  {formatNumber(tick)}
                </text>
              </g>
            ))}
            {xs.map((tick) => (
              <text key={tick} x={x(tick)} y={height - 6} text-anchor="middle">
                {tick} s
              </text>
            ))}
            {lines.map((line, i) => (
              <path key={line.label} class={classOf(line, i)} d={pathOf(line.values)} />
            ))}
          </svg>
        )}
      </div>
      <ul class="chart-legend">
        {lines.map((line, i) => (
          <li key={line.label} class={classOf(line, i)}>
            {line.label} <b>{formatNumber(Number((line.values.at(-1) ?? Number.NaN).toFixed(4)))}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}
