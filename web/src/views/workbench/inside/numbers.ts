// A network's numbers, short enough to check by hand.
import type { Operation } from "../../../bridge/protocol";

const withMinus = (text: string) => text.replaceAll("-", "−");

/** With this many significant digits. From 10 on, one more lets an exp() be checked by hand. */
export function real(
  value: number,
  digits = Math.abs(value) >= 10 && Math.abs(value) < 100 ? 4 : 3,
): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) {
    return withMinus(value.toExponential(digits - 1).replace("+", ""));
  }
  return withMinus(String(size >= 10 ** digits ? Math.round(value) : +value.toPrecision(digits)));
}

/** For a cell of a grid: no wider than −0.12. */
export function terse(value: number): string {
  const size = Math.abs(value);
  if (size < 0.005) return "0";
  return size < 9.995 ? withMinus(value.toFixed(2)) : real(value, size < 1e4 ? 3 : 1);
}

/** Enough digits for two numbers to differ in their last two. */
export function digitsToTell(before: number, after: number): number {
  const ratio = Math.abs(before / (after - before));
  return Number.isFinite(ratio) ? Math.min(8, Math.max(3, Math.ceil(Math.log10(ratio)) + 2)) : 3;
}

/** The formula with its numbers in it. A negative one after an operator gets brackets. */
export function worked({ formula, numbers }: Omit<Operation, "name" | "value">): string {
  let next = 0;
  return formula.replace(/([+−×/] ?)?\{\}/g, (_, operator: string | undefined) => {
    const value = numbers[next++];
    return operator && value < 0 ? `${operator}(${real(value)})` : (operator ?? "") + real(value);
  });
}
