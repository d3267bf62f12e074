import { effect, type Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Gesture } from "../../state/ink";
import { blankPad, paintStrokes } from "../draw/paint";
import { followPen } from "../draw/pen";

/** A pad that only takes strokes down. The last gesture grows in place while the pen is on it. */
export function Sketch({ gestures, hint }: { gestures: Signal<Gesture[]>; hint: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => (canvas.current ? bringToLife(canvas.current, gestures) : undefined), []);
  return (
    <div class="pad">
      <canvas ref={canvas} tabIndex={-1} role="img" aria-label="Pad for a new example" />
      {gestures.value.length === 0 && <p>{hint}</p>}
    </div>
  );
}

function bringToLife(canvas: HTMLCanvasElement, gestures: Signal<Gesture[]>): () => void {
  let wet: Gesture | undefined;
  const repaint = () => paint(canvas, gestures.value);
  const letGo = followPen(canvas, {
    wet: () => (wet && gestures.peek().includes(wet) ? wet : undefined),
    down(gesture) {
      gestures.value = [...gestures.peek(), (wet = gesture)];
      canvas.focus(); // so that the next key is the pad's, and not a button's
    },
    moved: repaint,
    up: () => (wet = undefined),
  });
  const stopPainting = effect(repaint);
  const sizes = new ResizeObserver(repaint);
  sizes.observe(canvas);
  return () => {
    letGo();
    stopPainting();
    sizes.disconnect();
  };
}

function paint(canvas: HTMLCanvasElement, gestures: Gesture[]): void {
  const context = blankPad(canvas);
  if (context) paintStrokes(context, gestures.flat());
}
