// Pictures of the network's insides. They are drawn only while someone can see them.
import { effect, signal } from "@preact/signals";
import type { Inside } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { reading } from "./drawing";
import { wetGesture } from "./ink";
import { answering, liveRun, liveMoment } from "./models";
import { report } from "./notices";

/** The pause lets an answer, or the next stroke, go first. */
const PAUSE_MS = 120;
/** During a run the pictures get at most this share of the time. */
const TRAINING_SHARE = 0.015;
const FIRST_REST_MS = 1500;

export const inside = signal<Inside>();
export const insideInView = signal(false);
/** Which digit of a number is shown. */
export const chosenGlyph = signal(0);
/** Which network of an ensemble. */
export const chosenNetwork = signal(0);

let restUntil = 0;

export function watchInside(): void {
  liveRun.subscribe(() => (restUntil = performance.now() + FIRST_REST_MS));
  effect(() => {
    if (!insideInView.value || !answering.value || wetGesture.value) return;
    const glyphs = reading.value?.glyphs ?? [];
    const image = (glyphs.at(chosenGlyph.value) ?? glyphs.at(0))?.image.pixels;
    void [liveMoment.value, chosenNetwork.value];
    const rest = liveRun.value ? restUntil - performance.now() : 0;
    const timer = setTimeout(() => void redraw(image).catch(report), Math.max(PAUSE_MS, rest));
    return () => {
      clearTimeout(timer);
    };
  });
}

async function redraw(image?: Uint8Array): Promise<void> {
  if (document.hidden && liveRun.peek()) return;
  const pictures = await ask("inside.pictures", liveRun.peek(), image, chosenNetwork.peek());
  restUntil = performance.now() + (1000 * pictures.seconds) / TRAINING_SHARE;
  inside.value = pictures;
}
