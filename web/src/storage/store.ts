// The stored records as signals, which follow every tab's changes. A change shows at once. If the
// browser refuses it, it stays laid over what is stored, so the page works on until it is closed.
import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import { Queue } from "../queue";
import { applied, merged, type Change, type Place } from "./changes";
import { commit, connect, readBytes, readRecords, readStores, type Database } from "./database";
import { convertBlobs } from "./migration";
import {
  blobOf,
  fileOf,
  isInMemory,
  STORES,
  type AnyRecord,
  type Records,
  type StoreName,
} from "./records";

const OPEN_TIMEOUT_MS = 8000;

type Shelves = { [Name in StoreName]: ReadonlySignal<Records[Name][]> };
export type Trouble = "full" | "denied" | "blocked" | "outdated";

const perStore = <Value>(make: (store: StoreName) => Value) =>
  Object.fromEntries(STORES.map((store) => [store, make(store)])) as Record<StoreName, Value>;

const saved = perStore(() => new Map<string, AnyRecord>());
const refused = new Map<string, Change>();
const underWay = new Set<Change>();
const shown = perStore(() => signal<AnyRecord[]>([]));
/** Reads take their turn too, so that none brings back what a write has just replaced. */
const turns = new Queue();
let database: Database | undefined;
let otherTabs: BroadcastChannel | undefined;

export const storageTrouble = signal<Trouble>();
export const storedOrTrashed = shown as unknown as Shelves;
/** Oldest first. */
export const stored = perStore((store) =>
  computed(() => {
    const gone = storedOrTrashed.trash.value.filter((entry) => entry.store === store);
    if (gone.length === 0) return shown[store].value;
    const ids = new Set(gone.flatMap((entry) => entry.ids));
    return shown[store].value.filter((record) => !ids.has(record.id));
  }),
) as Shelves;

export function find<Name extends StoreName>(store: Name, id?: string): Records[Name] | undefined {
  const records: Records[Name][] = stored[store].value;
  return records.find((record) => record.id === id);
}

/** Resolves once what is stored is back, or the page has to do without. */
export async function openStorage(): Promise<void> {
  // A tab that the browser has frozen may have missed the others' messages.
  document.addEventListener("visibilitychange", () => document.hidden || inTurn(reload));
  await new Promise<void>((resolve) => {
    setTimeout(() => {
      if (database || storageTrouble.peek()) return;
      storageTrouble.value = "denied";
      resolve();
    }, OPEN_TIMEOUT_MS);
    void open().catch(noteTrouble).finally(resolve);
  });
}

/** Store changes, all or none. Never rejects: a refusal shows in `storageTrouble`. */
export function write(...changes: Change[]): Promise<void> {
  if (changes.length === 0) return Promise.resolve();
  const written = turns.run(async () => {
    const done = await save(changes);
    // There may be room now for what was refused.
    const freed = done && changes.some((change) => change.kind === "remove");
    if (freed && refused.size > 0) await catchUp().catch(noteTrouble);
  });
  for (const change of changes) underWay.add(change);
  publish(changes);
  return written;
}

export async function readFile(store: StoreName, id: string): Promise<Blob> {
  const file = fileOf(find(store, id));
  const whole = isInMemory(file)
    ? blobOf(file)
    : database && (await readBytes(database, { store, id }));
  if (!whole) throw new Error("Its file is no longer stored in this browser.");
  return whole;
}

async function open(): Promise<void> {
  database = await connect({
    blocked: () => (storageTrouble.value = "blocked"),
    blocking() {
      database?.close();
      database = undefined;
      storageTrouble.value = "outdated";
    },
    // Safari drops the connections of a tab that has been in the background.
    terminated: () => void open().catch(noteTrouble),
  });
  otherTabs ??= new BroadcastChannel("inkling-changes");
  otherTabs.onmessage = ({ data }: MessageEvent<Place[]>) => inTurn(() => refresh(data));
  await turns.run(catchUp);
}

async function catchUp(): Promise<void> {
  if (database) announce(await convertBlobs(database));
  await reload();
  if (refused.size > 0) await save([...refused.values()]);
  else storageTrouble.value = undefined;
}

async function save(changes: Change[]): Promise<boolean> {
  const whole = changes.map((change) => merged(refused.get(keyOf(change)), change));
  try {
    if (!database) throw new Error("IndexedDB is not open.");
    note(whole, await commit(database, whole));
    for (const change of whole) refused.delete(keyOf(change));
    if (refused.size === 0) storageTrouble.value = undefined;
    announce(whole);
    return true;
  } catch (error) {
    for (const change of whole) refused.set(keyOf(change), change);
    noteTrouble(error);
    return false;
  } finally {
    for (const change of changes) underWay.delete(change);
    publish(changes);
  }
}

async function reload(): Promise<void> {
  if (!database) return;
  for (const [store, records] of await readStores(database, STORES)) {
    saved[store] = new Map(records.map((record) => [record.id, record]));
  }
  publish(STORES.map((store) => ({ store })));
}

async function refresh(places: Place[]): Promise<void> {
  if (!database) return;
  note(places, await readRecords(database, places));
  publish(places);
}

function note(places: Place[], records: (AnyRecord | undefined)[]): void {
  places.forEach(({ store, id }, index) => setOrDelete(saved[store], id, records[index]));
}

function publish(touched: { store: StoreName }[]): void {
  batch(() => {
    for (const store of new Set(touched.map((place) => place.store))) {
      const records = new Map(saved[store]);
      for (const change of [...refused.values(), ...underWay]) {
        const { id } = change;
        if (change.store === store) setOrDelete(records, id, applied(change, records.get(id)));
      }
      shown[store].value = [...records.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    }
  });
}

function announce(places: Place[]): void {
  if (places.length > 0) otherTabs?.postMessage(places.map(({ store, id }) => ({ store, id })));
}

function inTurn(read: () => Promise<void>): void {
  turns.run(read).catch(noteTrouble);
}

function noteTrouble(error: unknown): void {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "QuotaExceededError") storageTrouble.value = "full";
  else if (name === "VersionError") storageTrouble.value = "outdated";
  else storageTrouble.value = storageTrouble.peek() ?? "denied";
}

function keyOf({ store, id }: Place): string {
  return `${store}/${id}`;
}

function setOrDelete(records: Map<string, AnyRecord>, id: string, record?: AnyRecord): void {
  if (record) records.set(id, record);
  else records.delete(id);
}
