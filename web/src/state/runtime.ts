import { computed, effect, signal } from "@preact/signals";

export type Runtime =
  { state: "starting"; share: number } | { state: "ready" } | { state: "failed"; message: string };

export const runtime = signal<Runtime>({ state: "starting", share: 0 });

/** Python can take work, and what was stored is back. */
export const ready = computed(() => runtime.value.state === "ready");

/** Resolves once a condition on signals holds. */
export function until(holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    effect(function () {
      if (!holds()) return;
      this.dispose();
      resolve();
    });
  });
}

/** Lets a file that is picked during start-up wait its turn. */
export async function whenReady(): Promise<void> {
  await until(() => runtime.value.state !== "starting");
  const now = runtime.peek();
  if (now.state === "failed") throw new Error(now.message);
}
