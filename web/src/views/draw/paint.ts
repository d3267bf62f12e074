// The pad's picture. It is for the eye alone: Python reads the stroke points, not these pixels.
import type { Stroke } from "../../bridge/protocol";
import { PAD_SIDE, reading } from "../../state/drawing";
import { allStrokes, ink } from "../../state/ink";
import type { Picture } from "../../state/picture";
import { palette } from "../parts/palette";
import { paintBoxes } from "./boxes";

const PEN_WIDTH = 15;

/** Clears a pad and gives it the screen's resolution. Drawing is then in the strokes' units. */
export function blankPad(canvas: HTMLCanvasElement): CanvasRenderingContext2D | null {
  const side = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
  const context = canvas.getContext("2d");
  context?.setTransform(side / PAD_SIDE, 0, 0, side / PAD_SIDE, 0, 0);
  context?.clearRect(0, 0, PAD_SIDE, PAD_SIDE);
  return context;
}

export function paint(canvas: HTMLCanvasElement): void {
  const context = blankPad(canvas);
  if (!context) return;

  const { picture } = ink.peek();
  const shown = reading.peek();
  if (picture) {
    const { scale, left, top } = placeOnPad(picture);
    context.translate(left, top);
    paintPicture(context, picture, scale);
    if (shown) paintBoxes(context, shown, scale, 0);
    return;
  }

  paintStrokes(context, allStrokes());
  if (shown && shown.glyphs.length + shown.left_out.length > 1) {
    paintBoxes(context, shown, 1, PEN_WIDTH / 2);
  }
}

export function placeOnPad({ width, height }: Picture) {
  const scale = PAD_SIDE / Math.max(width, height);
  return { scale, left: (PAD_SIDE - scale * width) / 2, top: (PAD_SIDE - scale * height) / 2 };
}

export function paintPicture(context: CanvasRenderingContext2D, picture: Picture, scale: number) {
  const [width, height] = [scale * picture.width, scale * picture.height];
  context.fillStyle = "#8f8f9c"; // both dark and light ink show on it where a picture is clear
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture.bitmap, 0, 0, width, height);
}

export function paintStrokes(context: CanvasRenderingContext2D, strokes: Stroke[]): void {
  context.lineCap = context.lineJoin = "round";
  context.lineWidth = PEN_WIDTH;
  context.strokeStyle = context.fillStyle = palette.peek().ink;
  for (const stroke of strokes) paintStroke(context, stroke);
}

/** Curves through the midpoints, so that few points still make a smooth line. */
function paintStroke(context: CanvasRenderingContext2D, stroke: Stroke): void {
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
