// Deleting, which can be undone in any tab for a day.
import { computed, signal } from "@preact/signals";
import { put, remove } from "../storage/changes";
import { newId, type TrashRecord } from "../storage/records";
import { stored, storedOrTrashed, write } from "../storage/store";

const KEPT_MS = 24 * 60 * 60_000;
const OFFERED_MS = 15_000;

/** Newest first, without those whose records have since been replaced. */
export const trash = computed(() =>
  stored.trash.value
    .filter(({ store, ids }) => storedOrTrashed[store].value.some(({ id }) => ids.includes(id)))
    .reverse(),
);

const latestId = signal<string>();
/** What this tab has just deleted. */
export const justDeleted = computed(() => trash.value.find(({ id }) => id === latestId.value));

/** `what` follows the word "Deleted". */
export function moveToTrash(store: TrashRecord["store"], records: { id: string }[], what: string) {
  const id = (latestId.value = newId());
  setTimeout(() => latestId.peek() === id && dismissDeleted(), OFFERED_MS);
  const ids = records.map((record) => record.id);
  return write(put("trash", { id, created: Date.now(), what, store, ids }));
}

export function dismissDeleted(): void {
  latestId.value = undefined;
}

export function undelete({ id }: TrashRecord): Promise<void> {
  return write(remove("trash", id));
}

export function emptyTrash(entries = stored.trash.peek()): Promise<void> {
  return write(
    ...entries.flatMap(({ id, store, ids }) => [
      ...ids.map((each) => remove(store, each)),
      remove("trash", id),
    ]),
  );
}

export function emptyOldTrash(): Promise<void> {
  return emptyTrash(stored.trash.peek().filter(({ created }) => created < Date.now() - KEPT_MS));
}
