import { computed, effect, signal } from "@preact/signals";

type Theme = "light" | "dark";

const KEY = "inkling-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const system = signal<Theme>(prefersDark.matches ? "dark" : "light");
const chosen = signal(recall());

export const theme = computed(() => chosen.value ?? system.value);

prefersDark.addEventListener("change", ({ matches }) => {
  system.value = matches ? "dark" : "light";
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function switchTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  // Switching back to the system's theme follows the system again.
  chosen.value = next === system.value ? undefined : next;
  try {
    localStorage.setItem(KEY, chosen.value ?? "system");
  } catch {
    // Storage is denied: the choice lasts for this visit.
  }
}

function recall(): Theme | undefined {
  try {
    const value = localStorage.getItem(KEY);
    return value === "light" || value === "dark" ? value : undefined;
  } catch {
    return undefined;
  }
}
