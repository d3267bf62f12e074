// "That was a 7". A lesson is a stored drawing and nothing else: Python holds a copy of them all,
// and lays them over whichever model answers.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Glyph } from "../bridge/protocol";
import { ask, job } from "../bridge/python";
import { Queue } from "../queue";
import { put, remove } from "../storage/changes";
import { askOnceForPersistence } from "../storage/persistence";
import { newId, type DrawingRecord } from "../storage/records";
import { stored, write } from "../storage/store";
import { fetchSampleDigits } from "./bundled";
import { change } from "./change";
import { download } from "./download";
import { activeModel, adopt, changeModel, guest } from "./models";
import { report } from "./notices";
import { ready } from "./runtime";

const LEARNT = " + drawings";

/** Counts the changes to Python's lessons, after which the pad's answer may differ. */
export const lessonsVersion = signal(0);
/** How far Learn my drawings has come, while it is at work. */
export const learning = signal<number>();

const lastLearnt = signal<{ model: string; lessons: number; right: number; drawings: number }>();
/** How it went, for as long as the model and the drawings are those that it speaks of. */
export const learnt = computed(() => {
  const last = lastLearnt.value;
  const current = last?.model === activeModel.value?.id && last?.lessons === lessonsVersion.value;
  return current ? last : undefined;
});

/** The drawings that a model, or data, of this size and these classes can take. */
export function drawingsFor(side: number | undefined, classes: string[]): DrawingRecord[] {
  return stored.drawings.value.filter((one) => one.side === side && classes.includes(one.label));
}

export const learnable = computed(() => {
  const { side, classes = [] } = activeModel.value?.facts ?? {};
  return drawingsFor(side, classes);
});

/** So that a second press sees what the first has stored. */
const teaching = new Queue();

/** Store a drawing, in place of any that it repeats or contradicts. */
export function teach({ image }: Glyph, label: string): Promise<void> {
  return teaching.run(async () => {
    const drawing = { id: newId(), created: Date.now(), label, side: image.width };
    const record = { ...drawing, pixels: image.pixels };
    const replaced = await ask("lessons.replaced_by", record);
    await write(put("drawings", record), ...replaced.map((id) => remove("drawings", id)));
    askOnceForPersistence();
  });
}

/** Make a new model, by training the active one a little further with the drawings. */
export async function learnDrawings(): Promise<void> {
  if (learning.peek() !== undefined) return;
  if (guest.peek()) {
    throw new Error(
      "Only its own script can train this model. Your drawings are kept, and it remembers them.",
    );
  }
  const onProgress = (share: number) => change(() => (learning.value = share));
  onProgress(0);
  try {
    await changeModel(async () => {
      const from = activeModel.peek()?.name ?? "";
      const { facts, file, ...counts } = await job(
        { onProgress },
        "lessons.learn",
        await fetchSampleDigits(),
      );
      const name = from.endsWith(LEARNT) ? from : from + LEARNT;
      const id = newId();
      await adopt({ id, name, created: Date.now(), origin: "trained", facts, file });
      lastLearnt.value = { model: id, lessons: lessonsVersion.peek(), ...counts };
    });
  } finally {
    change(() => (learning.value = undefined));
  }
}

/** A train.csv holds one size of image, so drawings of each size get their own file. */
export async function downloadDrawings(): Promise<void> {
  const sides = new Set(stored.drawings.peek().map((drawing) => drawing.side));
  for (const side of sides) {
    const name = sides.size === 1 ? "train.csv" : `train-${side}x${side}.csv`;
    download(await ask("lessons.as_csv", side), name);
  }
}

/** Only the difference is sent, so a lesson costs the same however many there are. */
export function watchLessons(): void {
  let known = new Set<string>();
  effect(() => {
    if (!ready.value) return void (known = new Set());
    const drawings = stored.drawings.value;
    const ids = new Set(drawings.map((drawing) => drawing.id));
    const added = drawings.filter((drawing) => !known.has(drawing.id));
    const removed = [...known].filter((id) => !ids.has(id));
    if (added.length + removed.length === 0) return;
    known = ids;
    ask("lessons.update", added, removed).catch(report);
    untracked(() => lessonsVersion.value++);
  });
}
