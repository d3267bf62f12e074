import { Play, Square, StepForward } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { data, dataState } from "../../state/data";
import { ownRun } from "../../state/resumable";
import { resume, running, stop, stopping, train } from "../../state/run";
import { ready } from "../../state/runtime";
import { form, overrides, plan, setSetting } from "../../state/settings";
import { Segments } from "../parts/buttons";
import { Card } from "../parts/Card";
import { roughly } from "../parts/format";
import { RunPanel } from "./RunPanel";
import { SettingsFold } from "./SettingsFold";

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
      <SettingsFold />
      <Controls />
      <OtherData />
      <RunPanel />
    </Card>
  );
}

function Presets() {
  const presets = form.value?.presets ?? [];
  const chosen = overrides.value.preset?.toLowerCase() ?? plan.value?.defaults.preset;
  return (
    <div class="presets">
      <Segments
        label="Preset"
        options={presets.map(({ key, title }) => [key, title])}
        value={chosen}
        onChange={(key) => setSetting("preset", key)}
      />
      <p class="muted">
        {form.value ? presets.find(({ key }) => key === chosen)?.summary : "Waiting for Python…"}
      </p>
    </div>
  );
}

function Controls() {
  const busy = running.value;
  const resumable = !busy && ownRun.value !== undefined;
  const row = useRef<HTMLDivElement>(null);

  // A button that is switched off would drop the keyboard's place, so its neighbour takes it.
  const hadFocus = row.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    const next = row.current?.querySelector<HTMLElement>("button:enabled");
    if (hadFocus) next?.focus({ preventScroll: true });
  }, [busy]);

  return (
    <div ref={row} class="row controls">
      <button
        class={data.value && !resumable ? "button large primary" : "button large"}
        data-testid="train"
        disabled={!ready.value || busy || dataState.value === "reading"}
        onClick={train}
      >
        <Play /> Train
      </button>
      <button
        class="button large primary"
        data-testid="resume"
        hidden={!resumable}
        disabled={!ready.value || !resumable}
        onClick={resume}
      >
        <StepForward /> Resume
      </button>
      <button class="button large" data-testid="stop" disabled={!busy} onClick={stop}>
        <Square /> {busy && stopping.value ? "Stopping" : "Stop"}
      </button>
    </div>
  );
}

function OtherData() {
  const run = ownRun.value;
  if (!run || running.value || run.resume?.datasetId === data.value?.record.id) return null;
  return <p class="muted">Resume goes on with the run's own data, {run.dataName}.</p>;
}
