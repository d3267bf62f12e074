// A box and an answer on each glyph. The colours are fixed, as they lie on pictures of any colour.
import type { Box, Glyph, Reading } from "../../bridge/protocol";
import { chosenIn, NO_GLYPH } from "../../state/corrections";

const COLOURS = { sure: "#4f46e5", unsure: "#c2570c", unread: "#78758a" };
const TAG_HEIGHTS = { least: 9, most: 24 };

export function usualHeight(glyphs: Glyph[]): number {
  const heights = glyphs.map(({ box }) => box[3] - box[1]).sort((a, b) => a - b);
  return heights[heights.length >> 1];
}

/** `reach` is how far the painted ink goes beyond a box. */
export function paintBoxes(
  context: CanvasRenderingContext2D,
  { glyphs, left_out }: Reading,
  scale: number,
  reach: number,
): void {
  const height = scale * usualHeight(glyphs);
  const tag = Math.min(Math.max(0.45 * height, TAG_HEIGHTS.least), TAG_HEIGHTS.most);
  const padding = reach + Math.min(0.1 * height, 8);
  const chosen = glyphs.length > 1 ? chosenIn(glyphs) : undefined;

  const outline = (box: Box, colour: string, dashed: boolean, filled: boolean) => {
    const [left, top, right, bottom] = box.map((edge) => edge * scale);
    const [x, y] = [left - padding, top - padding];
    context.strokeStyle = colour;
    context.fillStyle = `${colour}40`;
    context.lineWidth = Math.min(height / 16, 2) * (filled ? 2 : 1);
    context.setLineDash(dashed ? [tag / 3, tag / 4] : []);
    context.beginPath();
    context.roundRect(x, y, right + padding - x, bottom + padding - y, padding / 2);
    context.stroke();
    if (filled) context.fill();
    return [x, y];
  };

  context.save();
  context.font = `600 ${0.85 * tag}px Inter, system-ui, sans-serif`;
  context.textBaseline = "middle";
  for (const box of left_out) outline(box, COLOURS.unsure, true, true);
  glyphs.forEach(({ box, label, sure }, index) => {
    const colour = COLOURS[label === NO_GLYPH ? "unread" : sure ? "sure" : "unsure"];
    const [left, top] = outline(box, colour, !sure, index === chosen);
    if (height < 1.2 * tag) return; // it would hide the writing
    const text = (label || "×") + (sure ? "" : "?");
    const [x, y] = [Math.max(0, left), Math.max(0, top - tag)];
    context.fillStyle = colour;
    context.beginPath();
    context.roundRect(x, y, context.measureText(text).width + 0.4 * tag, tag, tag / 5);
    context.fill();
    context.fillStyle = "#ffffff";
    context.fillText(text, x + 0.2 * tag, y + 0.55 * tag);
  });
  context.restore();
}
