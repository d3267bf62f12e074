// The pad's picture. It is for the eye alone: Python reads the stroke points, not these pixels.
import type { Glyph, Stroke } from "../../bridge/protocol";
import { PAD_SIDE, reading } from "../../state/drawing";
import { allStrokes, ink } from "../../state/ink";
import { palette } from "../parts/palette";

export const PEN_WIDTH = 15;
const BOX_PADDING = 16;

export function paint(canvas: HTMLCanvasElement): void {
  const side = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.setTransform(side / PAD_SIDE, 0, 0, side / PAD_SIDE, 0, 0);
  context.clearRect(0, 0, PAD_SIDE, PAD_SIDE);

  const shown = ink.peek().picture;
  let scale = 1;
  if (shown) {
    scale = PAD_SIDE / Math.max(shown.width, shown.height);
    const [width, height] = [scale * shown.width, scale * shown.height];
    context.translate((PAD_SIDE - width) / 2, (PAD_SIDE - height) / 2);
    context.fillStyle = "#8f8f9c"; // both dark and light ink show on it where a picture is clear
    context.fillRect(0, 0, width, height);
    context.drawImage(shown.bitmap, 0, 0, width, height);
  }

  context.lineCap = context.lineJoin = "round";
  context.lineWidth = PEN_WIDTH;
  context.strokeStyle = context.fillStyle = palette.peek().ink;
  for (const stroke of allStrokes()) paintStroke(context, stroke);
  const glyphs = reading.peek()?.glyphs ?? [];
  if (glyphs.length > 1) for (const glyph of glyphs) paintBox(context, glyph, scale);
}

/** Curves through the midpoints, so that few points still make a smooth line. */
export function paintStroke(context: CanvasRenderingContext2D, stroke: Stroke): void {
  context.beginPath();
  context.arc(...stroke[0], PEN_WIDTH / 2, 0, 2 * Math.PI);
  context.fill();
  context.beginPath();
  context.moveTo(...stroke[0]);
  stroke.forEach(([x, y], index) => {
    const [nextX, nextY] = stroke[index + 1] ?? [x, y];
    context.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
  context.stroke();
}

function paintBox(context: CanvasRenderingContext2D, glyph: Glyph, scale: number): void {
  const [left, top, right, bottom] = glyph.box.map((edge) => edge * scale);
  const [x, y] = [left - BOX_PADDING, top - BOX_PADDING];
  const { accent, warm } = palette.peek();
  context.save();
  context.strokeStyle = context.fillStyle = glyph.sure ? accent : warm;
  context.lineWidth = 2;
  context.setLineDash(glyph.sure ? [] : [7, 7]);
  context.beginPath();
  context.roundRect(x, y, right + BOX_PADDING - x, bottom + BOX_PADDING - y, 10);
  context.stroke();
  context.font = "600 24px Inter, system-ui, sans-serif";
  context.fillText(glyph.label + (glyph.sure ? "" : "?"), Math.max(4, x + 2), Math.max(24, y - 8));
  context.restore();
}
