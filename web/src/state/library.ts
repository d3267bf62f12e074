// A run and the model that it made are one entry of the library, and are deleted as one.
import { computed } from "@preact/signals";
import { put } from "../storage/changes";
import type { ModelRecord, RunRecord, TrashRecord } from "../storage/records";
import { stored, write } from "../storage/store";
import { lineageOf } from "./models";
import { titleOf } from "./runs/names";
import { justDeleted, moveToTrash, trash, undelete } from "./trash";

/** A failed run has no model, and an imported, combined or taught model has no run. */
export type Entry = { id: string; name: string; created: number } & (
  { run: RunRecord; model?: ModelRecord } | { run?: undefined; model: ModelRecord }
);

/** The newest first. */
export const entries = computed<Entry[]>(() => {
  const made = new Map(stored.models.value.map((model) => [lineageOf(model), model]));
  const runs = stored.runs.value.map((run) => {
    const model = made.get(run.id);
    return { id: run.id, name: model?.name ?? titleOf(run), created: run.created, run, model };
  });
  const listed = new Set(runs.map(({ model }) => model));
  const others = stored.models.value
    .filter((model) => !listed.has(model))
    .map((model) => ({ id: model.id, name: model.name, created: model.created, model }));
  return [...runs, ...others].sort(byAge).reverse();
});

/** Runs that start together, as an experiment's do, may get their numbers in another order. */
function byAge(a: Entry, b: Entry): number {
  return a.run && b.run ? a.run.number - b.run.number : a.created - b.created;
}

/** A run that diverged at once, or has no validation rows, has none. */
export const hasCurves = ({ run }: Entry) => Boolean(run?.progress?.curves.accuracy.length);

/** A record of the trash holds one store's ids, so the models of deleted runs get a second. */
const companionId = ({ id }: TrashRecord) => `${id}+models`;

/** The trash, with a run and its model as one. */
export const deletions = computed(() => {
  const companions = new Set(trash.value.map(companionId));
  return trash.value.filter(({ id }) => !companions.has(id));
});

export async function deleteEntries(doomed: Entry[], what: string): Promise<void> {
  const runs = doomed.flatMap(({ run }) => run ?? []);
  const models = doomed.flatMap(({ model }) => model ?? []);
  if (runs.length === 0) return moveToTrash("models", models, what);
  const written = [moveToTrash("runs", runs, what)];
  const deletion = justDeleted.peek();
  if (deletion && models.length > 0) {
    const [id, ids] = [companionId(deletion), models.map((model) => model.id)];
    written.push(write(put("trash", { ...deletion, id, store: "models", ids })));
  }
  await Promise.all(written);
}

export async function undoDeletion(deletion: TrashRecord): Promise<void> {
  const companions = trash.peek().filter(({ id }) => id === companionId(deletion));
  await Promise.all([deletion, ...companions].map(undelete));
}
