import type { Progress } from "../../bridge/protocol";
import { runState, shownRun } from "../../state/runs/current";
import type { RunRecord } from "../../storage/records";
import { Notes } from "../data/HowRead";
import { inWords } from "../parts/Accuracy";
import { Empty } from "../parts/Card";
import { Chart } from "../parts/Chart";
import { count, duration, roughly } from "../parts/format";
import { ProgressBar } from "../parts/ProgressBar";

const STATE_WORDS = { running: "Training", stopped: "Stopped", done: "Done", failed: "Failed" };
const LIST = new Intl.ListFormat("en-GB");
const BEFORE_THE_START = {
  curves: { samples: [], loss: [], validation_loss: [], accuracy: [] },
  total_samples: 1000,
};

export function RunPanel() {
  const state = runState.value;
  const run = shownRun.value?.record;
  const result = run && {
    accuracy: run.progress?.accuracy ?? null,
    samples: run.progress?.samples ?? 0,
    seconds: run.seconds,
  };
  const spoken = state === "done" ? `, accuracy ${inWords(run?.progress ?? {}).text}` : "";
  return (
    <div
      class="run stack"
      data-testid="run"
      data-state={state}
      data-result={result && JSON.stringify(result)}
    >
      <p class="unseen" role="status">
        {state !== "idle" && STATE_WORDS[state] + spoken}
      </p>
      {state === "idle" || !run ? (
        <Empty>Loss and accuracy are drawn here as the network learns.</Empty>
      ) : (
        <>
          <Figures run={run} state={state} />
          <Curves {...(run.progress ?? BEFORE_THE_START)} />
          {run.progress && <Handicaps progress={run.progress} />}
        </>
      )}
    </div>
  );
}

function Figures({ run, state }: { run: RunRecord; state: keyof typeof STATE_WORDS }) {
  const { samples = 0, total_samples = 1, accuracy, settings, notes } = run.progress ?? {};
  const coming = accuracy === undefined && settings?.validation !== "0";
  const { text, detail } = coming ? { text: "–", detail: "" } : inWords(run.progress ?? {});
  // Until its model is stored, a run has only the last point of its curve, from some of the rows.
  const final = run.state === "done" || run.state === "stopped";
  const rate = samples && samples / run.seconds;
  const left = state === "running";
  return (
    <>
      <div class="run-progress">
        <b>{STATE_WORDS[state]}</b>
        <ProgressBar label="Training" share={samples / total_samples} />
        <span>{Math.floor((100 * samples) / total_samples)}%</span>
        {run.progress?.used_pen && (
          <span
            class="badge"
            title="Generated digits, written in other ways, join the training data"
          >
            Pen styles on
          </span>
        )}
      </div>
      <dl class="figures">
        <div>
          <dt>{final ? "Validation accuracy" : "Accuracy so far"}</dt>
          <dd>{text}</dd>
        </div>
        <div>
          <dt>Samples/s</dt>
          <dd>{rate ? count(rate) : "–"}</dd>
        </div>
        <div>
          <dt>{left ? "Time left" : "Time"}</dt>
          <dd>
            {left
              ? rate
                ? roughly((total_samples - samples) / rate)
                : "–"
              : duration(run.seconds)}
          </dd>
        </div>
      </dl>
      <p class="muted detail">{detail}</p>
      <Notes notes={notes ?? []} />
    </>
  );
}

function Curves({ curves, total_samples }: Pick<Progress, "curves" | "total_samples">) {
  const lines = (training: number[] = [], validation: number[]) =>
    [
      { label: "training", style: 1, dashed: true, x: curves.samples, y: training },
      { label: "validation", style: 0, x: curves.samples, y: validation },
    ].filter(({ y }) => y.length > 0 || curves.samples.length === 0);
  const losses = lines(curves.loss, curves.validation_loss);
  const accuracies = lines(curves.training_accuracy, curves.accuracy);
  return (
    <>
      <Chart title="Loss" end={total_samples} lines={losses} />
      {accuracies.length > 0 && (
        <Chart title="Accuracy" end={total_samples} axis="share" lines={accuracies} />
      )}
    </>
  );
}

/** A textbook's training loss is the lower one, so the opposite needs a word. */
function Handicaps({ progress: { settings, used_pen, curves } }: { progress: Progress }) {
  const causes = [
    (Number(settings.augment) > 0 || Number(settings.elastic) > 0) && "images are warped",
    used_pen && "generated digits are mixed in",
    /drop[1-9]/.test(settings.layers) && "dropout silences some neurons",
  ].filter((cause) => cause !== false);
  const smoothed = Number(settings.smoothing) > 0;
  if (settings.validation === "0" || curves.samples.length === 0) return null;
  if (causes.length === 0 && !smoothed) return null;
  return (
    <p class="muted handicaps">
      {causes.length > 0
        ? `Training loss can lie above validation loss, because in training alone ${LIST.format(causes)}.`
        : "Training loss can lie above validation loss, because it is averaged while the network improves."}
      {smoothed && " Label smoothing keeps both above zero."}
    </p>
  );
}
