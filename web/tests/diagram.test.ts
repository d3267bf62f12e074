import { expect, test } from "vitest";
import type { Column, View } from "../src/bridge/protocol";
import { brief, lossAxis, SCALES } from "../src/views/parts/axes";
import { arrange, boxOfUnit, cellAt } from "../src/views/workbench/inside/geometry";
import { digitsToTell, real, worked } from "../src/views/workbench/inside/numbers";

const column = (count: number, side: number): Column => ({
  ...{ name: "", after: [], caption: "", first: 0, channels: count, is_image: side > 1 },
  tiles: { count, width: side, height: side, pixels: new Uint8Array() },
  strongest: { column: 0, y: 0, x: 0, channel: 0 },
});

const view: View = {
  columns: [column(1, 28), column(8, 24), column(32, 5), column(7, 3), column(512, 1)],
  outputs: [2, 5, 9].map((index) => ({ index, label: "Sandal", value: 0 })),
};

test.each([320, 600, 1200])("at %i px everything fits, and a click finds its cell", (width) => {
  const geometry = arrange(view, width, 220, 16);
  expect(geometry.downwards).toBe(width === 320);
  for (const box of [...geometry.grids, ...geometry.captions]) {
    expect(Math.min(box.x, box.y)).toBeGreaterThan(-0.01);
    expect(box.x + box.width).toBeLessThan(width + 0.01);
    expect(box.y + box.height).toBeLessThan(geometry.height + 0.01);
  }
  view.columns.forEach(({ tiles }, column) => {
    const [grid, index, y, x] = [geometry.grids[column], tiles.count - 1, tiles.height - 1, 0];
    const box = boxOfUnit(view, geometry, { column, y, x, channel: index });
    if (!box) throw new Error("The unit is not shown.");
    const [left, top] = [box.x + box.width / 2 - grid.x, box.y + box.height / 2 - grid.y];
    expect(cellAt(grid, tiles, left, top)).toEqual({ index, y, x });
  });
  expect(boxOfUnit(view, geometry, { column: 5, y: 0, x: 0, channel: 3 })).toBeUndefined();
});

test("numbers are short, and a small change of a weight still shows", () => {
  expect([0, -0.12345, 1234.5, 3e-7, -1e30, NaN].map((value) => real(value)).join(" ")).toBe(
    "0 −0.123 1235 3.00e−7 −1.00e30 NaN",
  );
  expect(real(0.500012, digitsToTell(0.5, 0.500012))).toBe("0.500012");
  expect(worked({ formula: "max({}, {}) × {}", numbers: [-1, -2, -3] })).toBe("max(−1, −2) × (−3)");
});

test("a chart's axis takes a loss that has blown up", () => {
  expect([0.25, 12_000, 1e30, 1e-5].map(brief)).toEqual(["0.25", "12k", "1e30", "1e-5"]);
  expect([100, 0, -1, NaN, Infinity].map(SCALES.log.place)).toEqual([2, null, null, null, null]);
  expect(
    [
      [2, 20],
      [2, 21],
    ].map((y) => lossAxis([{ y }])),
  ).toEqual(["linear", "log"]);
  expect(SCALES.log.range(-0.5, 29.2)).toEqual([-1, 30]);
});
