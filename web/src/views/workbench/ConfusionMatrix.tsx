import type { Review } from "../../bridge/protocol";
import { plural } from "../parts/format";

type Class = Review["classes"][number];

export interface Cell {
  expected: Class;
  answer: Class;
  rows: number;
}

interface Props {
  review: Review;
  chosen?: Cell;
  onChoose: (cell?: Cell) => void;
}

export function ConfusionMatrix({ review: { classes, confusion }, chosen, onChoose }: Props) {
  const misses = confusion.flatMap((row, y) => row.filter((_, x) => x !== y));
  const worst = Math.max(1, ...misses);

  const button = (cell: Cell) => {
    const { expected, answer, rows } = cell;
    const pressed = chosen?.expected === expected && chosen.answer === answer;
    return (
      <button
        class={expected === answer ? "hit" : "miss"}
        style={{ "--share": rows / worst }}
        aria-label={`${plural(rows, "image")} of ${expected.label} read as ${answer.label}`}
        aria-pressed={pressed}
        onClick={() => onChoose(pressed ? undefined : cell)}
      >
        {rows}
      </button>
    );
  };

  return (
    <div class="scroll" tabIndex={0} role="region" aria-label="Confusion matrix">
      <table class="confusion">
        <thead>
          <tr>
            <td />
            {classes.map(({ label }) => (
              <th key={label} scope="col" title={label}>
                {label}
              </th>
            ))}
            <th scope="col" class="margin">
              Recall
            </th>
          </tr>
        </thead>
        <tbody>
          {classes.map((expected, y) => (
            <tr key={expected.label}>
              <th scope="row" title={expected.label}>
                {expected.label}
              </th>
              {confusion[y].map((rows, x) => (
                <td key={x}>{rows > 0 && button({ expected, answer: classes[x], rows })}</td>
              ))}
              <td class="margin">{expected.recall ?? "–"}</td>
            </tr>
          ))}
          <tr>
            <th scope="row" class="margin">
              Precision
            </th>
            {classes.map(({ label, precision }) => (
              <td key={label} class="margin">
                {precision ?? "–"}
              </td>
            ))}
            <td class="margin" />
          </tr>
        </tbody>
      </table>
    </div>
  );
}
