import { effect, signal } from "@preact/signals";
import { keepOffline } from "../offline";
import { runtime } from "./runtime";

export const cached = signal(false);
/** Present while a new version waits. Calling it reloads the page into that version. */
export const switchToUpdate = signal<() => void>();

/** Caching waits for the first start-up to end, so that it doesn't compete with it. */
export function watchOffline(): void {
  let begun = false;
  effect(() => {
    if (runtime.value.state === "starting" || begun) return;
    begun = true;
    void keepOffline({
      onCached: () => (cached.value = true),
      onUpdate: (switchNow) => (switchToUpdate.value = switchNow),
    });
  });
}
