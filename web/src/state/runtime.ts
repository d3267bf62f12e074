import { computed, signal } from "@preact/signals";

export type Runtime =
  { state: "starting"; share: number } | { state: "ready" } | { state: "failed"; message: string };

export const runtime = signal<Runtime>({ state: "starting", share: 0 });

/** Python can take work, and what was stored is back. */
export const ready = computed(() => runtime.value.state === "ready");

/** Lets a file that is picked during start-up wait its turn. */
export async function whenReady(): Promise<void> {
  for (let now = runtime.peek(); now.state !== "ready"; now = runtime.peek()) {
    if (now.state === "failed") throw new Error(now.message);
    await new Promise<void>((resolve) => {
      const unsubscribe = runtime.subscribe((next) => {
        if (next === now) return;
        unsubscribe();
        resolve();
      });
    });
  }
}
