// The image and the network that the tab Inside looks at.
import { computed, effect, signal } from "@preact/signals";
import type { Example, Subject } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { chosenPlace } from "./corrections";
import { data } from "./data";
import { chosenGlyph, reading } from "./drawing";
import { ink } from "./ink";
import { liveRun } from "./models";

/** Which network of an ensemble. */
export const chosenNetwork = signal(0);
/** A row of the data, in place of the drawing until that changes. */
export const example = signal<Example>();

const glyph = computed(() => reading.value?.glyphs.at(chosenGlyph.value));

let lastImage: Uint8Array | undefined;
let turn = 0;

/** A run reads the same ink again and again, which is no change of image. */
export const image = computed(() => {
  const next = example.value?.image ?? glyph.value?.image.pixels;
  const same = next?.length === lastImage?.length && next?.every((v, at) => v === lastImage?.[at]);
  return same ? lastImage : (lastImage = next);
});

/** The example's label, or the pad's answer. */
export const presumedLabel = computed(() => example.value?.label ?? glyph.value?.label);

export function subject(): Subject {
  return { run: liveRun.peek(), image: image.peek(), network: chosenNetwork.peek() };
}

export async function nextExample(): Promise<void> {
  example.value = await ask("inside.example", liveRun.peek(), ++turn);
}

export function watchSubject(): void {
  effect(() => {
    void [ink.value, data.value, chosenPlace.value];
    example.value = undefined;
  });
}
