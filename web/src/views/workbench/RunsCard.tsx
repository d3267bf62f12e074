import { computed } from "@preact/signals";
import { StepForward } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Overrides } from "../../bridge/protocol";
import { isCustom, linkFor, settingsIn } from "../../state/link";
import { canResume, resume, running, shownRun, stoppedRun } from "../../state/runs/current";
import { trainsElsewhere } from "../../state/runs/elsewhere";
import { titleOf } from "../../state/runs/names";
import { ready } from "../../state/runtime";
import { linkTo } from "../../state/settings";
import type { RunRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { Accuracy } from "../parts/Accuracy";
import { DeleteButton, IconButton } from "../parts/buttons";
import { Card, Empty } from "../parts/Card";
import { Chart, Swatch } from "../parts/Chart";
import { CopyLink } from "../parts/CopyLink";
import { duration, plural } from "../parts/format";

const OVERLAID_AT_FIRST = 4;

const inTraining = computed(() => (running.value ? shownRun.value?.record.id : undefined));

export function RunsCard() {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const runs = stored.runs.value.filter((run) => run.id !== inTraining.value).reverse();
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

function Overlay({ runs }: { runs: RunRecord[] }) {
  const end = Math.max(1, ...runs.map((run) => run.progress?.samples ?? 0));
  const lines = (curve: "accuracy" | "validation_loss") =>
    runs
      .filter((run) => run.progress?.curves[curve].length)
      .map(({ number, progress }) => ({
        label: String(number),
        style: number - 1,
        x: progress?.curves.samples ?? [],
        y: progress?.curves[curve] ?? [],
      }));
  return (
    <div class="overlay">
      <Chart title="Validation accuracy" end={end} shares lines={lines("accuracy")} />
      <Chart title="Validation loss" end={end} lines={lines("validation_loss")} />
    </div>
  );
}

function Row(props: { run: RunRecord; overlaid: boolean; onToggle: (shown: boolean) => void }) {
  const { run } = props;
  const { number, state, seconds, progress } = run;
  const elsewhere = trainsElsewhere(run);
  const badge = elsewhere ? "training in another tab" : state === "running" ? "stopped" : state;
  const link = linkFor(run);
  const href = linkTo(link);
  const lacking = progress?.drawings
    ? `. It lacks the run's ${plural(progress.drawings, "drawing")}`
    : "";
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
          {titleOf(run)}
        </a>{" "}
        {state !== "done" && <span class="badge">{badge}</span>}
        <p class="muted">{[duration(seconds), ...ingredients(run, link)].join(" · ")}</p>
        {progress && (progress.accuracy !== undefined || progress.settings.validation === "0") && (
          <Accuracy of={progress} partial={state === "running" || state === "failed"} />
        )}
      </div>
      {run.id !== stoppedRun.value?.id && canResume(run) && (
        <IconButton
          icon={StepForward}
          label={`Resume run ${number}`}
          disabled={!ready.value}
          onClick={() => resume(run)}
        />
      )}
      <CopyLink href={href} label={`Copy a link to the settings of run ${number}${lacking}`} />
      <DeleteButton what={`run ${number}`} store="runs" records={[run]} disabled={elsewhere} />
    </li>
  );
}

/** The data and whatever joined it, then the settings that the title doesn't give. */
function ingredients({ dataName, progress, overrides }: RunRecord, link: Overrides): string[] {
  const changes = Object.entries(settingsIn(link)).filter(
    ([key]) => key !== "preset" || isCustom(overrides),
  );
  return [
    dataName,
    ...(link.orientation && link.orientation !== "plain" ? [link.orientation] : []),
    ...(progress?.used_pen ? ["pen styles"] : []),
    ...(progress?.drawings ? [plural(progress.drawings, "drawing")] : []),
    ...changes.map((pair) => pair.join("=")),
  ];
}
