import { CircleCheck, CircleHelp } from "lucide-preact";
import { answerState, reading } from "../../state/drawing";

export function Answer() {
  const state = answerState.value;
  const { label = "", sure = false } = reading.value ?? {};
  const spoken = { sure: `That is ${label}.`, unsure: `Unsure. The best guess is ${label}.` };
  return (
    <div class="answer" data-testid="prediction" data-state={state} data-label={label}>
      <p class="unseen" role="status">
        {(state === "sure" || state === "unsure") && spoken[state]}
      </p>
      <p class="answer-label" aria-hidden="true" style={{ "--letters": [...label].length }}>
        {label}
      </p>
      <p class={label && sure ? "verdict good" : label ? "verdict warm" : "verdict"}>
        {label === "" && (state === "pending" ? "Reading…" : "No ink yet")}
        {label !== "" && (sure ? <CircleCheck /> : <CircleHelp />)}
        {label !== "" && (sure ? "Sure" : "Unsure")}
      </p>
    </div>
  );
}
