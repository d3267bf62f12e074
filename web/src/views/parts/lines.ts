// How the lines of a chart are told apart: by colour, and without colour by their markers.
import { palette } from "./palette";

export interface Line {
  label: string;
  /** Which colour and marker it has, from 0. */
  style: number;
  /** As for training, beside the validation line of the same style. */
  dashed?: boolean;
  x: number[];
  y: number[];
}

export const DASH = [5, 4];

/** Paths around (0, 0). One more than the colours, so that a pair comes round only after 42. */
const MARKERS = [
  "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0 -6.8 0",
  "M-3 -3h6v6h-6z",
  "M0 -4.2L4 3H-4z",
  "M0 -4.3L4.3 0L0 4.3L-4.3 0z",
  "M0 4.2L4 -3H-4z",
  "M-1.3 -4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
  "M-4 -3.5L4 3.5V-3.5L-4 3.5z",
];

export function look(style: number): { colour: string; marker: string } {
  const { series } = palette.value;
  return { colour: series[style % series.length], marker: MARKERS[style % MARKERS.length] };
}
