// All the runs that this tab is training: the Train card's, experiments', and a script's.
import { computed, signal } from "@preact/signals";
import type { Overrides } from "../../bridge/protocol";
import { newId, type DatasetRecord, type RunRecord } from "../../storage/records";
import { thisTab } from "../../storage/tabs";
import { pruneDatasets } from "../data";
import { isUnderWay } from "./machine";
import { nextNumber } from "./names";
import type { Runner } from "./runner";

/** By run: its runner, and the work on it that is not over yet. A stopped run stores its model. */
const unfinished = signal(new Map<string, { runner: Runner; work: Promise<void> }>());

/** A run under way is its runner's to describe. After that, what is stored is the truth. */
export function underWay(id: string): RunRecord | undefined {
  const run = unfinished.value.get(id)?.runner.run.value;
  return run && isUnderWay(run) ? run.record : undefined;
}

export function isTraining(id: string): boolean {
  const phase = unfinished.value.get(id)?.runner.run.value.phase;
  return phase === "training" || phase === "halting" || phase === "finishing";
}

export const anyTraining = computed(() => [...unfinished.value.keys()].some(isTraining));

/** Python has been told that each of them is over. */
export const allRunsOver = computed(() => unfinished.value.size === 0);

export function stopRun(id: string): void {
  unfinished.peek().get(id)?.runner.stop();
}

export async function allRunsSettled(): Promise<void> {
  await Promise.all([...unfinished.peek().values()].map(({ work }) => work));
}

/** Begin work on a run, once any earlier work on it is over. */
export function track(runner: Runner, begin: () => Promise<void>): Promise<void> {
  const { id } = runner;
  const work = (unfinished.peek().get(id)?.work.then(begin) ?? begin()).finally(() => {
    unfinished.value = new Map([...unfinished.peek()].filter(([, one]) => one.work !== work));
    void pruneDatasets();
  });
  unfinished.value = new Map(unfinished.peek()).set(id, { runner, work });
  return work;
}

export function newRun(
  data: Pick<DatasetRecord, "id" | "name" | "orientation">,
  overrides: Overrides,
  summary?: string,
): RunRecord {
  const { id: datasetId, name: dataName, orientation } = data;
  return {
    id: newId(),
    number: nextNumber(),
    created: Date.now(),
    state: "running",
    tab: thisTab,
    overrides,
    dataName,
    orientation,
    seconds: 0,
    resume: { datasetId, dataSummary: summary, orientation },
  };
}
