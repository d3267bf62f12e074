// The training data: reading it, correcting it and keeping it.
import { signal } from "@preact/signals";
import type { Corrections, DatasetView, Orientation } from "../bridge/protocol";
import { ask, job, Refusal } from "../bridge/python";
import { newId, type DatasetRecord } from "../storage/records";
import { find, forget, keep, stored } from "../storage/store";
import { fetchSampleDigits, SAMPLE_NAME } from "./bundled";
import { change } from "./change";
import { dismissError, report } from "./notices";
import { whenReady } from "./runtime";

/** What the user picked. It lasts only as long as the page, and correcting it needs a re-read. */
export interface Picked {
  files: File[];
  corrections: Corrections;
}

export interface Data {
  record: DatasetRecord;
  view: DatasetView;
  pick?: Picked;
}

export const dataState = signal<"empty" | "reading" | "ready" | "failed">("empty");
export const data = signal<Data>();
export const beingRead = signal({ name: "", share: 0 });
export const refused = signal<Picked & { unlabelled: boolean }>();

let currentRead: AbortController | undefined;

export function readFiles(files: File[], corrections: Corrections = {}): void {
  void read(files.map((file) => file.name).join(" + "), corrections, () => Promise.resolve(files));
}

export function readSample(): void {
  void read(SAMPLE_NAME, {}, async () => [await fetchSampleDigits()]);
}

export function cancelReading(): void {
  currentRead?.abort();
  change(settle);
}

export async function reorient(orientation: Partial<Orientation>): Promise<void> {
  const before = data.peek();
  if (!before) return;
  const record = {
    ...before.record,
    orientation: { ...before.record.orientation, ...orientation },
  };
  // Shown and stored at once, so that a run begun in the next instant already has it.
  change(() => (data.value = { ...before, record }));
  void keep({ datasets: record });
  const view = await ask("data.view", record.id, record.orientation);
  if (data.peek()?.record === record) data.value = { ...before, record, view };
}

export async function removeDataset(id: string): Promise<void> {
  if (data.peek()?.record.id === id) {
    change(() => {
      data.value = undefined;
      if (dataState.peek() !== "reading") settle();
    });
    ask("data.activate", undefined).catch(report);
  }
  await forget("datasets", id);
}

/** Remove the stored data that neither the next visit nor an unfinished run needs. */
export function pruneDatasets(): Promise<void> {
  const needed = new Set([
    data.peek()?.record.id,
    find("choices", "dataset")?.chosen,
    ...stored.runs.peek().map((run) => run.resume?.datasetId),
  ]);
  const ids = stored.datasets.peek().map((record) => record.id);
  return forget("datasets", ...ids.filter((id) => !needed.has(id)));
}

/** Give a new worker the data of the last one, or of the last visit. */
export async function restoreData(): Promise<void> {
  const before = data.peek();
  const record = before?.record ?? find("datasets", find("choices", "dataset")?.chosen);
  if (!record) return;
  try {
    await ask("data.load", record.id, record.file);
    const view = await ask("data.view", record.id, record.orientation);
    await ask("data.activate", record.id);
    data.value = { ...before, record, view };
  } catch (error) {
    data.value = undefined;
    throw error;
  } finally {
    if (dataState.peek() === "empty" || dataState.peek() === "ready") settle();
  }
}

function settle(): void {
  dataState.value = data.peek() ? "ready" : "empty";
}

async function read(
  name: string,
  corrections: Corrections,
  getFiles: () => Promise<File[]>,
): Promise<void> {
  currentRead?.abort();
  const { signal: cancelled } = (currentRead = new AbortController());
  change(() => {
    dismissError();
    refused.value = undefined;
    beingRead.value = { name, share: 0 };
    dataState.value = "reading";
  });

  const id = newId();
  const options = {
    signal: cancelled,
    onProgress(share: number) {
      if (!cancelled.aborted) beingRead.value = { name, share };
    },
  };
  let pick: Picked | undefined;
  try {
    pick = { files: await getFiles(), corrections };
    await whenReady();
    const staged = await job(options, "data.read", id, pick.files, corrections);
    await adopt({ id, name, ...staged }, pick, cancelled);
  } catch (error) {
    if (cancelled.aborted) return;
    change(() => {
      dataState.value = "failed";
      report(error, "data");
      if (error instanceof Refusal && pick) {
        refused.value = { ...pick, unlabelled: error.kind === "NoLabels" };
      }
    });
  }
}

/** "Ready" means stored: a reload, or a run's checkpoint, can count on the data from then on. */
async function adopt(record: DatasetRecord, pick: Picked, cancelled: AbortSignal): Promise<void> {
  const { id } = record;
  try {
    const [view] = await Promise.all([
      ask("data.view", id, record.orientation),
      keep({ datasets: record, choices: { id: "dataset", chosen: id } }),
    ]);
    cancelled.throwIfAborted();
    ask("data.activate", id).catch(report);
    change(() => {
      data.value = { record, view, pick };
      settle();
    });
  } finally {
    const inUse = data.peek()?.record.id ?? "";
    if (inUse !== id && find("choices", "dataset")?.chosen === id) {
      void keep({ choices: { id: "dataset", chosen: inUse } });
    }
    void pruneDatasets();
  }
}
