import "./locale";
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { compact } from "./format";
import { palette } from "./palette";

/** Lines differ in their dashes as well as their colours. */
const DASHES = [[], [6, 4], [2, 3], [10, 3, 2, 3], [12, 5], [4, 2]];

/** The page's type grows with the window, and the axes' type follows it. */
const rem = signal(16);
new ResizeObserver(() => {
  rem.value = Math.round(parseFloat(getComputedStyle(document.documentElement).fontSize));
}).observe(document.documentElement);

export interface Line {
  label: string;
  /** Which of the colours and dashes it has. */
  style: number;
  x: number[];
  y: number[];
}

interface Props {
  title: string;
  lines: Line[];
  /** The number of samples at the right edge. */
  end: number;
  shares?: boolean;
}

export function Chart({ title, lines, end, shares = false }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const colours = palette.value;

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => ({ width: element.clientWidth, height: element.clientHeight });
    const made = new uPlot({ ...measure(), ...options(lines, shares) }, join(lines, end), element);
    const observer = new ResizeObserver(() => made.setSize(measure()));
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [colours, rem.value, shares, lines.map((line) => line.style).join()]);

  const points = lines.map((line) => `${line.label}:${line.x.length}:${line.y.at(-1)}`).join();
  useLayoutEffect(() => plot.current?.setData(join(lines, end)), [points, end]);

  return (
    <figure class="chart">
      <figcaption>
        <b>{title}</b>
        {lines.map(({ label, style }) => (
          <span key={label}>
            <Swatch style={style} /> {label}
          </span>
        ))}
      </figcaption>
      <div ref={frame} class="plot" role="img" aria-label={`${title} against samples trained`} />
    </figure>
  );
}

export function Swatch({ style }: { style: number }) {
  const { stroke, dash } = look(style);
  return (
    <svg class="swatch" viewBox="0 0 22 6" aria-hidden="true">
      <path d="M0 3h22" stroke={stroke} stroke-width="2" stroke-dasharray={dash.join(" ")} />
    </svg>
  );
}

function look(style: number) {
  const { series } = palette.value;
  return { stroke: series[style % series.length], dash: DASHES[style % DASHES.length] };
}

/** One table for all the lines. A table of no line at all stretches the axis from 0 to `end`. */
function join(lines: Line[], end: number): uPlot.AlignedData {
  return uPlot.join([[[0, end]], ...lines.map(({ x, y }): uPlot.AlignedData => [x, y])]);
}

function options(lines: Line[], shares: boolean) {
  const { muted, grid } = palette.value;
  const em = rem.value;
  const axis = {
    stroke: muted,
    font: `${Math.round(0.72 * em)}px Inter, system-ui, sans-serif`,
    ticks: { show: false },
    gap: 4,
  };
  const percent = (share: number) => `${Number((100 * share).toFixed(1))}%`;
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [0.5 * em, 0.9 * em, 0, 0],
    scales: {
      x: { time: false },
      y: {
        range: (_, low, high) =>
          shares ? [Math.min(0.98, (low ?? 0) - 0.002), 1] : [0, 1.05 * (high || 1)],
      },
    },
    axes: [
      {
        ...axis,
        size: 1.4 * em,
        space: 4.5 * em,
        grid: { show: false },
        values: labels(compact),
      },
      {
        ...axis,
        size: 2.8 * em,
        space: 1.5 * em,
        grid: { stroke: grid, width: 1 },
        values: labels(shares ? percent : compact),
      },
    ],
    series: [
      {},
      ...lines.map(({ style }) => {
        const { stroke, dash } = look(style);
        const scaled = dash.map((length) => length * devicePixelRatio);
        return { stroke, dash: scaled, width: 2, spanGaps: true, points: { show: false } };
      }),
    ],
  } satisfies Partial<uPlot.Options>;
}

function labels(format: (value: number) => string) {
  return (_: uPlot, values: number[]) => values.map(format);
}
