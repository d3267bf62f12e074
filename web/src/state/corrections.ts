// The user's corrections of what was read. They belong to a place in the ink, not to a reading, so
// they outlast a change of model, and come back with the ink on Undo.
import { signal } from "@preact/signals";
import type { Box, Glyph, Point, Reading } from "../bridge/protocol";
import { change } from "./change";
import { ink, type Ink } from "./ink";

/** The label of a glyph that the user has struck out. */
export const NO_GLYPH = "";

interface Correction {
  box: Box;
  label: string;
}

const byInk = new WeakMap<Ink, Correction[]>();
const changes = signal(0);

export const chosenPlace = signal<{ ink: Ink; box: Box }>();

export function choose({ box }: Glyph): void {
  change(() => (chosenPlace.value = { ink: ink.peek(), box }));
}

export function chosenIn(glyphs: Glyph[]): number | undefined {
  const place = chosenPlace.value;
  if (place?.ink !== ink.value) return undefined;
  const index = glyphs.findIndex(({ box }) => samePlace(box, place.box));
  return index < 0 ? undefined : index;
}

export function correct({ box }: Glyph, label: string): void {
  const others = (byInk.get(ink.peek()) ?? []).filter((one) => !samePlace(one.box, box));
  byInk.set(ink.peek(), [...others, { box, label }]);
  change(() => changes.value++);
}

export function corrected(reading: Reading): Reading {
  void changes.value;
  const corrections = byInk
    .get(ink.value)
    ?.filter(({ label }) => label === NO_GLYPH || reading.classes.includes(label));
  if (!corrections?.length) return reading;
  const glyphs = reading.glyphs.map((glyph) => {
    const correction = corrections.find(({ box }) => samePlace(box, glyph.box));
    return correction ? { ...glyph, label: correction.label, sure: true } : glyph;
  });
  const label = glyphs
    .map((glyph) => glyph.before + glyph.label)
    .join("")
    .split("\n")
    .map((line) => line.trim().replace(/ +/g, " "))
    .filter(Boolean)
    .join("\n");
  const sure = reading.left_out.length === 0 && glyphs.every((glyph) => glyph.sure);
  return { ...reading, glyphs, label, sure };
}

export function nearestGlyph(glyphs: Glyph[], [x, y]: Point): Glyph {
  const distance = ({ box: [left, top, right, bottom] }: Glyph) =>
    Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
  return glyphs.reduce((best, glyph) => (distance(glyph) < distance(best) ? glyph : best));
}

/** Another model may cut the same glyph a little differently. */
function samePlace(one: Box, other: Box): boolean {
  const slack = 0.15 * Math.max(one[2] - one[0], one[3] - one[1]);
  return one.every((edge, at) => Math.abs(edge - other[at]) <= slack);
}
