import { expect, test } from "vitest";
import { MOST_LINES, NO_OUTPUT, printed, type Output } from "../src/state/code/output";

const text = ({ blocks }: Output) => blocks.map((block) => block.text).join("");
const after = (pieces: string[]) => pieces.reduce(printed, NO_OUTPUT);

test("the text is the same however it arrives", () => {
  const whole = Array.from({ length: 1700 }, (_, n) => (n % 9 ? `line ${n}\n` : "\n")).join("");
  for (const size of [7, 1000, whole.length]) {
    const output = after(whole.match(new RegExp(`[^]{1,${size}}`, "g")) ?? []);
    expect(text(output)).toBe(whole);
    expect(output.blocks.map(({ lines }) => lines)).toEqual([500, 500, 500, 200]);
  }
});

test("a carriage return starts the line again, and is no part of a line's end", () => {
  expect(text(after(["a\n10%\r", "20%", "\r30%\r", "\nb\r\n"]))).toBe("a\n30%\nb\n");
});

test("a flood keeps its end, also if it is one line", () => {
  const lines = after(["first\n", "x\n".repeat(3 * MOST_LINES), "last"]);
  expect([lines.cut, text(lines).replaceAll("x\n", "")]).toEqual([true, "last"]);
  expect(text(lines).length).toBeLessThan(2.1 * MOST_LINES);
  expect(text(lines).length).toBeGreaterThanOrEqual(2 * MOST_LINES);
  const line = after(["y".repeat(6e6), "y".repeat(6e6), "end"]);
  expect([line.cut, text(line).slice(-4), text(line).length < 11e6]).toEqual([true, "yend", true]);
});
