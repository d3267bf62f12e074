// Colours for canvases, which can't read the style sheet's.
import { computed } from "@preact/signals";
import { theme } from "../../state/theme";

const PALETTES = {
  light: {
    ink: "#1c1a3a",
    card: "#ffffff",
    well: "#f0eee8",
    muted: "#625f6e",
    grid: "#eceae4",
    accent: "#4338ca",
    warm: "#b45309",
    series: ["#4338ca", "#c2570c", "#0f766e", "#be185d", "#0369a1", "#625f6e"],
  },
  dark: {
    ink: "#eef0ff",
    card: "#1a1d27",
    well: "#262a38",
    muted: "#a2a6b8",
    grid: "#272b38",
    accent: "#a5b0ff",
    warm: "#f5b461",
    series: ["#a5b0ff", "#f5b461", "#5ed6c3", "#f78fb9", "#6cc5f5", "#a2a6b8"],
  },
};

export const palette = computed(() => PALETTES[theme.value]);

/** Of a colour such as "#4338ca". */
export const rgb = (colour: string) =>
  [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
