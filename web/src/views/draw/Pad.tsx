import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { penDown, penMoved, penUp, reading } from "../../state/drawing";
import { blank, ink, wetGesture } from "../../state/ink";
import { palette } from "../parts/palette";
import { paint } from "./paint";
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
          <b>Draw here</b>
          one digit or several, or drop a picture
        </p>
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
  });
  new ResizeObserver(repaint).observe(canvas);
  addEventListener("resize", repaint); // zooming changes the pixel ratio alone
  effect(() => {
    void [ink.value, wetGesture.value, reading.value, palette.value];
    repaint();
  });
}
