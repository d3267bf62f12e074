// Python's grey pictures on canvases, one canvas pixel to a picture pixel.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Gallery as GalleryData, Tiles } from "../../bridge/protocol";
import { count, percent } from "./format";
import { palette, rgb } from "./palette";

interface TileProps {
  tiles: Tiles;
  index?: number;
  label?: string;
  /** Drawn as ink of this colour on a clear ground. Without it, from black to white. */
  ink?: string;
}

export function Tile({ tiles, index = 0, label, ink }: TileProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, pixels } = tiles;
  useLayoutEffect(() => {
    const image = new ImageData(width, height);
    const colour = rgb(ink ?? "#ffffff");
    pixels.subarray(index * width * height, (index + 1) * width * height).forEach((shade, at) => {
      image.data.set(colour, 4 * at);
      image.data[4 * at + 3] = shade;
    });
    // The hint keeps hundreds of small canvases from each becoming a layer of its own.
    canvas.current?.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  }, [pixels, index, width, height, ink]);

  const described = label ? { role: "img" as const, "aria-label": label } : { "aria-hidden": true };
  return (
    <canvas
      ref={canvas}
      class={ink ? "tile" : "tile grey"}
      width={width}
      height={height}
      {...described}
    />
  );
}

export function DrawingTile({ side, pixels }: { side: number; pixels: Uint8Array }) {
  return <Tile tiles={{ count: 1, width: side, height: side, pixels }} ink={palette.value.ink} />;
}

export function RowNumber({ row }: { row: number }) {
  return (
    <div class="clip" title={`Row ${count(row)}`}>
      #{row}
    </div>
  );
}

export function Gallery({ gallery, label }: { gallery: GalleryData; label: string }) {
  return (
    <ul class="gallery" aria-label={label}>
      {gallery.captions.map(({ row, answer, confidence, expected }, index) => (
        <li key={index}>
          <Tile tiles={gallery.images} index={index} ink={palette.value.ink} />
          <RowNumber row={row} />
          <div class="clip" title={answer}>
            <b>{answer}</b> · {percent(confidence, 0)}
          </div>
          {expected !== undefined && expected !== answer && (
            <div class="bad clip" title={expected}>
              is {expected}
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
