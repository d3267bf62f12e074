// What is on the pad. Every change of it is a step that can be undone.
import { computed, signal } from "@preact/signals";
import type { Stroke } from "../bridge/protocol";
import type { Picture } from "./picture";

const MOST_STEPS = 500;

/** One press of the pen. It breaks into several strokes where it leaves the pad. */
export type Gesture = Stroke[];

export interface Ink {
  gestures: Gesture[];
  picture?: Picture;
}

export const BLANK: Ink = { gestures: [] };

/** The last one is on the pad. */
const steps = signal([BLANK]);
/** The gesture under the pen. The pad adds points to it in place. */
export const wetGesture = signal<Gesture>();

export const ink = computed(() => {
  const last = steps.value[steps.value.length - 1];
  return last.picture && wetGesture.value ? BLANK : last;
});
export const blank = computed(() => ink.value === BLANK && !wetGesture.value);
export const canUndo = computed(() => steps.value.length > 1);

export function allStrokes(): Stroke[] {
  return [...ink.peek().gestures.flat(), ...(wetGesture.peek() ?? [])];
}

export function putInk(next: Ink): void {
  wetGesture.value = undefined;
  if (next !== ink.peek()) steps.value = [...steps.peek().slice(-MOST_STEPS), next];
}

/** Like `putInk`, but what is on the pad now is not worth coming back to. */
export function replaceInk(next: Ink): void {
  takeBack();
  putInk(next);
}

export function takeBack(): void {
  if (wetGesture.peek()) wetGesture.value = undefined;
  else if (canUndo.peek()) steps.value = steps.peek().slice(0, -1);
}
