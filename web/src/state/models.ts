// Which model answers. Every change of it takes its turn in one queue.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { ModelFile } from "../bridge/protocol";
import { answerFrom, ask, Interrupted } from "../bridge/python";
import type { Connection } from "../bridge/connection";
import { Queue } from "../queue";
import { edit, put, type Change } from "../storage/changes";
import { askOnceForPersistence } from "../storage/persistence";
import { newId, type ModelRecord } from "../storage/records";
import { find, readFile, stored, storedOrTrashed, write } from "../storage/store";
import { fetchStarterModel } from "./bundled";
import { change } from "./change";
import { download, fileStem } from "./download";
import { messageOf, report } from "./notices";
import { ready, whenReady } from "./runtime";

export const STARTER = { id: "starter", name: "Starter model" };
export const LONGEST_NAME = 80;

export type NewModel = ModelRecord & ModelFile;

/** A model that only a script's worker can run: a function, or a network with its own layers. */
export interface Guest {
  model: ModelRecord;
  /** A function has none. */
  file?: Blob;
  reach: () => Promise<Connection>;
}

/** A task may stage one model in Python, and activate it. */
export const modelChanges = new Queue();

/** This tab's choice, as a lineage. It outlasts the model's deletion, which may yet be undone. */
const chosen = signal<string>();
const loaded = signal<NewModel>();
/** It answers in place of the chosen model, until another is chosen or trained. */
export const guest = signal<Guest>();
export const functionAnswers = computed(() => guest.value !== undefined && !guest.value.file);
/** The run that answers with its weights so far, in place of the active model. */
export const liveRun = signal<string>();
/** Counts the moments at which pictures of a run's weights are worth drawing again. */
export const liveMoment = signal(0);

/** The stored model that the choice stands for. Without one, the starter answers. */
const due = computed(() => stored.models.value.findLast((one) => lineageOf(one) === chosen.value));

const inUse = computed(() => guest.value?.model ?? loaded.value);

export const activeModel = computed(() => find("models", inUse.value?.id) ?? inUse.value);

/** The id of the run or the model that answers. A model never changes, so that says it all. */
export const answering = computed(() =>
  ready.value ? (liveRun.value ? "run" : inUse.value?.id) : undefined,
);

/** The active model's id, unless a run or another model is about to replace it. */
export const settledModel = computed(() =>
  liveRun.value || modelChanges.busy.value ? undefined : answering.value,
);

/** The models that one run makes, at each Stop and at its end, take each other's place. */
export function lineageOf(model: ModelRecord): string {
  return model.run ?? model.id;
}

/** Downloads are off from the moment that a change of model is asked for until it is over. */
export async function changeModel(task: () => Promise<void>): Promise<void> {
  if (!ready.peek()) await whenReady();
  await change(() => modelChanges.run(task));
}

/** In the queue: store the model that Python has staged, and let it answer. */
export async function adopt(model: NewModel, ...alongside: Change[]): Promise<void> {
  await write(putModel(model), choice(model), ...alongside);
  change(() => {
    welcome(undefined);
    activate(model, lineageOf(model));
  });
  askOnceForPersistence();
}

/** Without a guest, the chosen model answers again. */
export function welcome(next: Guest | undefined): void {
  answerFrom(next?.reach);
  guest.value = next;
}

export function putModel(model: NewModel): Change {
  return put("models", model, () => false); // never over one that is stored
}

export function importModel(picked: File): Promise<void> {
  return changeModel(async () => {
    const facts = await ask("models.load", picked);
    // A copy, because the file on disk may change or go.
    const file = new Blob([await picked.arrayBuffer()]);
    const name = picked.name.replace(/\.npz$/i, "") || "Imported model";
    await adopt({ id: newId(), name, created: Date.now(), origin: "imported", facts, file });
    liveRun.value = undefined;
  });
}

export function combineModels(records: ModelRecord[]): Promise<void> {
  return changeModel(async () => {
    const files = await Promise.all(records.map(({ id }) => readFile("models", id)));
    const combined = await ask("models.combine", files);
    const name = records
      .map((record) => record.name)
      .join(" + ")
      .slice(0, LONGEST_NAME);
    await adopt({ ...combined, id: newId(), name, created: Date.now(), origin: "trained" });
    liveRun.value = undefined;
  });
}

