const LONGEST_SIDE = 512;

export interface Picture {
  bitmap: ImageBitmap;
  width: number;
  height: number;
  rgba: Uint8Array;
}

/** The browser decodes a picture, turns it as its camera was held, and shrinks it. */
export async function decodePicture(file: File): Promise<Picture> {
  const full = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser opens. Use a PNG or a JPEG.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(full.width, full.height));
  const width = Math.max(1, Math.round(full.width * scale));
  const height = Math.max(1, Math.round(full.height * scale));
  const bitmap = await createImageBitmap(full, {
    resizeWidth: width,
    resizeHeight: height,
    resizeQuality: "high",
  });
  full.close();

  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new Error("This browser has no canvas to read pictures with.");
  context.drawImage(bitmap, 0, 0);
  const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  return { bitmap, width, height, rgba };
}
