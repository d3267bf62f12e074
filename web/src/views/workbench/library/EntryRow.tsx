import { SlidersHorizontal, StepForward, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { deleteEntries, hasCurves, type Entry } from "../../../state/library";
import { isCustom, linkFor, settingsIn } from "../../../state/link";
import { OWN_STARTER } from "../../../state/bundled";
import {
  activeModel,
  chooseModel,
  liveRun,
  LONGEST_NAME,
  renameModel,
  STARTER,
} from "../../../state/models";
import { attempt } from "../../../state/notices";
import { canResume, resume, stoppedRun } from "../../../state/runs/current";
import { trainsElsewhere } from "../../../state/runs/elsewhere";
import { titleOf } from "../../../state/runs/names";
import { ready } from "../../../state/runtime";
import { linkTo } from "../../../state/settings";
import { fileOf, type ModelRecord, type RunRecord } from "../../../storage/records";
import { thisTab } from "../../../storage/tabs";
import { Accuracy } from "../../parts/Accuracy";
import { IconButton, once } from "../../parts/buttons";
import { Swatch } from "../../parts/Chart";
import { CopyLink } from "../../parts/CopyLink";
import { duration, plural, size } from "../../parts/format";

export const bytesOf = ({ run, model }: Entry) =>
  (fileOf(run)?.size ?? 0) + (model?.file.size ?? 0);

export function trainsInAnyTab({ run }: Entry): boolean {
  return run?.state === "running" && (run.tab === thisTab || trainsElsewhere(run));
}

interface Props {
  entry: Entry;
  /** Of its lines in the charts, or −1. */
  style: number;
  onCompare: (wanted: boolean) => void;
}

export function EntryRow({ entry, style, onCompare }: Props) {
  const { name, run, model } = entry;
  const scored = model?.facts ?? run?.progress;
  const pending = !model && scored?.accuracy === undefined && run?.state !== "done";
  return (
    <li>
      {model ? <Choice model={model} /> : <span class="no-choice" />}
      <div class="grow">
        <div class="row entry-name">
          {model ? <Name model={model} /> : <b class="clip">{name}</b>}
          {run && run.state !== "done" && <span class="badge">{stateOf(entry, run)}</span>}
        </div>
        {scored && !pending && <Accuracy of={scored} partial={!model && run?.state !== "done"} />}
        <p class="muted details">
          {details(entry).map((detail, index) => (
            <>
              {index > 0 && " · "}
              <span>{detail}</span>
            </>
          ))}
        </p>
      </div>
      <div class="entry-actions">
        {run && hasCurves(entry) && (
          <label class="compare" title="Show its curves in the charts">
            {style >= 0 && <Swatch style={style} />}
            <input
              type="checkbox"
              aria-label={`Compare run ${run.number}`}
              checked={style >= 0}
              onChange={(event) => onCompare(event.currentTarget.checked)}
            />
          </label>
        )}
        {run && <RunActions run={run} />}
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          disabled={trainsInAnyTab(entry)}
          onClick={once(() => attempt(() => deleteEntries([entry], name)))}
        />
      </div>
    </li>
  );
}

export function StarterRow() {
  return (
    <li>
      <Choice />
      <div class="grow">
        <b>{STARTER.name}</b>
        <p class="muted">
          {OWN_STARTER ? "Comes with this site" : "Comes with Inkling, trained on MNIST"}
        </p>
      </div>
    </li>
  );
}

function stateOf(entry: Entry, run: RunRecord): string {
  if (trainsElsewhere(run)) return "training in another tab";
  if (trainsInAnyTab(entry)) return "training";
  return run.state === "running" ? "stopped" : run.state;
}

/** What it is, what it learnt from, and the room that it takes. */
function details(entry: Entry): string[] {
  const { name, run, model } = entry;
  const checkpoint = fileOf(run)?.size;
  return [
    run && !name.startsWith(titleOf(run)) && titleOf(run),
    model?.origin === "imported" && "imported",
    model?.facts.layers ?? run?.progress?.settings.layers,
    ...(run ? [...ingredients(run), duration(run.seconds)] : []),
    model && `model ${size(model.file.size)}`,
    checkpoint && `checkpoint ${size(checkpoint)}`,
  ].filter((detail) => typeof detail === "string");
}

/** The data and whatever joined it, then the settings that the rest of the row doesn't give. */
function ingredients(run: RunRecord): string[] {
  const { dataName, progress, overrides } = run;
  const link = linkFor(run);
  const changes = Object.entries(settingsIn(link)).filter(
    ([key]) => key !== "layers" && (key !== "preset" || isCustom(overrides)),
  );
  return [
    dataName,
    ...(link.orientation && link.orientation !== "plain" ? [link.orientation] : []),
    ...(progress?.used_pen ? ["pen styles"] : []),
    ...(progress?.drawings ? [plural(progress.drawings, "drawing")] : []),
    ...changes.map((pair) => pair.join("=")),
  ];
}

function RunActions({ run }: { run: RunRecord }) {
  const { number, progress } = run;
  const href = linkTo(linkFor(run));
  const use = `Use the settings of run ${number}`;
  const lacking = progress?.drawings
    ? `. It lacks the run's ${plural(progress.drawings, "drawing")}`
    : "";
  return (
    <>
      {run.id !== stoppedRun.value?.id && canResume(run) && (
        <IconButton
          icon={StepForward}
          label={`Resume run ${number}`}
          disabled={!ready.value}
          onClick={() => resume(run)}
        />
      )}
      <a class="icon-button" href={href} aria-label={use} title={use} onClick={showTrainCard}>
        <SlidersHorizontal />
      </a>
      <CopyLink href={href} label={`Copy a link to the settings of run ${number}${lacking}`} />
    </>
  );
}

function showTrainCard(): void {
  document.querySelector(".train-card")?.scrollIntoView({ block: "nearest" });
}

/** Without a model, it is the starter's. */
function Choice({ model }: { model?: ModelRecord }) {
  const { id, name } = model ?? STARTER;
  return (
    <input
      type="radio"
      name="model"
      aria-label={`Answer with ${name}`}
      title="Let it answer the pad"
      checked={!liveRun.value && activeModel.value?.id === id}
      onChange={() => attempt(() => chooseModel(model))}
    />
  );
}

function Name({ model: { id, name } }: { model: ModelRecord }) {
  const field = useRef<HTMLInputElement>(null);
  // Set only when the name changes, here or in another tab, so that typing is never disturbed.
  useLayoutEffect(() => {
    if (field.current) field.current.value = name;
  }, [name]);
  return (
    <input
      ref={field}
      class="name"
      type="text"
      aria-label={`Rename ${name}`}
      title="Rename"
      maxLength={LONGEST_NAME}
      onChange={({ currentTarget: input }) => {
        if (input.value.trim() === "") input.value = name;
        else attempt(() => renameModel(id, input.value.trim()));
      }}
    />
  );
}
