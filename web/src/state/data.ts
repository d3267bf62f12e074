// The training data: reading it, correcting it and keeping it.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Corrections, DatasetView, Orientation, Pieces, Staged } from "../bridge/protocol";
import { ask, job, Refusal, type JobOptions } from "../bridge/python";
import { edit, put, remove } from "../storage/changes";
import { blobOf, newId, type DatasetRecord } from "../storage/records";
import { find, readFile, stored, storedOrTrashed, write } from "../storage/store";
import { fetchSampleDigits, SAMPLE_NAME } from "./bundled";
import { change } from "./change";
import { dismissError, messageOf, report, withdraw } from "./notices";
import { forPython, nameOf } from "./picks";
import { withControls } from "./remedies";
import { ready, whenReady } from "./runtime";

/** What the user picked. It lasts only as long as the page, and correcting it needs a re-read. */
export interface Picked {
  files: File[];
  corrections: Corrections;
}

type NewDataset = DatasetRecord & { file: Blob | Pieces };

export interface Data {
  /** With its file at hand, because another tab may replace the stored data. */
  record: NewDataset;
  view: DatasetView;
  pick?: Picked;
}

/** Without a `pick`, it can't be read another way. */
export interface Refused {
  name: string;
  message: string;
  unlabelled: boolean;
  pick?: Picked;
}

/** Has Python stage a data set under this id. */
type Maker = (
  id: string,
  options: JobOptions,
) => Promise<Staged & Partial<Pick<DatasetRecord, "name" | "drawn">>>;

export const dataState = signal<"empty" | "reading" | "ready" | "failed">("empty");
export const data = signal<Data>();
export const dataClasses = computed(() => data.value?.view.counts.map(([label]) => label) ?? []);
export const beingRead = signal({ name: "", share: 0 });
export const refused = signal<Refused>();

/** This tab's data. It outlasts a deletion, which may yet be undone. */
let chosen: string | undefined;
let currentRead: AbortController | undefined;

export function readFiles(files: File[], corrections: Corrections = {}): void {
  const make: Maker = async (id, options) =>
    job(options, "data.read", id, await forPython(files, options.signal), corrections);
  void replaceData(nameOf(files), make, { files, corrections });
}

export function readSample(): void {
  const pick: Picked = { files: [], corrections: {} };
  const fetching = fetchSampleDigits();
  fetching.catch(() => undefined); // it is reported below, once Python is ready
  const make: Maker = async (id, options) => {
    pick.files = [await fetching];
    return job(options, "data.read", id, pick.files, {});
  };
  void replaceData(SAMPLE_NAME, make, pick);
}

export function cancelReading(): void {
  currentRead?.abort();
  change(settle);
}

export async function reorient(turn: Partial<Orientation>): Promise<void> {
  const { record, pick } = data.peek() ?? {};
  if (!record) return;
  if (pick) pick.corrections = { ...pick.corrections, ...turn }; // so that Read again keeps it
  keepLoadedData();
  const orientation = { ...record.orientation, ...turn };
  await change(() => write(edit("datasets", record.id, { orientation })));
}

/** Store the loaded data again, if another tab has since replaced it with its own. */
export function keepLoadedData(): void {
  const record = data.peek()?.record;
  if (record && !find("datasets", record.id)) void write(put("datasets", record));
}

/** Remove the stored data that neither the next visit nor an unfinished run needs. */
export function pruneDatasets(): Promise<void> {
  const needed = new Set([
    data.peek()?.record.id,
    find("choices", "dataset")?.chosen,
    ...storedOrTrashed.runs.peek().map((run) => run.resume?.datasetId),
  ]);
  const unneeded = stored.datasets.peek().filter(({ id }) => !needed.has(id));
  return write(...unneeded.map(({ id }) => remove("datasets", id)));
}

