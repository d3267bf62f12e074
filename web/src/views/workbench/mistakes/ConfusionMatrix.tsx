import { useState } from "preact/hooks";
import type { Review } from "../../../bridge/protocol";
import { compact, plural } from "../../parts/format";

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

/** More classes than this keep their cells' size, and scroll. */
const MOST_THAT_FIT = 12;
/** A longer name is cut short. */
const MOST_LETTERS = 10;

/** One stop for Tab. The arrow keys move between the cells, and Enter or Space opens one. */
export function ConfusionMatrix({ review: { classes, confusion }, chosen, onChoose }: Props) {
  const [place, setPlace] = useState([0, 0]);
  const last = classes.length - 1;
  const [row, column] = place.map((at) => Math.min(at, last));
  const worst = Math.max(1, ...confusion.flatMap((counts, y) => counts.filter((_, x) => x !== y)));

  const cellAt = (y: number, x: number): Cell => ({
    expected: classes[y],
    answer: classes[x],
    rows: confusion[y][x],
  });
  const isChosen = (y: number, x: number) =>
    chosen?.expected === classes[y] && chosen.answer === classes[x];
  const choose = (y: number, x: number) => {
    setPlace([y, x]);
    onChoose(isChosen(y, x) || confusion[y][x] === 0 ? undefined : cellAt(y, x));
  };

  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLTableElement }) => {
    const moves: Partial<Record<string, number[]>> = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      Home: [event.ctrlKey ? 0 : row, 0],
      End: [event.ctrlKey ? last : row, last],
    };
    const move = moves[event.key]?.map((at) => Math.max(0, Math.min(last, at)));
    if (move) {
      setPlace(move);
      event.currentTarget.tBodies[0].rows[move[0]].cells[move[1] + 1].focus();
    } else if (event.key === "Enter" || event.key === " ") choose(row, column);
    else return;
    event.preventDefault();
  };

  const cell = (y: number, x: number) => {
    const { expected, answer, rows } = cellAt(y, x);
    return (
      <td
        key={x}
        class={rows === 0 ? "none" : x === y ? "hit" : "miss"}
        style={rows > 0 && x !== y ? { "--share": rows / worst } : undefined}
        tabIndex={y === row && x === column ? 0 : -1}
        aria-label={`${plural(rows, "image")} of ${expected.label} read as ${answer.label}`}
        aria-selected={isChosen(y, x)}
        onClick={() => choose(y, x)}
      >
        {rows > 0 && (rows < 10_000 ? rows : compact(rows))}
      </td>
    );
  };

  const letters = Math.min(
    MOST_LETTERS,
    Math.max(...classes.map(({ label }) => [...label].length)),
  );
  return (
    <div class="matrix" style={{ "--classes": classes.length, "--letters": letters }}>
      <p class="axis across">Its answer</p>
      <p class="axis down">The label</p>
      <div class={classes.length > MOST_THAT_FIT ? "scroll" : undefined}>
        <table class="confusion" role="grid" aria-label="Confusion matrix" onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <td />
              {classes.map(({ label }) => (
                <th key={label} scope="col" title={label}>
                  {letters > 2 ? <span class="sideways">{label}</span> : label}
                </th>
              ))}
              <th scope="col" class="margin">
                Recall
              </th>
            </tr>
          </thead>
          <tbody>
            {classes.map(({ label, recall }, y) => (
              <tr key={label}>
                <th scope="row" title={label}>
                  {label}
                </th>
                {classes.map((_, x) => cell(y, x))}
                <td class="margin">{recall ?? "–"}</td>
              </tr>
            ))}
            <tr class="precision">
              <td class="margin" />
              {classes.map(({ label, precision }) => (
                <td key={label} class="margin">
                  <span>{precision ?? "–"}</span>
                </td>
              ))}
              <th scope="row" class="margin">
                <span>Precision</span>
              </th>
            </tr>
          </tbody>
        </table>
      </div>
    </div>
  );
}
