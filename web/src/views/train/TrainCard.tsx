import { computed } from "@preact/signals";
import { Play, Square, StepForward } from "lucide-preact";
import { data } from "../../state/data";
import { isCustom } from "../../state/link";
import {
  canResume,
  canTrain,
  resume,
  running,
  shownRun,
  stop,
  stoppedRun,
  train,
} from "../../state/runs/current";
import { whereIsData } from "../../state/runs/data";
import { ready } from "../../state/runtime";
import {
  choosePreset,
  form,
  lastCustom,
  overrides,
  plan,
  replaceSettings,
} from "../../state/settings";
import { Segments } from "../parts/buttons";
import { Card } from "../parts/Card";
import { roughly } from "../parts/format";
import { Joining } from "./Joining";
import { RunPanel } from "./RunPanel";
import { SettingsButton } from "./SettingsCard";

const CUSTOM = "custom";

const phase = computed(() => shownRun.value?.phase);

export function TrainCard() {
  const cost = plan.value?.cost;
  return (
    <Card
      title="Train"
      name="train"
      step={2}
      aside={data.value && cost && `about ${roughly(cost.seconds)}`}
    >
      <Presets />
      <SettingsButton />
      <Joining />
      <Controls />
      <AboutResume />
      <RunPanel />
    </Card>
  );
}

function Presets() {
  const presets = form.value?.presets ?? [];
  const key = overrides.value.preset?.toLowerCase() ?? plan.value?.defaults.preset;
  const preset = presets.find((one) => one.key === key);
  const custom = isCustom(overrides.value);
  const options = presets.map(({ key, title }): [string, string] => [key, title]);
  if (form.value && (custom || lastCustom.value)) options.push([CUSTOM, "Custom"]);
  const summary = custom && preset ? `${preset.title}, with your changes.` : preset?.summary;
  return (
    <div class="presets">
      <Segments
        label="Preset"
        options={options}
        value={custom ? CUSTOM : key}
        onChange={(key) =>
          key === CUSTOM ? replaceSettings(lastCustom.peek() ?? {}) : choosePreset(key)
        }
      />
      <p class="muted">{form.value ? summary : "Waiting for Python…"}</p>
    </div>
  );
}

function Controls() {
  const resumable = stoppedRun.value !== undefined && canResume(stoppedRun.value);
  return (
    <div class="row controls">
      <button
        class={data.value && !resumable ? "button large primary" : "button large"}
        data-testid="train"
        disabled={!canTrain.value}
        onClick={train}
      >
        <Play /> Train
      </button>
      <button
        class="button large primary"
        data-testid="resume"
        hidden={!resumable}
        disabled={!ready.value || !resumable}
        onClick={() => resume(stoppedRun.peek())}
      >
        <StepForward /> Resume
      </button>
      <button class="button large" data-testid="stop" disabled={!running.value} onClick={stop}>
        <Square /> {phase.value === "halting" ? "Stopping" : "Stop"}
      </button>
    </div>
  );
}

function AboutResume() {
  const run = stoppedRun.value;
  if (!run) return null;
  const place = whereIsData(run);
  if (!place) {
    return (
      <p class="note">
        Run {run.number} can't go on without its data, {run.dataName}. Undo deleting it, or choose
        the file again.
      </p>
    );
  }
  if (place === "loaded" && phase.value !== "failed") return null;
  return (
    <p class="muted">
      Resume goes on with Run {run.number} and its own data, {run.dataName}.
    </p>
  );
}
