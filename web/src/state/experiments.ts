// One click starts an experiment's runs side by side. They are ordinary runs, stored like any other.
import { effect, signal } from "@preact/signals";
import type { Experiment } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { newId, type RunRecord } from "../storage/records";
import { stored } from "../storage/store";
import { change } from "./change";
import { data, dataState, keepLoadedData, readSample } from "./data";
import { messageOf, report } from "./notices";
import { newRun, stopRun, track, underWay } from "./runs/others";
import { Runner } from "./runs/runner";
import { ready, until, whenReady } from "./runtime";

export const experiments = signal<Experiment[]>([]);
export const shownExperiment = signal<string>();
/** Those that are waiting for Python or for their data. */
const starting = signal<string[]>([]);
/** By experiment: why variants of its last batch failed, each under its name. */
export const failures = signal<Record<string, Record<string, string> | undefined>>({});

/** Those of the last press of its button, in any tab. */
export function runsOf(key: string): RunRecord[] {
  const runs = stored.runs.value.filter((run) => run.experiment?.key === key);
  const batch = runs.at(-1)?.experiment?.batch;
  return runs
    .filter((run) => run.experiment?.batch === batch)
    .map((run) => underWay(run.id) ?? run)
    .sort((a, b) => a.number - b.number);
}

export function isAtWork(key: string): boolean {
  return starting.value.includes(key) || runsOf(key).some(({ id }) => underWay(id));
}

/** On the loaded data, or else on the sample digits. */
export async function runExperiment(key: string, when: "if new" | "again"): Promise<void> {
  change(() => (shownExperiment.value = key));
  if (isAtWork(key) || (when === "if new" && hasRun(key))) return;
  change(() => (starting.value = [...starting.peek(), key]));
  try {
    await whenReady();
    if (!data.peek() && dataState.peek() !== "reading") readSample();
    await until(() => dataState.value !== "reading");
    const experiment = (await ask("planning.experiments")).find((one) => one.key === key);
    if (experiment && starting.peek().includes(key)) change(() => begin(experiment));
  } finally {
    stopWaiting(key);
  }
}

export function stopExperiment(key: string): void {
  stopWaiting(key);
  for (const { id } of runsOf(key)) stopRun(id);
}

function stopWaiting(key: string): void {
  change(() => (starting.value = starting.peek().filter((other) => other !== key)));
}

function hasRun(key: string): boolean {
  const loaded = data.peek()?.record.id;
  return runsOf(key).some(({ experiment }) => !loaded || experiment?.datasetId === loaded);
}

function begin({ key, variants }: Experiment): void {
  const loaded = data.peek();
  if (!loaded) return;
  keepLoadedData();
  const experiment = { key, batch: newId(), datasetId: loaded.record.id };
  failures.value = { ...failures.peek(), [key]: {} };
  for (const { name, overrides } of variants) {
    const fresh = newRun(loaded.record, { ...overrides, drawings: "0" }, loaded.view.summary);
    const onFailure = (error: unknown) => {
      const all = failures.peek();
      failures.value = { ...all, [key]: { ...all[key], [name]: messageOf(error) } };
    };
    const record = { ...fresh, name, experiment, shelved: true };
    const runner = new Runner({ phase: "training", record }, { takesOver: false, onFailure });
    void track(runner, () => runner.train(() => {}));
  }
}

export function watchExperiments(): void {
  effect(() => {
    if (!ready.value || experiments.peek().length > 0) return;
    ask("planning.experiments").then((all) => (experiments.value = all), report);
  });
}
