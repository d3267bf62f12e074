// Where everything in the diagram lies, in CSS pixels.
import type { Tiles, Unit, View } from "../../../bridge/protocol";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Equal tiles in rows. */
export interface Grid extends Box {
  across: number;
  tile: { width: number; height: number };
  gap: number;
}

export interface Geometry {
  /** With too little room from left to right, the network runs downwards. */
  downwards: boolean;
  /** The classes have names, which need more room than digits. */
  named: boolean;
  height: number;
  /** One of each for every column, and then for the outputs. */
  grids: Grid[];
  captions: Box[];
}

/** In rem. */
const NARROWEST_COLUMN = 3.7;
const OUTPUTS_WIDTH = 5.6;
const NAMES_WIDTH = 2.8;
const CAPTION = { height: 3.9, width: 6 };
const ROW_HEIGHT = 4.6;
const LARGEST = { tile: 6.5, neuron: 1.3 };
/** Full rows are worth this much of the tiles' size. */
const RAGGED = 0.78;

/** The tiles as large as the box allows, in its middle. */
export function fit(tiles: Omit<Tiles, "pixels">, box: Box, largest = Infinity, gap = 2): Grid {
  const { count } = tiles;
  const aspect = tiles.height / tiles.width;
  if (count > 200) gap = 1;
  const widthWith = (across: number) => {
    const down = Math.ceil(count / across);
    const widest = Math.min(largest, (box.width + gap) / across - gap);
    return Math.min(widest, ((box.height + gap) / down - gap) / aspect);
  };
  // Of equally good ones, that which follows the box's longer side.
  const choices = Array.from({ length: count }, (_, index) => index + 1);
  if (box.width > box.height) choices.reverse();
  const merit = (across: number) => widthWith(across) * (count % across ? RAGGED : 1);
  const across = choices.reduce((best, one) => (merit(one) > merit(best) ? one : best));
  const side = Math.max(1, widthWith(across));
  const width = across * (side + gap) - gap;
  const height = Math.ceil(count / across) * (side * aspect + gap) - gap;
  const [x, y] = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];
  return { x, y, width, height, across, gap, tile: { width: side, height: side * aspect } };
}

export function tileAt({ x, y, across, tile, gap }: Grid, index: number): Box {
  return {
    x: x + (index % across) * (tile.width + gap),
    y: y + Math.floor(index / across) * (tile.height + gap),
    ...tile,
  };
}

/** The nearest of `count` places, from 0. */
export const within = (place: number, count: number) => Math.max(0, Math.min(count - 1, place | 0));

/** The tile and its cell that are nearest to a point, measured from the grid's corner. */
export function cellAt(grid: Grid, tiles: Omit<Tiles, "pixels">, left: number, top: number) {
  const { across, tile, gap } = grid;
  const column = within(left / (tile.width + gap), across);
  const row = within(top / (tile.height + gap), Math.ceil(tiles.count / across));
  const index = within(row * across + column, tiles.count);
  const box = tileAt({ ...grid, x: 0, y: 0 }, index);
  return {
    index,
    x: within(((left - box.x) / box.width) * tiles.width, tiles.width),
    y: within(((top - box.y) / box.height) * tiles.height, tiles.height),
  };
}

/** `height` is that of the columns when they stand side by side. */
export function arrange(view: View, width: number, height: number, rem: number): Geometry {
  const { columns, outputs } = view;
  const named = outputs.some(({ label }) => label.length > 2);
  const outputsWidth = (OUTPUTS_WIDTH + (named ? NAMES_WIDTH : 0)) * rem;
  const pitch = (width - outputsWidth) / columns.length;
  const downwards = pitch < NARROWEST_COLUMN * rem || width < 30 * rem;
  const beside = CAPTION.width * rem;
  const gap = downwards ? 0.9 * rem : Math.max(0.7 * rem, 0.22 * pitch);
  const row = ROW_HEIGHT * rem;

  const boxOf = (index: number): Box => {
    const last = index === columns.length;
    if (downwards) {
      const place = { x: beside, y: index * (row + gap), width: width - beside };
      return { ...place, height: last ? outputsWidth : row };
    }
    if (last) return { x: index * pitch, y: 0, width: outputsWidth, height };
    // Never wider than high, so that neurons stand in columns and their wires fan out.
    const narrow = Math.min(pitch - gap, height);
    return { x: index * pitch + (pitch - gap - narrow) / 2, y: 0, width: narrow, height };
  };
  const grids = columns.map(({ tiles, is_image }, index) =>
    fit(tiles, boxOf(index), LARGEST[is_image ? "tile" : "neuron"] * rem),
  );
  grids.push(inLine(outputs.length, boxOf(columns.length), downwards, 2 * rem));

  const captions = grids.map((_, index): Box => {
    const box = boxOf(index);
    if (downwards) return { ...box, x: 0, width: beside - 0.4 * rem };
    const spill = index === 0 || index === columns.length ? 0 : gap / 2 - 1;
    const place = { x: box.x - spill, width: box.width + 2 * spill };
    return { ...place, y: height + 0.35 * rem, height: CAPTION.height * rem };
  });
  const last = captions[captions.length - 1];
  return { downwards, named, height: last.y + last.height, grids, captions };
}

function inLine(count: number, box: Box, level: boolean, tallest: number): Grid {
  const gap = 2;
  if (level) {
    const tile = { width: (box.width + gap) / count - gap, height: box.height };
    return { ...box, across: count, gap, tile };
  }
  const tile = { width: box.width, height: Math.min(tallest, (box.height + gap) / count - gap) };
  const height = count * (tile.height + gap) - gap;
  return { ...box, y: box.y + (box.height - height) / 2, height, across: 1, gap, tile };
}

/** A block of cells from this unit on, unless its channel is not among those shown. */
export function boxOfUnit(view: View, { grids }: Geometry, unit: Unit, rows = 1, cells = 1) {
  const column = view.columns.at(unit.column);
  const index = column
    ? unit.channel - column.first
    : view.outputs.findIndex((output) => output.index === unit.channel);
  if (index < 0 || index >= (column?.tiles.count ?? Infinity)) return undefined;
  const tile = tileAt(grids[unit.column], index);
  if (!column) return tile;
  const [width, height] = [tile.width / column.tiles.width, tile.height / column.tiles.height];
  const [x, y] = [tile.x + unit.x * width, tile.y + unit.y * height];
  return { x, y, width: cells * width, height: rows * height };
}
