import { Play, Square } from "lucide-preact";
import type { Experiment } from "../../bridge/protocol";
import {
  experiments,
  failures,
  isAtWork,
  runExperiment,
  runsOf,
  shownExperiment,
  stopExperiment,
} from "../../state/experiments";
import { activeModel, chooseModel } from "../../state/models";
import { attempt } from "../../state/notices";
import { underWay } from "../../state/runs/others";
import type { RunRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { inWords } from "../parts/Accuracy";
import { Empty } from "../parts/Card";
import { Swatch } from "../parts/Chart";
import { ProgressBar } from "../parts/ProgressBar";
import { RunCharts } from "./RunCharts";

export function Experiments() {
  const all = experiments.value;
  const shown = all.find(({ key }) => key === shownExperiment.value);
  if (all.length === 0) return <Empty>Waiting for Python…</Empty>;
  return (
    <>
      <div class="experiments">
        {all.map((one) => (
          <Choice key={one.key} experiment={one} chosen={one === shown} />
        ))}
      </div>
      {shown ? (
        <Outcome experiment={shown} />
      ) : (
        <Empty>
          Choose a question. A few networks that differ in one thing then train side by side, on
          your data or on the sample digits.
        </Empty>
      )}
    </>
  );
}

/** It runs the experiment, unless that has been done on this data already. */
function Choice({ experiment, chosen }: { experiment: Experiment; chosen: boolean }) {
  const { key, title, question } = experiment;
  const choose = () => attempt(() => runExperiment(key, "if new"));
  return (
    <button class="experiment" aria-current={chosen} onClick={choose}>
      <b>{title}</b>
      <span class="muted">{question}</span>
    </button>
  );
}

function Outcome({ experiment: { key, title, look_for, charts } }: { experiment: Experiment }) {
  const [runs, atWork] = [runsOf(key), isAtWork(key)];
  const press = () => (atWork ? stopExperiment(key) : attempt(() => runExperiment(key, "again")));
  const failed = Object.entries(failures.value[key] ?? {});
  const unbegun = failed.filter(([name]) => !runs.some((run) => run.name === name));
  return (
    <section class="stack" aria-label={title} aria-busy={atWork}>
      <div class="look-for">
        <p>
          <b>What to look for.</b> {look_for}
        </p>
        <button class="button small" onClick={press}>
          {atWork ? <Square /> : <Play />} {atWork ? "Stop them" : "Run again"}
        </button>
      </div>
      {runs.length > 0 && <RunCharts runs={runs} charts={charts} />}
      <ul class="variants">
        {runs.map((run, style) => (
          <li key={run.id}>
            <span>
              <Swatch style={style} /> {run.name}
            </span>
            <Result run={run} failure={failures.value[key]?.[run.name ?? ""]} />
          </li>
        ))}
        {unbegun.map(([name, why]) => (
          <li key={name}>
            <span>{name}</span>
            <span class="bad">{why}</span>
          </li>
        ))}
      </ul>
      {runs.length > 0 && <p class="muted">Trained on {runs[0].dataName}.</p>}
    </section>
  );
}

function Result({ run, failure }: { run: RunRecord; failure?: string }) {
  const { samples = 0, total_samples = 1 } = run.progress ?? {};
  if (underWay(run.id)) {
    return <ProgressBar label={`Training ${run.name}`} share={samples / total_samples} />;
  }
  if (run.state === "failed") return <span class="bad">{failure ?? "It failed to learn."}</span>;
  const model = stored.models.value.findLast((one) => one.run === run.id);
  const { text, detail } = inWords(run.progress ?? {});
  return (
    <>
      <span title={detail}>
        <b>{text}</b>{" "}
        <span class="muted">{run.state === "done" ? "on validation rows" : "so far"}</span>
      </span>
      {model && (
        <button
          class="button small"
          aria-label={`Draw for it: ${run.name}`}
          aria-pressed={model.id === activeModel.value?.id}
          onClick={() => attempt(() => chooseModel(model))}
        >
          Draw for it
        </button>
      )}
    </>
  );
}
