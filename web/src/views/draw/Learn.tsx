import { BrainCircuit } from "lucide-preact";
import { settledModel } from "../../state/models";
import { attempt } from "../../state/notices";
import { learnable, learnDrawings, learning, learnt } from "../../state/teaching";
import { plural } from "../parts/format";
import { ProgressBar } from "../parts/ProgressBar";

export function Learn() {
  const drawings = learnable.value.length;
  if (drawings === 0) return null;
  const [share, outcome] = [learning.value, learnt.value];
  return (
    <div class="row learn">
      <button
        class="button small"
        // Not `disabled` while it is at work, which would drop the keyboard's place.
        disabled={!settledModel.value && share === undefined}
        aria-disabled={share !== undefined}
        onClick={() => attempt(learnDrawings)}
      >
        <BrainCircuit /> Learn my drawings
      </button>
      {share === undefined ? (
        <p class="muted grow" role="status">
          {outcome
            ? `This model reads ${outcome.right} of your ${plural(outcome.drawings, "drawing")} by itself.`
            : `Trains a new model on your ${plural(drawings, "drawing")} too.`}
        </p>
      ) : (
        <ProgressBar label="Learning your drawings" share={share} />
      )}
    </div>
  );
}
