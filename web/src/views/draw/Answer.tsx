import { CircleCheck, CircleHelp } from "lucide-preact";
import { answerState, reading } from "../../state/drawing";
import { plural } from "../parts/format";

const MOST_LINES = 3;
const MOST_LETTERS = 12;

export function Answer() {
  const state = answerState.value;
  const { label = "", sure = false, glyphs = [] } = reading.value ?? {};
  const lines = label.split("\n");
  const letters = Math.max(...lines.map((line) => [...line].length));
  const fits = glyphs.length < 2 || (lines.length <= MOST_LINES && letters <= MOST_LETTERS);
  const said = fits
    ? lines.join(", ")
    : `${plural(glyphs.length, "digit")} in ${plural(lines.length, "line")}`;
  const spoken = { sure: `That is ${said}.`, unsure: `Unsure. The best guess is ${said}.` };
  return (
    <div class="answer" data-testid="prediction" data-state={state} data-label={label}>
      <p class="unseen" role="status">
        {(state === "sure" || state === "unsure") && spoken[state]}
      </p>
      <p
        class={fits ? "answer-label" : "answer-count"}
        aria-hidden="true"
        style={{ "--letters": letters, "--lines": lines.length }}
      >
        {fits ? label : said}
      </p>
      <p class={label && sure ? "verdict good" : label ? "verdict warm" : "verdict"}>
        {label === "" && (state === "pending" ? "Reading…" : "No ink yet")}
        {label !== "" && (sure ? <CircleCheck /> : <CircleHelp />)}
        {label !== "" && (sure ? "Sure" : "Unsure")}
      </p>
    </div>
  );
}