/** The data of the last worker, or of the last visit. It can be fetched while Python starts. */
export async function fetchChosenData(): Promise<NewDataset | undefined> {
  chosen ??= find("choices", "dataset")?.chosen;
  const record = find("datasets", chosen);
  return (
    data.peek()?.record ?? (record && { ...record, file: await readFile("datasets", record.id) })
  );
}

export async function restoreData(fetching: Promise<NewDataset | undefined>): Promise<void> {
  try {
    const record = await fetching;
    if (!record) return;
    await ask("data.load", record.id, blobOf(record.file));
    const view = await ask("data.view", record.id, record.orientation);
    if (chosen !== record.id) return;
    ask("data.activate", record.id).catch(report);
    data.value = { ...data.peek(), record, view };
    withdraw("data");
  } catch (error) {
    data.value = undefined;
    throw error;
  } finally {
    if (dataState.peek() === "empty" || dataState.peek() === "ready") settle();
  }
}

/** Follow what is stored, when any tab turns this tab's data, deletes it or brings it back. */
export function watchData(): void {
  let deleted = false;
  effect(() => {
    if (!ready.value) return;
    const [loaded, record] = [data.value, find("datasets", chosen)];
    const trashed = !record && storedOrTrashed.datasets.value.some(({ id }) => id === chosen);
    const undeleted = deleted && record !== undefined;
    deleted = trashed;
    untracked(() => {
      if (loaded && trashed) unload();
      else if (loaded && record) turn(loaded, record.orientation).catch(report);
      else if (undeleted) restoreData(fetchChosenData()).catch(report);
    });
  });
}

/** For data that has no rows left. */
export async function forgetData(): Promise<void> {
  change(unload);
  chosen = "";
  await write(put("choices", { id: "dataset", chosen }));
  await pruneDatasets();
}

function unload(): void {
  data.value = undefined;
  if (dataState.peek() !== "reading") settle();
  ask("data.activate", undefined).catch(report);
}

export function sameOrientation(one: Orientation, other: Orientation): boolean {
  return one.dark_on_light === other.dark_on_light && one.transposed === other.transposed;
}

async function turn(loaded: Data, orientation: Orientation): Promise<void> {
  if (sameOrientation(orientation, loaded.record.orientation)) return;
  // Shown at once, so that a run begun in the next instant already has it.
  const record = { ...loaded.record, orientation };
  data.value = { ...loaded, record };
  const view = await ask("data.view", record.id, orientation);
  if (data.peek()?.record === record) data.value = { ...loaded, record, view };
}

function settle(): void {
  dataState.value = data.peek() ? "ready" : "empty";
}

/** Never rejects: a refusal leaves the data as it was, and is shown. */
export async function replaceData(name: string, make: Maker, pick?: Picked): Promise<void> {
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
  try {
    await whenReady();
    await adopt({ id, name, ...(await make(id, options)) }, pick, cancelled);
  } catch (error) {
    if (cancelled.aborted) return;
    change(() => {
      dataState.value = "failed";
      if (!(error instanceof Refusal)) return report(error, "data");
      const message = withControls(messageOf(error));
      report(message, "data");
      refused.value = { name, message, pick, unlabelled: error.kind === "NoLabels" };
    });
  }
}

/** "Ready" means stored: a reload, or a run's checkpoint, can count on the data from then on. */
async function adopt(
  record: NewDataset,
  pick: Picked | undefined,
  cancelled: AbortSignal,
): Promise<void> {
  const { id } = record;
  try {
    const [view] = await Promise.all([
      ask("data.view", id, record.orientation),
      write(put("datasets", record), put("choices", { id: "dataset", chosen: id })),
    ]);
    cancelled.throwIfAborted();
    ask("data.activate", id).catch(report);
    change(() => {
      chosen = id;
      data.value = { record, view, pick };
      settle();
    });
  } finally {
    const inUse = data.peek()?.record.id ?? "";
    if (inUse !== id && find("choices", "dataset")?.chosen === id) {
      void write(put("choices", { id: "dataset", chosen: inUse }));
    }
    void pruneDatasets();
  }
}
