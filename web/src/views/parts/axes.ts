// The y axis of a chart: where a value lies, how far the axis goes, and what its ticks say.
import { compact } from "./format";

export type Axis = "linear" | "log" | "share";

type Bound = number | null;

interface Scale {
  /** Null leaves a gap. */
  place: (value: number) => Bound;
  range: (low: Bound, high: Bound) => [number, number];
  label: (place: number) => string;
  /** The distances between ticks to choose from, if not the usual ones. */
  steps?: number[];
}

const finite = (value: number) => (Number.isFinite(value) ? value : null);

/** Short for any size: 0.25, 12k, 1e30. */
export function brief(value: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e9)) return compact(value);
  return value.toExponential(1).replace(".0", "").replace("+", "");
}

export const SCALES: Record<Axis, Scale> = {
  linear: {
    // uPlot has no ticks for more than this.
    place: (value) => (Number.isFinite(value) ? Math.min(value, 1e30) : null),
    range: (_, high) => [0, 1.05 * (high || 1)],
    label: brief,
  },
  log: {
    place: (value) => finite(Math.log10(value)),
    range: (low, high) => [Math.floor(low ?? -1), Math.floor(high ?? 0) + 1],
    label: (power) => brief(10 ** power),
    steps: [1, 2, 5, 10, 20, 50, 100],
  },
  share: {
    place: finite,
    range: (low) => [Math.max(0, Math.min(0.98, (low ?? 0) - 0.002)), 1],
    label: (share) => `${Number((100 * share).toFixed(1))}%`,
  },
};

/** On a linear axis, a loss that has blown up would flatten all the others. */
export function lossAxis(lines: { y: number[] }[]): Axis {
  return lines.some(({ y }) => y.some((loss) => loss > 20)) ? "log" : "linear";
}
