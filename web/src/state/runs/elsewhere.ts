// The runs that other tabs are training.
import { computed, effect, signal } from "@preact/signals";
import type { RunRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { openTabs, tabOf, thisTab } from "../../storage/tabs";

const LOOK_EVERY_MS = 3000;

const closedTabs = signal(new Set<string>());

export function tabIsClosed(run: RunRecord): boolean {
  return closedTabs.value.has(tabOf(run));
}

export function trainsElsewhere(run: RunRecord): boolean {
  return run.state === "running" && run.tab !== thisTab && !tabIsClosed(run);
}

export async function lookForClosedTabs(): Promise<void> {
  const tabs = stored.runs
    .peek()
    .flatMap((run) => (run.resume || run.state === "running" ? tabOf(run) : []));
  if (tabs.length === 0) return;
  const open = await openTabs();
  closedTabs.value = new Set(tabs.filter((tab) => !open.has(tab)));
}

/** A tab says nothing when it is killed, so it is looked for as long as its run seems alive. */
export function watchOtherTabs(): void {
  const any = computed(() =>
    stored.runs.value.some((run) => run.state === "running" && run.tab !== thisTab),
  );
  effect(() => {
    if (!any.value) return;
    const timer = setInterval(() => void lookForClosedTabs(), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  });
}
