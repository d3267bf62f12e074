import { useState } from "preact/hooks";
import type { Progress } from "../../bridge/protocol";
import { attempt } from "../../state/notices";
import { removeRun } from "../../state/resumable";
import { linkTo } from "../../state/settings";
import type { RunRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { DeleteButton } from "../parts/buttons";
import { Card, Empty } from "../parts/Card";
import { Chart, Swatch } from "../parts/Chart";
import { CopyLink } from "../parts/CopyLink";
import { duration, percent } from "../parts/format";

const OVERLAID_AT_FIRST = 4;

type PastRun = RunRecord & { progress: Progress };

export function RunsCard() {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const runs = stored.runs.value
    .filter((run): run is PastRun => run.state !== "running" && run.progress !== undefined)
    .reverse();
  const overlaid = runs.filter((run, index) => toggled[run.id] ?? index < OVERLAID_AT_FIRST);

  return (
    <Card title="Past runs" name="runs">
      {runs.length === 0 ? (
        <Empty>Every run is listed here, to compare its curves with the others'.</Empty>
      ) : (
        <>
          <Overlay runs={overlaid} />
          <ul class="list scroll">
            {runs.map((run) => (
              <Row
                key={run.id}
                run={run}
                overlaid={overlaid.includes(run)}
                onToggle={(shown) => setToggled({ ...toggled, [run.id]: shown })}
              />
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}

function Overlay({ runs }: { runs: PastRun[] }) {
  const end = Math.max(1, ...runs.map((run) => run.progress.samples));
  const lines = (curve: "accuracy" | "validation_loss") =>
    runs.map(({ number, progress: { curves } }) => ({
      label: String(number),
      style: number - 1,
      x: curves.samples,
      y: curves[curve],
    }));
  return (
    <div class="overlay">
      <Chart title="Validation accuracy" end={end} shares lines={lines("accuracy")} />
      <Chart title="Validation loss" end={end} lines={lines("validation_loss")} />
    </div>
  );
}

function Row(props: { run: PastRun; overlaid: boolean; onToggle: (shown: boolean) => void }) {
  const { id, number, state, overrides, dataName, seconds, progress } = props.run;
  const settings = { ...overrides, preset: progress.settings.preset };
  const changes = Object.entries(overrides).filter(([key]) => key !== "preset");
  const href = linkTo(settings);
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Overlay run ${number}`}
        checked={props.overlaid}
        onChange={(event) => props.onToggle(event.currentTarget.checked)}
      />
      <Swatch style={number - 1} />
      <div class="grow">
        <a href={href} title="Use this run's settings">
          Run {number} · {settings.preset}
        </a>{" "}
        {state !== "done" && <span class="badge">{state}</span>}
        <p class="muted">{[dataName, ...changes.map((pair) => pair.join("="))].join(" · ")}</p>
      </div>
      <div class="number">
        <b>{percent(progress.accuracy, 2)}</b>
        <p class="muted">{duration(seconds)}</p>
      </div>
      <CopyLink href={href} label={`Copy a link that reproduces run ${number}`} />
      <DeleteButton what={`run ${number}`} onDelete={() => attempt(() => removeRun(id))} />
    </li>
  );
}
