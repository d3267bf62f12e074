// Checking the loaded data's labels, and what the user has decided about each suspect.
import { computed, effect, signal } from "@preact/signals";
import type { Fix, Suspects } from "../bridge/protocol";
import { ask, Interrupted, job } from "../bridge/python";
import { edit } from "../storage/changes";
import { blobOf } from "../storage/records";
import { write } from "../storage/store";
import { change } from "./change";
import { data, replaceData } from "./data";
import { download } from "./download";
import { messageOf } from "./notices";
import { overrides } from "./settings";
import { moveToTrash } from "./trash";

const CLEANED = ", cleaned";

export type Check =
  | { state: "working"; share: number }
  | { state: "done"; suspects: Suspects }
  | { state: "refused"; message: string };

export const check = signal<Check>();
/** By row: its new label, or undefined to drop it. */
export const fixes = signal(new Map<number, string | undefined>());

let checking: AbortController | undefined;

export async function checkLabels(): Promise<void> {
  const record = data.peek()?.record;
  if (!record) return;
  forgetCheck();
  const { signal: cancelled } = (checking = new AbortController());
  const onProgress = (share: number) => {
    if (!cancelled.aborted) check.value = { state: "working", share };
  };
  change(() => onProgress(0));
  try {
    const options = { signal: cancelled, onProgress };
    const suspects = await job(options, "own.suspects", record.orientation, overrides.peek().cores);
    check.value = { state: "done", suspects };
  } catch (error) {
    if (cancelled.aborted) return;
    const message = error instanceof Interrupted ? "The check was cut short." : messageOf(error);
    check.value = { state: "refused", message };
  }
}

export function forgetCheck(): void {
  checking?.abort();
  check.value = undefined;
  fixes.value = new Map();
}

/** Row numbers mean nothing in other data. */
export function watchSuspects(): void {
  const id = computed(() => data.value?.record.id);
  effect(() => {
    void id.value;
    return forgetCheck;
  });
}

/** Without a fix, the row stays as it is. */
export function decide(row: number, fix?: Omit<Fix, "row">): void {
  const next = new Map(fixes.peek());
  if (fix) next.set(row, fix.label);
  else next.delete(row);
  fixes.value = next;
}

export async function downloadData(name: string, changes: Fix[] = []): Promise<void> {
  const record = data.peek()?.record;
  if (record) download(blobOf(await ask("own.as_csv", record.orientation, changes)), name);
}

export function listedFixes(): Fix[] {
  return [...fixes.peek()].map(([row, label]) => ({ row, label }));
}

/** The loaded data becomes the cleaned data. A fix to a drawn row is made in its example too. */
export function applyFixes(): Promise<void> {
  const [record, decided, changes] = [data.peek()?.record, fixes.peek(), listedFixes()];
  if (!record) return Promise.resolve();
  const first = record.rows - (record.drawn?.length ?? 0) + 1;
  const drawn = record.drawn?.map(({ id, label }, at) => ({
    id,
    label: decided.has(first + at) ? decided.get(first + at) : label,
    changed: decided.has(first + at),
  }));
  const kept = drawn?.flatMap(({ id, label }) => (label === undefined ? [] : { id, label }));
  const name = record.drawn || record.name.endsWith(CLEANED) ? record.name : record.name + CLEANED;
  return replaceData(name, async (key, options) => {
    const staged = await job(options, "own.with_fixes", key, record.orientation, changes);
    const changed = drawn?.filter((example) => example.changed) ?? [];
    const dropped = changed.filter(({ label }) => label === undefined);
    await write(
      ...changed.flatMap(({ id, label }) => (label ? edit("examples", id, { label }) : [])),
    );
    if (dropped.length > 0) await moveToTrash("examples", dropped, "the dropped drawings");
    return { ...staged, drawn: kept };
  });
}
