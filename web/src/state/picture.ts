import type { Rgba } from "../bridge/protocol";
import { newId } from "../storage/records";

/** The largest canvas that an iPhone allows. */
const MOST_PIXELS = 4096 * 4096;
const LONGEST_SIDE = 16_384;
const LONGEST_SHOWN = 2048;

// Held from the start, because a script's worker gives up its globals and still scores pictures.
const { createImageBitmap, OffscreenCanvas } = globalThis;

/** By a file's first bytes. Only some browsers open the last three. */
const FORMATS: [name: string, signature: RegExp, everywhere: boolean][] = [
  ["PNG", /^\x89PNG/, true],
  ["JPEG", /^\xff\xd8\xff/, true],
  ["GIF", /^GIF8[79]a/, true],
  ["BMP", /^BM/, true],
  ["WebP", /^RIFF.{4}WEBP/s, true],
  ["TIFF", /^(II[*+]|MM.[*+])/s, false],
  ["AVIF", /^.{4}ftyp.{0,24}avi[fs]/s, false],
  ["HEIC", /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s, false],
];

export interface Picture {
  id: string;
  width: number;
  height: number;
  /** For the eye, and so no larger than a screen. */
  bitmap: ImageBitmap;
  /** They are large, so they are held only until they are first asked for. */
  pixels: () => Promise<Rgba>;
}

/** The browser decodes a picture, turns it as its camera was held, and shrinks a huge one. */
export async function decodePixels(file: Blob, name: string, most = MOST_PIXELS): Promise<Rgba> {
  const full = await open(file, name);
  try {
    return pixelsOf(full, most);
  } finally {
    full.close();
  }
}

export async function decodePicture(file: File): Promise<Picture> {
  const full = await open(file, file.name);
  try {
    const [resizeWidth, resizeHeight] = scaled(
      full,
      LONGEST_SHOWN / Math.max(full.width, full.height),
    );
    const bitmap = await createImageBitmap(full, {
      resizeWidth,
      resizeHeight,
      resizeQuality: "medium",
    });
    const held = [pixelsOf(full, MOST_PIXELS)];
    const pixels = async () => held.pop() ?? decodePixels(file, file.name);
    return { id: newId(), width: held[0].width, height: held[0].height, bitmap, pixels };
  } finally {
    full.close();
  }
}

async function open(file: Blob, name: string): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(file);
  } catch {
    const head = String.fromCharCode(...new Uint8Array(await file.slice(0, 40).arrayBuffer()));
    const [format, , everywhere] = FORMATS.find(([, signature]) => signature.test(head)) ?? [];
    if (everywhere) throw new Error(`${name} is damaged, cut off or too large for this browser.`);
    const what = format
      ? `is in the ${format} format, which this browser can't open`
      : "is not a picture that this browser opens";
    throw new Error(`${name} ${what}. Use a PNG or a JPEG.`);
  }
}

function pixelsOf(full: ImageBitmap, most: number): Rgba {
  const byArea = Math.sqrt(most / (full.width * full.height));
  const bySide = LONGEST_SIDE / Math.max(full.width, full.height);
  const [width, height] = scaled(full, Math.min(byArea, bySide));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser has no canvas to read pictures with.");
  context.imageSmoothingQuality = "high";
  context.drawImage(full, 0, 0, width, height);
  const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  return { width, height, rgba };
}

/** Never larger than it is. */
function scaled({ width, height }: ImageBitmap, scale: number): number[] {
  return [width, height].map((side) => Math.max(1, Math.floor(side * Math.min(1, scale))));
}
