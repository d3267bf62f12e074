import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../../bridge/protocol";
import { choose, chosenPlace, nearestGlyph } from "../../state/corrections";
import { penDown, penMoved, penUp, pictureProgress, reading } from "../../state/drawing";
import { blank, ink, wetGesture } from "../../state/ink";
import { palette } from "../parts/palette";
import { ProgressBar } from "../parts/ProgressBar";
import { paint, placeOnPad } from "./paint";
import { followPen } from "./pen";

export function Pad() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) bringToLife(canvas.current);
  }, []);

  return (
    <div class="pad">
      <canvas ref={canvas} data-testid="pad" role="img" aria-label="Drawing pad" />
      {blank.value && (
        <p>
          <b>Draw here</b>a digit, a number or lines of them, or drop a picture
        </p>
      )}
      {pictureProgress.value !== undefined && (
        <ProgressBar label="Reading the picture" share={pictureProgress.value} />
      )}
    </div>
  );
}

/** The pad lasts as long as the page, so nothing here is ever taken down. */
function bringToLife(canvas: HTMLCanvasElement): void {
  let frame = 0;
  const repaint = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      paint(canvas);
    });
  };
  followPen(canvas, {
    wet: () => wetGesture.peek(),
    down: penDown,
    moved() {
      penMoved();
      repaint();
    },
    up: penUp,
    tapAt(point) {
      const [{ picture }, glyphs] = [ink.peek(), reading.peek()?.glyphs ?? []];
      if (!picture || glyphs.length < 2) return undefined;
      const { scale, left, top } = placeOnPad(picture);
      const at: Point = [(point[0] - left) / scale, (point[1] - top) / scale];
      return () => choose(nearestGlyph(glyphs, at));
    },
  });
  new ResizeObserver(repaint).observe(canvas);
  addEventListener("resize", repaint); // zooming changes the pixel ratio alone
  effect(() => {
    void [ink.value, wetGesture.value, reading.value, chosenPlace.value, palette.value];
    repaint();
  });
}
