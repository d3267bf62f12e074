// Which part of the workbench is on show. A reload comes back to it.
import { signal } from "@preact/signals";
import { change } from "./change";

export const TABS = ["inside", "mistakes", "experiments", "code", "library"] as const;
export type Tab = (typeof TABS)[number];

const KEY = "inkling-workbench";

export const shownTab = signal<Tab>(recall() ?? "inside");

export function showTab(tab: Tab): void {
  change(() => (shownTab.value = tab));
  try {
    sessionStorage.setItem(KEY, tab);
  } catch {
    // Storage is denied: the choice lasts until a reload.
  }
}

function recall(): Tab | undefined {
  try {
    return TABS.find((tab) => tab === sessionStorage.getItem(KEY));
  } catch {
    return undefined;
  }
}
