// The stored records as signals, written through to IndexedDB. When the browser refuses a write,
// the record stays in memory, so the page works the same until it is closed.
import { batch, signal, type Signal } from "@preact/signals";
import { openDB, type IDBPDatabase } from "idb";
import { STORES, type Records, type StoreName } from "./records";

const NAME = "inkling";
const VERSION = 1;
const OPEN_TIMEOUT_MS = 8000;

type AnyRecord = Records[StoreName];
interface Write {
  store: StoreName;
  id: string;
  /** Without a record, the write is a deletion. */
  record?: AnyRecord;
}

export const stored: { [Name in StoreName]: Signal<Records[Name][]> } = {
  models: signal([]),
  datasets: signal([]),
  runs: signal([]),
  drawings: signal([]),
  choices: signal([]),
};
export const storageTrouble = signal<"full" | "denied">();

/** Writes that are under way or were refused, by store and id. They outrank what is on disk. */
const unsaved = new Map<string, Write>();
let database: IDBPDatabase | undefined;
let otherTabs: BroadcastChannel | undefined;

export async function openStorage(): Promise<void> {
  try {
    database = await connect();
    otherTabs = new BroadcastChannel(NAME);
    otherTabs.onmessage = (event: MessageEvent<StoreName[]>) => {
      load(event.data).catch(noteTrouble);
    };
    await load([...STORES]);
  } catch (error) {
    noteTrouble(error);
  }
}

/** Store records, all or none. Never rejects: a refusal shows in `storageTrouble`. */
export function keep(records: Partial<Records>): Promise<void> {
  return commit(
    STORES.flatMap((store) => {
      const record = records[store];
      return record ? [{ store, id: record.id, record }] : [];
    }),
  );
}

export async function forget(store: StoreName, ...ids: string[]): Promise<void> {
  await commit(ids.map((id) => ({ store, id })));
  // There may be room now for what was refused.
  if (ids.length > 0 && storageTrouble.peek() === "full") await commit([...unsaved.values()]);
}

export function find<Name extends StoreName>(store: Name, id?: string): Records[Name] | undefined {
  const records: Records[Name][] = stored[store].peek();
  return records.find((record) => record.id === id);
}

function connect(): Promise<IDBPDatabase> {
  return new Promise((resolve, reject) => {
    setTimeout(() => {
      reject(new Error("IndexedDB did not answer."));
    }, OPEN_TIMEOUT_MS);
    openDB(NAME, VERSION, {
      upgrade(created) {
        for (const store of STORES) created.createObjectStore(store, { keyPath: "id" });
      },
      // A later release in another tab wants to upgrade the database.
      blocking: () => database?.close(),
    }).then(resolve, reject);
  });
}

async function load(stores: StoreName[]): Promise<void> {
  if (!database) return;
  const transaction = database.transaction(stores);
  const contents = await Promise.all(stores.map((name) => transaction.objectStore(name).getAll()));
  batch(() => {
    stores.forEach((store, index) => (shelf(store).value = contents[index] as AnyRecord[]));
    unsaved.forEach(show);
  });
}

async function commit(writes: Write[]): Promise<void> {
  if (writes.length === 0) return;
  const key = (write: Write) => `${write.store}/${write.id}`;
  // Sent before anything is drawn, and committed at once, so that a reload can't overtake it.
  const sent = send(writes);
  for (const write of writes) unsaved.set(key(write), write);
  batch(() => {
    writes.forEach(show);
  });
  try {
    await sent;
    for (const write of writes) if (unsaved.get(key(write)) === write) unsaved.delete(key(write));
    if (unsaved.size === 0) storageTrouble.value = undefined;
  } catch (error) {
    noteTrouble(error);
  }
}

async function send(writes: Write[]): Promise<void> {
  if (!database) throw new Error("IndexedDB is not open.");
  const stores = [...new Set(writes.map((write) => write.store))];
  const transaction = database.transaction(stores, "readwrite");
  const requests = writes.map(async ({ store, id, record }) => {
    const target = transaction.objectStore(store);
    await (record ? target.put(record) : target.delete(id));
  });
  transaction.commit();
  await Promise.all([...requests, transaction.done]);
  otherTabs?.postMessage(stores);
}

function shelf(store: StoreName): Signal<AnyRecord[]> {
  return stored[store];
}

function show({ store, id, record }: Write): void {
  const others = shelf(store)
    .peek()
    .filter((other) => other.id !== id);
  shelf(store).value = record ? [...others, record].sort((a, b) => (a.id < b.id ? -1 : 1)) : others;
}

function noteTrouble(error: unknown): void {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  storageTrouble.value = full ? "full" : (storageTrouble.peek() ?? "denied");
}
