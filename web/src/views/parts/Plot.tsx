// The axes and lines of a chart, drawn by uPlot.
import "./locale";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { SCALES, type Axis } from "./axes";
import { compact } from "./format";
import { DASH, look, type Line } from "./lines";
import { palette } from "./palette";

const MARKERS_PER_LINE = 4;

export interface PlotProps {
  lines: Line[];
  /** The least that the x axis reaches. */
  end: number;
  axis: Axis;
  xLabel: string;
  yLabel: string;
}

export function Plot({ description, ...props }: PlotProps & { description: string }) {
  const { lines, end, axis, xLabel, yLabel } = props;
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const latest = useRef(props);
  latest.current = props;

  const looks = lines.map(({ style, dashed }) => `${style}:${dashed}`).join();
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    let em = 0;
    // Only here is the size known without forcing a layout. The axes' type follows the frame's.
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const size = { width: contentRect.width, height: contentRect.height };
      const now = Math.round(parseFloat(getComputedStyle(element).fontSize));
      if (now === em) return plot.current?.setSize(size);
      em = now;
      plot.current?.destroy();
      const settings = { ...size, ...options(latest.current, em) };
      plot.current = new uPlot(settings, table(latest.current), element);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.current?.destroy();
      plot.current = undefined;
    };
  }, [palette.value, axis, xLabel, yLabel, looks]);

  const points = lines.map(({ label, x, y }) => `${label}:${x.length}:${y.at(-1)}`).join();
  useLayoutEffect(() => plot.current?.setData(table(props)), [points, end]);

  return <div ref={frame} class="plot" role="img" aria-label={description} />;
}

/** One table for all the lines. A table of no line at all stretches the axis from 0 to `end`. */
function table({ lines, end, axis }: PlotProps): uPlot.AlignedData {
  const { place } = SCALES[axis];
  const tables = lines.map(({ x, y }): uPlot.AlignedData => [x.slice(0, y.length), y.map(place)]);
  return uPlot.join([[[0, end]], ...tables]);
}

function options({ lines, axis, xLabel, yLabel }: PlotProps, em: number) {
  const { muted, grid } = palette.value;
  const scale = SCALES[axis];
  const font = `${em}px Inter, system-ui, sans-serif`;
  const weight = Math.max(1, em / 12);
  const common = { stroke: muted, font, labelFont: font, ticks: { show: false }, gap: 0.35 * em };
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [0.7 * em, 1.3 * em, 0, 0],
    scales: { x: { time: false }, y: { range: (_, low, high) => scale.range(low, high) } },
    axes: [
      {
        ...common,
        label: xLabel,
        labelSize: 1.3 * em,
        size: 1.5 * em,
        space: 6 * em,
        grid: { show: false },
        values: (_, values) => values.map(compact),
      },
      {
        ...common,
        label: yLabel,
        labelSize: 1.3 * em,
        size: 3.6 * em,
        space: 1.7 * em,
        grid: { stroke: grid, width: 1 },
        values: (_, values) => values.map(scale.label),
        ...(scale.steps && { incrs: scale.steps }),
      },
    ],
    series: [
      {},
      ...lines.map(({ style, dashed }) => ({
        stroke: look(style).colour,
        dash: dashed ? DASH.map((length) => length * weight * devicePixelRatio) : [],
        width: 2 * weight,
        spanGaps: true,
        points: { show: false },
      })),
    ],
    hooks: { draw: [(plot) => drawMarkers(plot, lines, weight * devicePixelRatio)] },
  } satisfies Partial<uPlot.Options>;
}

/** A few along each line, counted back from its last point. A dashed line's are hollow. */
function drawMarkers(plot: uPlot, lines: Line[], zoom: number): void {
  const { ctx, data } = plot;
  lines.forEach(({ style, dashed }, index) => {
    const { colour, marker } = look(style);
    const points = Array.from(data[index + 1], (y, at) => (y == null ? [] : [[data[0][at], y]]))
      .flat()
      .reverse();
    const spacing = Math.ceil(points.length / MARKERS_PER_LINE);
    const path = new Path2D(marker);
    for (const [x, y] of points.filter((_, at) => at % spacing === 0)) {
      ctx.save();
      ctx.setTransform(zoom, 0, 0, zoom, plot.valToPos(x, "x", true), plot.valToPos(y, "y", true));
      ctx.setLineDash([]);
      ctx.lineWidth = 1.2;
      ctx.strokeStyle = colour;
      ctx.fillStyle = dashed ? palette.peek().card : colour;
      ctx.fill(path);
      if (dashed) ctx.stroke(path);
      ctx.restore();
    }
  });
}
