// Signed tiles on a canvas: one colour for positive numbers, another for negative ones.
import { computed } from "@preact/signals";
import type { Tiles } from "../../../bridge/protocol";
import { palette, rgb } from "../../parts/palette";
import { tileAt, type Grid } from "./geometry";

/** Below 1, so that small numbers can be seen beside large ones. */
const CONTRAST = 0.75;
/** Smaller neurons than this are drawn as squares. */
const SMALLEST_DISC = 5;

/** For each shade, its four bytes. */
const colours = computed(() => {
  const { well, accent, warm } = palette.value;
  const table = new Uint8ClampedArray(4 * 256).fill(255);
  for (let shade = 0; shade < 256; shade++) {
    const share = Math.min(1, Math.abs(shade - 128) / 127) ** CONTRAST;
    const full = rgb(shade > 128 ? accent : warm);
    table.set(
      rgb(well).map((zero, at) => zero + share * (full[at] - zero)),
      4 * shade,
    );
  }
  return table;
});

/** Clears the canvas and gives it the screen's resolution. Drawing is then in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement | null, width: number, height: number) {
  if (!canvas) return undefined;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d") ?? undefined;
  context?.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

export function paintTiles(context: CanvasRenderingContext2D, tiles: Tiles, grid: Grid): void {
  const { count, width, height, pixels } = tiles;
  const table = colours.peek();
  if (width * height === 1) return paintNeurons(context, pixels, grid, table);

  const image = new ImageData(width, count * height);
  const [words, byShade] = [new Uint32Array(image.data.buffer), new Uint32Array(table.buffer)];
  pixels.forEach((shade, at) => (words[at] = byShade[shade]));
  const strip = new OffscreenCanvas(image.width, image.height);
  strip.getContext("2d")?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = grid.tile.width * devicePixelRatio < width;
  for (let index = 0; index < count; index++) {
    const box = tileAt(grid, index);
    const place = [box.x, box.y, box.width, box.height] as const;
    context.drawImage(strip, 0, index * height, width, height, ...place);
  }
}

function paintNeurons(
  context: CanvasRenderingContext2D,
  shades: Uint8Array,
  grid: Grid,
  table: Uint8ClampedArray,
): void {
  shades.forEach((shade, index) => {
    const { x, y, width } = tileAt(grid, index);
    context.fillStyle = `rgb(${table.subarray(4 * shade, 4 * shade + 3).join()})`;
    context.beginPath();
    context.roundRect(x, y, width, width, width < SMALLEST_DISC ? 0 : width / 2);
    context.fill();
  });
}
