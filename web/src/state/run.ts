// A training run, from the click on Train to its saved model.
import { computed, signal } from "@preact/signals";
import type { ModelFile, Progress, Trained } from "../bridge/protocol";
import { ask, Interrupted, job } from "../bridge/python";
import { newId, type ModelRecord, type RunRecord } from "../storage/records";
import { find, forget, keep, stored } from "../storage/store";
import { change } from "./change";
import { data } from "./data";
import { activate, live } from "./models";
import { dismissError, report } from "./notices";
import { adoptOrphan, dataOf, own, ownRun, retire } from "./resumable";
import { readFragment } from "./settings";
import { RunTracker } from "./tracker";

export const runState = signal<"idle" | "running" | "stopped" | "done" | "failed">("idle");
export const running = computed(() => runState.value === "running");
export const stopping = signal(false);
/** The run on show, fresher than its stored record. */
export const shownRun = signal<RunRecord>();

let stopper = new AbortController();
/** A stopped run saves its model after it shows as stopped. The next one waits for that. */
let lastRun: Promise<void> | undefined;

export function train(): void {
  if (running.peek()) return;
  const dataset = data.peek()?.record;
  if (!dataset) {
    report("There is no data to train on yet. Pick a train.csv, or use the sample digits.");
    return;
  }
  // Another tab may have replaced the stored data since.
  if (!find("datasets", dataset.id)) void keep({ datasets: dataset });
  launch({
    id: newId(),
    number: Math.max(0, ...stored.runs.peek().map((run) => run.number)) + 1,
    created: Date.now(),
    state: "running",
    overrides: readFragment(),
    dataName: dataset.name,
    seconds: 0,
    resume: { datasetId: dataset.id, orientation: dataset.orientation },
  });
}

export function resume(): void {
  const record = ownRun.peek();
  if (record && !running.peek()) launch({ ...record, state: "running" });
}

export function stop(): void {
  if (!running.peek()) return;
  stopper.abort();
  change(() => (stopping.value = true));
}

/** After a reload or a crash: show the unfinished run, and save its weights so far as a model. */
export async function restoreRun(recoverModel: boolean): Promise<void> {
  const record = ownRun.peek() ?? (await adoptOrphan());
  if (!record) return;
  if (runState.peek() === "idle" || shownRun.peek()?.id === record.id) {
    shownRun.value = record;
    runState.value = "stopped";
  }
  if (record.state === "running" && record.resume?.checkpoint && recoverModel) {
    try {
      await ask("runs.resume", dataOf(record), record.resume.checkpoint);
      await saveSoFar(record);
    } finally {
      await ask("runs.end");
    }
  }
}

function launch(record: RunRecord): void {
  stopper = new AbortController();
  change(() => {
    dismissError();
    shownRun.value = record;
    stopping.value = false;
    runState.value = "running";
    live.value = true;
    // Inside the change, so that Python is at work while the page is drawn.
    const mine = conduct(record, stopper.signal, lastRun).finally(() => {
      if (lastRun === mine) lastRun = undefined;
    });
    lastRun = mine;
    void keep({ runs: record });
  });
}

async function conduct(first: RunRecord, stopped: AbortSignal, earlier?: Promise<void>) {
  const run = new RunTracker(first, shownRun);
  let begun = false;
  if (earlier) await earlier.then(() => (live.value = true));
  try {
    // Both requests go at once. If the first is refused, so is the second.
    const beginning = begin(first);
    const options = { signal: stopped, onProgress: () => run.tick() };
    const training = Promise.allSettled([job(options, "runs.train", first.id)]);
    run.update(await beginning);
    begun = true;
    void own(first.id);
    void keep({ runs: run.record });

    const [outcome] = await training;
    if (outcome.status === "fulfilled") await finish(run, outcome.value);
    else if (stopped.aborted && outcome.reason instanceof Interrupted) await halt(run);
    else throw outcome.reason;
  } catch (error) {
    run.close();
    const crashed = error instanceof Interrupted;
    // A checkpoint that only wants its data back is worth keeping.
    if (crashed || (!begun && first.resume?.checkpoint)) void own(first.id);
    else void abandon(run.record);
    change(() => {
      report(error);
      if (stopped !== stopper.signal) return; // the next run has the stage already
      live.value = false;
      runState.value = crashed ? "stopped" : "failed";
    });
  }
  await ask("runs.end").catch(report);
}

function begin(record: RunRecord): Promise<Progress> {
  const checkpoint = record.resume?.checkpoint;
  if (checkpoint) return ask("runs.resume", dataOf(record), checkpoint);
  return ask("runs.begin", dataOf(record), record.overrides, stored.drawings.peek());
}

async function finish(run: RunTracker, { progress, ...trained }: Trained): Promise<void> {
  run.update(progress);
  run.close();
  const record = ended(run.record, "done", trained);
  const model = await saveModel({ ...record, resume: undefined }, trained);
  change(() => {
    activate(model);
    shownRun.value = { ...record, seconds: run.seconds };
    runState.value = "done";
  });
  void retire();
}

async function halt(run: RunTracker): Promise<void> {
  await run.checkpoint();
  run.close();
  change(() => (runState.value = "stopped"));
  await saveSoFar(run.record);
  if (!running.peek()) change(() => (live.value = false));
}

async function saveSoFar(last: RunRecord): Promise<void> {
  const trained = await ask("runs.model_so_far", last.id);
  if (!trained) return;
  const record = ended(last, "stopped", trained);
  const model = await saveModel(record, trained);
  change(() => {
    activate(model);
    if (!running.peek() && shownRun.peek()?.id === record.id) shownRun.value = record;
  });
}

function ended(record: RunRecord, state: "done" | "stopped", { facts }: ModelFile): RunRecord {
  const progress = record.progress && { ...record.progress, accuracy: facts.accuracy };
  return { ...record, state, progress };
}

async function saveModel(run: RunRecord, trained: ModelFile): Promise<ModelRecord> {
  const preset = run.progress?.settings.preset ?? "";
  const name = find("models", run.id)?.name ?? `Run ${run.number} · ${preset}`;
  const model = { ...trained, id: run.id, name, created: Date.now(), origin: "trained" as const };
  await keep({ models: model, runs: run, choices: { id: "model", chosen: model.id } });
  return model;
}

/** A failed run stays among the past runs if it has a curve to show. */
function abandon(record: RunRecord): Promise<void> {
  if (!record.progress?.samples) return forget("runs", record.id);
  return keep({ runs: { ...record, state: "failed", resume: undefined } });
}
