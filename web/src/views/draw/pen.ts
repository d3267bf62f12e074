// From pointer events to strokes. One pointer draws at a time.
import type { Point } from "../../bridge/protocol";
import { PAD_SIDE, penDown, penMoved, penUp } from "../../state/drawing";
import { wetGesture } from "../../state/ink";

/** A stroke may graze the edge by this much and stay whole. */
const MARGIN = 0.02 * PAD_SIDE;

export function followPen(canvas: HTMLCanvasElement, onInk: () => void): void {
  let pointer: number | undefined;
  let outside = false;

  // Measured at every event, so the ink follows any scroll, zoom, resize or rotation.
  const locate = (event: PointerEvent, box = canvas.getBoundingClientRect()): Point => [
    ((event.clientX - box.left) / box.width) * PAD_SIDE,
    ((event.clientY - box.top) / box.height) * PAD_SIDE,
  ];

  /** What is drawn beside the pad can't be seen, so it isn't read either. */
  const extend = (point: Point) => {
    const gesture = wetGesture.peek();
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
    penUp();
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    lift(event); // in case this pointer's last release was never reported
    if (pointer !== undefined && wetGesture.peek()) return;
    event.preventDefault();
    pointer = event.pointerId;
    outside = false;
    // A script's events have no real pointer to capture.
    if (event.isTrusted) canvas.setPointerCapture(pointer);
    // The keys for undo and clear go to whatever has the focus.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    penDown([[locate(event)]]);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== pointer || !wetGesture.peek()) return;
    const box = canvas.getBoundingClientRect();
    const coalesced = "getCoalescedEvents" in event ? event.getCoalescedEvents() : [];
    for (const step of coalesced.length > 0 ? coalesced : [event]) extend(locate(step, box));
    penMoved();
    onInk();
  });

  addEventListener("pointerup", lift);
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("lostpointercapture", lift);
  // Otherwise the browser takes a quick stroke for a fling, and the next tap for stopping it.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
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
