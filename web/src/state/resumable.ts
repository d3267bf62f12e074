// The one unfinished run that belongs to this tab. A Web Lock keeps other tabs off it.
import { computed, signal } from "@preact/signals";
import type { RunData } from "../bridge/protocol";
import { claim, type Release } from "../storage/locks";
import type { RunRecord } from "../storage/records";
import { find, forget, keep, stored } from "../storage/store";
import { data, pruneDatasets } from "./data";

const ownId = signal<string>();
let lock: Promise<Release | undefined> | undefined;

export const ownRun = computed(() =>
  stored.runs.value.find((run) => run.id === ownId.value && run.resume),
);

const lockName = (id: string) => `inkling-run-${id}`;

/** Make a run this tab's own. The one before it keeps its model, but can't be resumed. */
export async function own(id: string): Promise<void> {
  if (id === ownId.peek()) return;
  const retired = retire();
  ownId.value = id;
  lock = claim(lockName(id));
  await retired;
}

export async function retire(): Promise<void> {
  const record = ownRun.peek();
  ownId.value = undefined;
  void lock?.then((release) => release?.());
  lock = undefined;
  if (record?.progress?.samples) {
    await keep({ runs: { ...record, state: "stopped", resume: undefined } });
  } else if (record) await forget("runs", record.id);
  await pruneDatasets();
}

/** Take over the newest unfinished run that no open tab holds. */
export async function adoptOrphan(): Promise<RunRecord | undefined> {
  for (const record of stored.runs.peek().toReversed()) {
    const release = record.resume && (await claim(lockName(record.id)));
    if (release) {
      ownId.value = record.id;
      lock = Promise.resolve(release);
      return record;
    }
  }
  return undefined;
}

/**
 * A run goes on with the data that it began with, whatever was picked since. If that is no longer
 * stored, the loaded data is tried, and Python refuses it unless it is the same.
 */
export function dataOf({ resume }: RunRecord): RunData {
  if (!resume) throw new Error("This run can't be resumed.");
  const loaded = resume.datasetId === data.peek()?.record.id;
  const file = loaded ? undefined : find("datasets", resume.datasetId)?.file;
  return { orientation: resume.orientation, file };
}

export async function removeRun(id: string): Promise<void> {
  await forget("runs", id);
  await pruneDatasets();
}
