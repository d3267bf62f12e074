// The user's own data set. Its examples are stored one by one, and outlast any data that is loaded.
// Data that has them ends with them, and is made again whenever they have changed.
import { effect, signal, untracked } from "@preact/signals";
import type { Base, Stroke } from "../bridge/protocol";
import { ask, job } from "../bridge/python";
import { Queue } from "../queue";
import { edit, put } from "../storage/changes";
import { askOnceForPersistence } from "../storage/persistence";
import { newId, type DatasetRecord, type ExampleRecord } from "../storage/records";
import { stored, write } from "../storage/store";
import { data, dataClasses, dataState, forgetData, replaceData } from "./data";
import { forPython, nameOf } from "./picks";
import { ready, whenReady } from "./runtime";

const ALONE = "Your drawings";
const JOINED = " + your drawings";

export type NewExample = Pick<ExampleRecord, "label" | "side" | "pixels">;

/** Set while Draw it is open. `join`: the drawings go with the rows of the loaded files. */
export const drawingData = signal<{ join: boolean }>();
/** Classes that have been named, but may have no drawing yet. */
export const namedClasses = signal<string[]>([]);

/** So that drawings keep their order, and the data is made after the last of them. */
const changes = new Queue();

/** The loaded data's rows that came from files, if it has any. */
export function baseOf(record = data.value?.record): Base | undefined {
  const rows = record ? record.rows - (record.drawn?.length ?? 0) : 0;
  return record && rows > 0 ? { rows, orientation: record.orientation } : undefined;
}

export function baseName({ name, drawn }: DatasetRecord): string {
  return drawn && name.endsWith(JOINED) ? name.slice(0, -JOINED.length) : name;
}

/**
 * Add labelled images to the user's own data set. Where there is none yet, they join the loaded
 * data if that has their classes, and otherwise take its place.
 */
export function addExamples(examples: NewExample[]): Promise<void> {
  return changes.run(async () => {
    await whenReady();
    const named = await Promise.all(
      examples.map(async (one) => ({ ...one, label: await ask("own.label", one.label) })),
    );
    await store(named);
    const belong = stored.examples.peek().every(({ label }) => dataClasses.peek().includes(label));
    await takeExamples(belong || data.peek()?.record.drawn !== undefined);
  });
}

export function addDrawing(strokes: Stroke[], label: string, join: boolean): Promise<void> {
  return changes.run(async () => {
    await whenReady();
    const { width, pixels } = await ask("own.image", join ? baseOf() : undefined, strokes);
    await store([{ label, side: width, pixels }]);
    // From now on a reload finds the drawings in the data, even if the dialog is never closed.
    if (!follows(join)) await takeExamples(join);
  });
}

export async function addClass(text: string): Promise<string> {
  await whenReady();
  const name = await ask("own.label", text);
  namedClasses.value = [...namedClasses.peek(), name];
  return name;
}

export function relabelExample(id: string, label: string): Promise<void> {
  return write(edit("examples", id, { label }));
}

/** Close Draw it, and make the drawings the data to train on. */
export function finishDrawing(join: boolean): Promise<void> {
  drawingData.value = undefined;
  return changes.run(async () => {
    if (stored.examples.peek().length > 0 && !follows(join)) await takeExamples(join);
  });
}

export function addFiles(files: File[]): void {
  const record = data.peek()?.record;
  if (!record) return;
  const base = baseOf(record) ?? { rows: 0, orientation: record.orientation };
  const from = base.rows > 0 ? `${baseName(record)} + ${nameOf(files)}` : nameOf(files);
  void replaceData(nameOf(files), async (id, options) => ({
    ...(await job(options, "own.with_files", id, base, await forPython(files, options.signal))),
    name: record.drawn ? from + JOINED : from,
    drawn: record.drawn,
  }));
}

/** Keep data that has the examples in step with them, whichever tab changes them. */
export function watchExamples(): void {
  let tried = "";
  effect(() => {
    const record = data.value?.record;
    const busy = !ready.value || dataState.value === "reading" || changes.busy.value;
    if (!record?.drawn || busy || drawingData.value) return;
    const wanted = JSON.stringify(listed(stored.examples.value));
    if (wanted === JSON.stringify(record.drawn) || tried === record.id + wanted) return;
    tried = record.id + wanted; // one that is refused or cancelled is not tried for ever
    untracked(() => void takeExamples(true));
  });
}

function follows(join: boolean): boolean {
  const record = data.peek()?.record;
  return record?.drawn !== undefined && (join || !baseOf(record));
}

async function store(examples: NewExample[]): Promise<void> {
  // Records are kept in the order of their ids, and these are made in the same instant.
  const [stem, created] = [newId(), Date.now()];
  const id = (place: number) => `${stem}-${String(place).padStart(6, "0")}`;
  await write(...examples.map((one, at) => put("examples", { ...one, id: id(at), created })));
  askOnceForPersistence();
}

async function takeExamples(join: boolean): Promise<void> {
  const [record, examples] = [data.peek()?.record, stored.examples.peek()];
  const base = join ? baseOf(record) : undefined;
  if (!base && examples.length === 0) return forgetData();
  const name = base && record ? baseName(record) + (examples.length > 0 ? JOINED : "") : ALONE;
  const images = examples.map(({ label, side, pixels }) => ({ label, side, pixels }));
  await replaceData(name, async (id, options) => ({
    ...(await job(options, "own.with_examples", id, base, images)),
    drawn: listed(examples),
  }));
}

function listed(examples: ExampleRecord[]): NonNullable<DatasetRecord["drawn"]> {
  return examples.map(({ id, label }) => ({ id, label }));
}
