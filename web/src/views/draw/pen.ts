// From pointer events to strokes. One pointer draws at a time.
import type { Point } from "../../bridge/protocol";
import { PAD_SIDE } from "../../state/drawing";
import type { Gesture } from "../../state/ink";

/** A stroke may graze the edge by this much and stay whole. */
const MARGIN = 0.02 * PAD_SIDE;
/** A press that moves less than this is a tap. */
const TAP = 0.02 * PAD_SIDE;

export interface Pen {
  /** The gesture under the pen, to which points are added in place. */
  wet: () => Gesture | undefined;
  down: (gesture: Gesture) => void;
  moved: () => void;
  up: () => void;
  /** What a tap at this point does, if it is not to leave a dot. */
  tapAt?: (point: Point) => (() => void) | undefined;
}

/** Gives the function that stops listening to the window. */
export function followPen(canvas: HTMLCanvasElement, pen: Pen): () => void {
  let held: { at: Point; tap: () => void } | undefined;
  let pointer: number | undefined;
  let outside = false;

  // Measured at every event, so the ink follows any scroll, zoom, resize or rotation.
  const locate = (event: PointerEvent, box = canvas.getBoundingClientRect()): Point => [
    ((event.clientX - box.left) / box.width) * PAD_SIDE,
    ((event.clientY - box.top) / box.height) * PAD_SIDE,
  ];

  /** What is drawn beside the pad can't be seen, so it isn't read either. */
  const extend = (point: Point) => {
    const gesture = pen.wet();
    const stroke = gesture?.at(-1);
    if (!gesture || !stroke) return;
    const wasOutside = outside;
    outside = point.some((value) => value < -MARGIN || value > PAD_SIDE + MARGIN);
    const last = stroke[stroke.length - 1];
    if (!wasOutside && outside) stroke.push(lastPointOnPad(last, point));
    else if (wasOutside && !outside) gesture.push([point]);
    else if (!outside && (last[0] !== point[0] || last[1] !== point[1])) stroke.push(point);
  };

  const lift = (event: PointerEvent) => {
    if (event.pointerId !== pointer) return;
    pointer = undefined;
    if (!held) pen.up();
    else if (event.type === "pointerup") held.tap();
    held = undefined;
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    lift(event); // in case this pointer's last release was never reported
    if (pointer !== undefined && pen.wet()) return;
    event.preventDefault();
    pointer = event.pointerId;
    outside = false;
    // A script's events have no real pointer to capture.
    if (event.isTrusted) canvas.setPointerCapture(pointer);
    // The keys for undo and clear go to whatever has the focus.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const at = locate(event);
    const tap = pen.tapAt?.(at);
    held = tap && { at, tap };
    if (!held) pen.down([[at]]);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== pointer) return;
    const box = canvas.getBoundingClientRect();
    if (held) {
      const [x, y] = locate(event, box);
      if (Math.hypot(x - held.at[0], y - held.at[1]) < TAP) return;
      pen.down([[held.at]]);
      held = undefined;
    }
    if (!pen.wet()) return;
    const coalesced = "getCoalescedEvents" in event ? event.getCoalescedEvents() : [];
    for (const step of coalesced.length > 0 ? coalesced : [event]) extend(locate(step, box));
    pen.moved();
  });

  addEventListener("pointerup", lift);
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("lostpointercapture", lift);
  // Otherwise the browser takes a quick stroke for a fling, and the next tap for stopping it.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  return () => removeEventListener("pointerup", lift);
}

/** Where the line from a point on the pad to one beside it crosses the edge. */
function lastPointOnPad(from: Point, to: Point): Point {
  const shares = to.map((end, axis) => {
    const edge = Math.min(PAD_SIDE + MARGIN, Math.max(-MARGIN, end));
    return edge === end ? 1 : (edge - from[axis]) / (end - from[axis]);
  });
  const share = Math.min(...shares);
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}
