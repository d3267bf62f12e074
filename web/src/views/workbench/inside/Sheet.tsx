import { useLayoutEffect, useRef } from "preact/hooks";
import type { Tiles } from "../../../bridge/protocol";
import { palette } from "../../parts/palette";
import { fit } from "./geometry";
import { paintTiles, prepare } from "./paint";

const SIDE = 176;

/** Signed tiles, fitted into a square. */
export function Sheet({ tiles, label, gap }: { tiles: Tiles; label: string; gap?: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = prepare(canvas.current, SIDE, SIDE);
    const grid = fit(tiles, { x: 0, y: 0, width: SIDE, height: SIDE }, Infinity, gap);
    if (context) paintTiles(context, tiles, grid);
  }, [tiles, gap, palette.value]);
  return <canvas ref={canvas} class="sheet" role="img" aria-label={label} />;
}
