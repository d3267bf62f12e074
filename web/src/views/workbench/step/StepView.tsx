import { ChevronLeft, ChevronRight, Repeat, RotateCcw } from "lucide-preact";
import type { Moment, Step, StepPhase } from "../../../bridge/protocol";
import { functionAnswers } from "../../../state/models";
import {
  chooseLabel,
  classes,
  followedWeight,
  label,
  moment,
  options,
  startOver,
  step,
  stepAgain,
  stepInView,
} from "../../../state/stepping";
import { image } from "../../../state/subject";
import { IconButton, Segments } from "../../parts/buttons";
import { Empty } from "../../parts/Card";
import { LabelSelect } from "../../parts/LabelSelect";
import { useInView } from "../../parts/useInView";
import { Diagram } from "../inside/Diagram";
import { Explanation } from "./Explanations";
import { Source } from "./Source";

const PHASES: [StepPhase, string][] = [
  ["guess", "Guess"],
  ["loss", "Loss"],
  ["gradient", "Gradient"],
  ["update", "Update"],
];

/** In rem. It leaves room for the code on a laptop. */
const DIAGRAM_HEIGHT = 11.5;

const INVITATION =
  "Step trains a copy of the network on one image, and shows each stage beside the code that " +
  "does it. Draw on the pad, or take an example from your data.";

export function StepView() {
  const frame = useInView(stepInView);
  const { reply, refusal } = step.value;
  return (
    <div ref={frame} class="stack stepper">
      {image.value && !(refusal && functionAnswers.value) && <Options rate={reply?.rate} />}
      {reply && image.value ? (
        <Walk step={reply} />
      ) : (
        <Empty>{refusal ?? (image.value ? "Taking a step…" : INVITATION)}</Empty>
      )}
    </div>
  );
}

function Options({ rate }: { rate?: number }) {
  const now = options.value;
  const set = (changes: Partial<typeof now>) => (options.value = { ...now, ...changes });
  return (
    <div class="row step-options">
      <label>
        Train a copy to say{" "}
        <LabelSelect classes={classes.value} value={label.value} onChange={chooseLabel} />
      </label>
      <label>
        with{" "}
        <select
          aria-label="The step's optimiser"
          value={now.optimizer}
          onChange={(event) => set({ optimizer: event.currentTarget.value })}
        >
          <option value="sgd">SGD</option>
          <option value="adamw">AdamW</option>
        </select>
      </label>
      <label>
        at the rate{" "}
        <input
          type="text"
          inputMode="decimal"
          autocomplete="off"
          defaultValue={now.rate}
          placeholder={rate === undefined ? "auto" : String(rate)}
          onChange={(event) => set({ rate: event.currentTarget.value })}
        />
      </label>
      <label class="row">
        <input
          type="checkbox"
          checked={now.untrained}
          onChange={(event) => set({ untrained: event.currentTarget.checked })}
        />
        from random weights
      </label>
    </div>
  );
}

function Walk({ step }: { step: Step }) {
  const { moments, loop, notes } = step;
  const place = Math.min(moment.value, moments.length - 1);
  const now = moments[place];
  const { phase, column } = now;
  const goTo = (wanted: (one: Moment) => boolean) => {
    if (moments.some(wanted)) moment.value = moments.findIndex(wanted);
  };
  const backwards = phase === "gradient";
  const wires = phase === "update" ? followedWeight.value?.wires : now.wires;
  return (
    <>
      <Diagram
        view={backwards ? step.gradients : phase === "update" ? step.after : step.before}
        classes={step.classes}
        outputs={backwards ? "gradients" : step.squared ? "numbers" : "shares"}
        height={DIAGRAM_HEIGHT}
        unit={now.unit ?? wires?.at(0)?.target}
        wires={wires}
        current={phase === "update" ? -1 : column}
        reached={(other) => (backwards ? other >= column - 1 : other <= column)}
        onChoose={(unit) =>
          goTo((one) => one.column === unit.column && one.phase === (backwards ? phase : "guess"))
        }
      />
      <div class="row transport">
        <Segments
          label="Stage of the step"
          options={PHASES}
          value={phase}
          onChange={(wanted) => goTo((one) => one.phase === wanted)}
        />
        <div class="row">
          <button
            class="button"
            aria-label="Back"
            disabled={place === 0}
            onClick={() => (moment.value = place - 1)}
          >
            <ChevronLeft />
          </button>
          {/* One button, so that the focus stays on it at the end. */}
          <button
            class="button primary onward"
            onClick={() => (phase === "update" ? stepAgain() : (moment.value = place + 1))}
          >
            {phase === "update" ? "Step again" : "Next"}
            {phase === "update" ? <Repeat /> : <ChevronRight />}
          </button>
        </div>
        <p class="muted">Step {step.number}</p>
        {step.number > 1 && <IconButton icon={RotateCcw} label="Start over" onClick={startOver} />}
      </div>
      <div class="moment">
        <section class="stack explanation" aria-label="This stage" aria-live="polite">
          <Explanation step={step} moment={now} />
        </section>
        <section class="sources" aria-label="The code that ran">
          <Source excerpt={loop} only={moments.map(({ line }) => line)} current={now.line} />
          {now.excerpts.map((excerpt) => (
            <Source key={excerpt.name} excerpt={excerpt} />
          ))}
        </section>
      </div>
      <p class="muted">{["The model itself stays as it is.", ...notes].join(" ")}</p>
    </>
  );
}
