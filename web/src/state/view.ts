// `#view=draw` shows the pad alone, for an iframe on someone's own site.

const asksForPad = () => new URLSearchParams(location.hash.slice(1)).get("view") === "draw";

/** It leaves the browser's storage shut, so that every visitor meets the site's own model. */
export const PAD_ALONE = asksForPad();

export function watchView(): void {
  addEventListener("hashchange", () => {
    if (asksForPad() !== PAD_ALONE) location.reload();
  });
}
