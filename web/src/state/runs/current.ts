// The run in this tab's Train card, and its buttons.
import { computed, effect, signal } from "@preact/signals";
import { edit, remove } from "../../storage/changes";
import type { RunRecord } from "../../storage/records";
import { find, stored, write } from "../../storage/store";
import { formerTab, thisTab } from "../../storage/tabs";
import { change } from "../change";
import { data, dataState, keepLoadedData } from "../data";
import { liveRun, welcome } from "../models";
import { dismissError, report } from "../notices";
import { ready } from "../runtime";
import { readFragment } from "../settings";
import { whereIsData } from "./data";
import { tabIsClosed, trainsElsewhere } from "./elsewhere";
import { atRest, isUnderWay, next, shownState, type Run } from "./machine";
import { allRunsSettled, isTraining, newRun, track } from "./others";
import { IN_FRONT, Runner } from "./runner";

const latest = signal<Runner>();
/** The card's run. One that Python refuses from the start doesn't take this place. */
const cardId = signal<string>();

const cardRecord = computed(() => {
  const record = find("runs", cardId.value);
  return record && !trainsElsewhere(record) ? record : undefined;
});

export const shownRun = computed(() => {
  const run = latest.value?.run.value;
  const refused = run?.phase === "failed" && !run.record.progress?.samples;
  if (run && (isUnderWay(run) || refused)) return run;
  return cardRecord.value && atRest(cardRecord.value);
});
export const runState = computed(() => (shownRun.value ? shownState(shownRun.value) : "idle"));
export const running = computed(() => runState.value === "running");
export const canTrain = computed(
  () => ready.value && !running.value && dataState.value !== "reading",
);

/** What the card's Resume is about, even if it has to wait for its data. */
export const stoppedRun = computed(() =>
  !running.value && cardRecord.value?.resume ? cardRecord.value : undefined,
);

export function canResume(record: RunRecord): boolean {
  const busy = running.value || isTraining(record.id) || trainsElsewhere(record);
  return !busy && whereIsData(record) !== undefined;
}

export function train(): void {
  if (running.peek()) return;
  const loaded = data.peek();
  if (!loaded) {
    report("There is no data to train on yet. Pick a train.csv, or use the sample digits.", "data");
    return;
  }
  keepLoadedData();
  const record = newRun(loaded.record, readFragment(), loaded.view.summary);
  launch({ phase: "training", record });
}

export function resume(record: RunRecord | undefined): void {
  if (record && canResume(record)) launch(next(atRest(record), { type: "resume", tab: thisTab }));
}

export function stop(): void {
  latest.peek()?.stop();
}

/**
 * After a crash, a reload or a closed tab: store each interrupted run's weights as a model. Only
 * this tab's own run goes on answering. `careful` leaves the checkpoints unopened.
 */
export async function restoreRuns(careful: boolean): Promise<void> {
  await allRunsSettled();
  const own = (run: RunRecord) => run.tab !== undefined && [thisTab, formerTab].includes(run.tab);
  const left = stored.runs.peek().filter((run) => run.tab === thisTab || tabIsClosed(run));
  const offered = left.filter((run) => run.resume && !run.shelved);
  if (!latest.peek()) cardId.value = (offered.findLast(own) ?? offered.at(-1))?.id;
  else if (latest.peek()?.run.peek().phase === "interrupted") moveOntoCard(latest.peek()?.id);

  for (const record of careful ? [] : left) {
    if (record.state !== "running" || !record.resume?.checkpoint || !whereIsData(record)) continue;
    await new Runner(atRest(record), {
      ...IN_FRONT,
      takesOver: own(record) && !record.experiment,
    }).recover();
  }
}

function launch(run: Run): void {
  const runner = new Runner(run, IN_FRONT);
  change(() => {
    dismissError();
    welcome(undefined);
    latest.value = runner;
    liveRun.value = runner.id;
    void track(runner, () => runner.train(() => moveOntoCard(runner.id)));
  });
}

/** For a run that a script trains. Its weights can't answer the pad until it is over. */
export function showOnCard(runner: Runner): void {
  latest.value = runner;
  moveOntoCard(runner.id);
}

/** The run before it can still be resumed, from the past runs, if it has trained at all. */
function moveOntoCard(id: string | undefined): void {
  const before = cardRecord.peek();
  cardId.value = id;
  if (!before?.resume || before.id === id) return;
  const trained = before.progress?.samples;
  void write(trained ? edit("runs", before.id, { shelved: true }) : remove("runs", before.id));
}

/** A run stops answering the pad when it ends. */
export function watchRun(): void {
  effect(() => {
    const run = latest.value?.run.value;
    if (run && !isUnderWay(run)) liveRun.value = undefined;
  });
}
