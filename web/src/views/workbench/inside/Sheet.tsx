import { useLayoutEffect, useRef } from "preact/hooks";
import type { Tiles } from "../../../bridge/protocol";
import { palette } from "../../parts/palette";
import { fit } from "./geometry";
import { paintTiles, prepare } from "./paint";

const SIDE = 176;

/** Signed tiles, fitted into a square. */
export function Sheet({ tiles, label }: { tiles: Tiles; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = prepare(canvas.current, SIDE, SIDE);
    if (context) paintTiles(context, tiles, fit(tiles, { x: 0, y: 0, width: SIDE, height: SIDE }));
  }, [tiles, palette.value]);
  return <canvas ref={canvas} class="sheet" role="img" aria-label={label} />;
}
