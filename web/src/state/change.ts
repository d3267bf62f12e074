import { batch } from "@preact/signals";
import { options } from "preact";

let queuedRender: (() => void) | undefined;

function renderNow(): void {
  const render = queuedRender;
  queuedRender = undefined;
  render?.();
}

options.debounceRendering = (render) => {
  queuedRender = render;
  queueMicrotask(renderNow);
};

/** Change several signals as one. The DOM shows it on return, as the page contract asks. */
export function change<Result>(update: () => Result): Result {
  const result = batch(update);
  renderNow();
  return result;
}
