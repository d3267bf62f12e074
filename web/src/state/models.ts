// Which model answers, and the list of those that are kept.
import { computed, signal } from "@preact/signals";
import { ask, Interrupted } from "../bridge/python";
import { newId, type ModelRecord } from "../storage/records";
import { find, forget, keep } from "../storage/store";
import { fetchStarterModel } from "./bundled";
import { change } from "./change";
import { download, fileStem } from "./download";
import { messageOf, report } from "./notices";
import { ready, whenReady } from "./runtime";

export const STARTER = { id: "starter", name: "Starter model" };

export const activeModel = signal<ModelRecord>();
/** A run answers with its weights so far, in place of the active model. */
export const live = signal(false);
/** Counts the moments at which pictures of a run's weights are worth drawing again. */
export const liveMoment = signal(0);
const switching = signal(0);

/** Changes exactly when the answers do: a new name is no new model. */
export const answering = computed(() => {
  if (!ready.value) return undefined;
  return live.value ? "run" : activeModel.value?.file;
});

/** The active model's file, unless a run or another model is about to replace it. */
export const settledModel = computed(() =>
  answering.value instanceof Blob && switching.value === 0 ? answering.value : undefined,
);

/** Let a model that Python has staged answer from now on. */
export function activate(record: ModelRecord): void {
  ask("models.activate", record.id).catch(report);
  activeModel.value = record;
  live.value = false;
}

/** Store a staged model as the one for the next visit, and then activate it. */
export async function adoptModel(record: ModelRecord): Promise<void> {
  await keep({ models: record, choices: { id: "model", chosen: record.id } });
  change(() => {
    activate(record);
  });
}

export function importModel(file: File): Promise<void> {
  return switchModel(async () => {
    const id = newId();
    const facts = await ask("models.load", id, file);
    // A copy, because the file on disk may change or go.
    const copy = new Blob([await file.arrayBuffer()]);
    const name = file.name.replace(/\.npz$/i, "") || "Imported model";
    await adoptModel({ id, name, created: Date.now(), origin: "imported", facts, file: copy });
  });
}

export function chooseModel(id: string): Promise<void> {
  return switchModel(async () => {
    const record = await stage(find("models", id));
    await keep({ choices: { id: "model", chosen: record.id } });
    change(() => {
      activate(record);
    });
  });
}

export async function renameModel(record: ModelRecord, name: string): Promise<void> {
  if (name.trim() === "" || name === record.name) return;
  const active = activeModel.peek();
  if (active?.id === record.id) activeModel.value = { ...active, name };
  await keep({ models: { ...record, name } });
}

export async function removeModel(id: string): Promise<void> {
  if (activeModel.peek()?.id === id) await chooseModel(STARTER.id);
  await forget("models", id);
}

export function downloadModel(): void {
  const model = activeModel.peek();
  if (model) download(model.file, `${fileStem(model.name)}.npz`);
}

export async function downloadOnnx(): Promise<void> {
  const model = activeModel.peek();
  if (model) download(await ask("models.onnx"), `${fileStem(model.name)}.onnx`);
}

/** Give a new worker the model of the last one, or of the last visit, or else the starter. */
export async function restoreModel(): Promise<void> {
  const kept = activeModel.peek() ?? find("models", find("choices", "model")?.chosen);
  try {
    activate(await stage(kept));
  } catch (error) {
    if (!kept || error instanceof Interrupted) throw error;
    report(`“${kept.name}” could not be opened, so the starter model answers. ${messageOf(error)}`);
    activate(await stage(undefined));
  }
}

/** Have Python load a model. Without a record, that is the starter. */
async function stage(record: ModelRecord | undefined): Promise<ModelRecord> {
  const file = record?.file ?? (await fetchStarterModel());
  const facts = await ask("models.load", record?.id ?? STARTER.id, file);
  return record ?? { ...STARTER, created: 0, origin: "starter", facts, file };
}

/** Downloads are off from the moment that a change of model is asked for until it is over. */
export async function switchModel(work: () => Promise<void>): Promise<void> {
  change(() => switching.value++);
  try {
    await whenReady();
    await work();
  } finally {
    change(() => switching.value--);
  }
}
