// A sheet of handwriting becomes training data.
import { computed, signal } from "@preact/signals";
import { NO_GLYPH } from "./corrections";
import { answerState, reading } from "./drawing";
import { ink, type Ink } from "./ink";
import { addExamples } from "./own";

/** The glyphs of each ink that have been added, by their boxes: a second press adds none twice. */
const added = new WeakMap<Ink, Set<string>>();
const last = signal<{ ink: Ink; count: number }>();
let adding = false;

/** A guess that the reader is unsure of is no label until the user has confirmed it. */
export const sheetExamples = computed(() => {
  void last.value;
  const done = added.get(ink.value);
  return (reading.value?.glyphs ?? []).filter(
    ({ sure, label, box }) => sure && label !== NO_GLYPH && !done?.has(box.join()),
  );
});

/** How many the last press added, while its ink is on the pad. */
export const sheetStatus = computed(() =>
  last.value?.ink === ink.value ? last.value.count : undefined,
);

export async function addSheet(): Promise<void> {
  const [sheet, glyphs] = [ink.peek(), sheetExamples.peek()];
  if (adding || glyphs.length === 0 || answerState.peek() === "pending") return;
  adding = true;
  try {
    await addExamples(
      glyphs.map(({ label, image }) => ({ label, side: image.width, pixels: image.pixels })),
    );
    added.set(
      sheet,
      new Set([...(added.get(sheet) ?? []), ...glyphs.map(({ box }) => box.join())]),
    );
    last.value = { ink: sheet, count: glyphs.length };
  } finally {
    adding = false;
  }
}