/** Without a record, that is the starter. */
export function chooseModel(record?: ModelRecord): Promise<void> {
  return changeModel(async () => {
    if (record && record.id === guest.peek()?.model.id) return;
    const model = await stage(record);
    await write(choice(model));
    change(() => {
      welcome(undefined);
      activate(model, lineageOf(model));
      liveRun.value = undefined;
    });
  });
}

export function renameModel(id: string, name: string): Promise<void> {
  return write(edit("models", id, { name }));
}

export function downloadModel(): void {
  const [model, file] = [activeModel.peek(), (guest.peek() ?? loaded.peek())?.file];
  if (model && file) download(file, `${fileStem(model.name)}.npz`);
  else if (model) report(`${model.name} is a function, so it has no file. Download its script.`);
}

export async function downloadOnnx(): Promise<void> {
  const model = activeModel.peek();
  if (model) download(await ask("models.onnx"), `${fileStem(model.name)}.onnx`);
}

/** Give a new worker the model of the last one, or of the last visit, or else the starter. */
export function restoreModel(): Promise<void> {
  chosen.value ??= find("choices", "model")?.chosen;
  return modelChanges.run(loadWhatIsDue);
}

/** Follow what is stored, when any tab deletes the active model, replaces it or brings it back. */
export function watchModels(): void {
  const outdated = computed(() => (due.value ?? STARTER).id !== (loaded.value ?? STARTER).id);
  const follow = async () => {
    if (outdated.peek()) await loadWhatIsDue();
  };
  effect(() => {
    const id = guest.value?.model.id;
    if (storedOrTrashed.models.value.some((one) => one.id === id) && !find("models", id)) {
      welcome(undefined);
    }
  });
  const dueId = computed(() => due.value?.id);
  effect(() => {
    void dueId.value;
    if (ready.value && outdated.value) untracked(() => modelChanges.run(follow)).catch(report);
  });
}

async function loadWhatIsDue(): Promise<void> {
  const record = due.peek();
  try {
    activate(await stage(record), chosen.peek());
  } catch (error) {
    if (!record || error instanceof Interrupted) throw error;
    report(`${messageOf(error)} The starter model answers instead.`);
    activate(await stage(undefined), STARTER.id);
  }
}

async function stage(record: ModelRecord | undefined): Promise<NewModel> {
  if (!record) {
    const file = await fetchStarterModel();
    return {
      ...STARTER,
      created: 0,
      origin: "starter",
      file,
      facts: await ask("models.load", file),
    };
  }
  if (record.facts.own_layers?.length) throw new Error(howToLoad(record));
  try {
    const file = await readFile("models", record.id);
    return { ...record, file, facts: await ask("models.load", file) };
  } catch (error) {
    if (error instanceof Interrupted) throw error;
    throw new Error(`“${record.name}” could not be opened. ${messageOf(error)}`, { cause: error });
  }
}

/** Where a script finds a stored model that has its own layers. */
export function pathOf({ id, name }: ModelRecord): string {
  const namesakes = stored.models
    .peek()
    .filter((one) => one.facts.own_layers?.length && fileStem(one.name) === fileStem(name));
  const place = namesakes.findIndex((one) => one.id === id);
  return `models/${fileStem(name)}${place > 0 ? `_${place + 1}` : ""}.npz`;
}

function howToLoad(model: ModelRecord): string {
  const classes = model.facts.own_layers?.join(", ") ?? "";
  return (
    `“${model.name}” needs the code of ${classes}, and a model holds no code. In the Code tab, ` +
    `run this below that code: inkling.use(inkling.load("${pathOf(model)}", layers=[${classes}]))`
  );
}

/** Python is told in the very task that shows it, so the two always agree. */
function activate(model: NewModel, lineage: string | undefined): void {
  ask("models.activate").catch(report);
  change(() => {
    chosen.value = lineage;
    loaded.value = model;
  });
}

function choice(model: ModelRecord): Change {
  return put("choices", { id: "model", chosen: lineageOf(model) });
}
