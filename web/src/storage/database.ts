// IndexedDB itself. Files are stored as bytes, never as Blobs: Safari's private windows refuse
// those, and WebKit can lose one that is written back over its own record.
import { openDB, type IDBPDatabase, type IDBPTransaction } from "idb";
import { applied, type Change, type Place } from "./changes";
import { fileOf, isInMemory, STORES, withFile, type AnyRecord, type StoreName } from "./records";

export type Database = IDBPDatabase;
type Transaction = IDBPTransaction<unknown, string[], "readwrite">;

const NAME = "inkling";
const VERSION = 3;
const FILES = "files";
/** A large file goes a few pieces at a time, so that copying it never blocks the page. */
const PIECE_BYTES = 1 << 21;
const PIECES_AHEAD = 3;

export interface ConnectionEvents {
  /** A tab of an earlier release has not let go of the database yet. */
  blocked: () => void;
  /** A tab of a later release wants to upgrade it. */
  blocking: () => void;
  terminated: () => void;
}

/** The upgrade only adds empty stores, so it needs no room and cannot be left half done. */
export function connect(events: ConnectionEvents): Promise<Database> {
  return openDB(NAME, VERSION, {
    ...events,
    upgrade(database) {
      const missing = STORES.filter((store) => !database.objectStoreNames.contains(store));
      for (const store of missing) database.createObjectStore(store, { keyPath: "id" });
      if (!database.objectStoreNames.contains(FILES)) database.createObjectStore(FILES);
    },
  });
}

export async function readStores(database: Database, stores: StoreName[]) {
  const transaction = database.transaction(stores);
  return Promise.all(
    stores.map(async (store) => [store, await transaction.objectStore(store).getAll()]),
  ) as Promise<[StoreName, AnyRecord[]][]>;
}

export function readRecords(database: Database, places: Place[]) {
  const transaction = database.transaction(storesOf(places));
  return Promise.all(
    places.map(({ store, id }) => transaction.objectStore(store).get(id)),
  ) as Promise<(AnyRecord | undefined)[]>;
}

export async function readBytes(database: Database, place: Place): Promise<Blob | undefined> {
  const pieces: Blob[] = [];
  for await (const { value } of database.transaction(FILES).store.iterate(piecesAt(place))) {
    pieces.push(new Blob([value as ArrayBuffer]));
  }
  return pieces.length > 0 ? new Blob(pieces) : undefined;
}

/** Carry out changes, all or none. Gives each record as it is stored afterwards. */
export async function commit(database: Database, changes: Change[]) {
  // A transaction ends as soon as it has to wait for anything but itself.
  const files = await Promise.all(changes.map(newPieces));
  const transaction = database.transaction([...storesOf(changes), FILES], "readwrite");
  let refusal: unknown;
  const send = (request: Promise<unknown>) => request.catch((error) => void (refusal ??= error));
  const carryOutAll = async () => {
    const results: (AnyRecord | undefined)[] = [];
    for (const [index, change] of changes.entries()) {
      results.push(await carryOut(transaction, change, files[index], send));
    }
    // Without waiting for the answers, so that a reload can't overtake it.
    transaction.commit();
    return results;
  };
  try {
    // Only the transaction is sure to answer: Chrome drops requests of one that it has aborted.
    const [results] = await Promise.all([carryOutAll(), transaction.done]);
    return results;
  } catch (error) {
    abandon(transaction);
    throw transaction.error ?? refusal ?? error;
  }
}

async function carryOut(
  transaction: Transaction,
  change: Change,
  pieces: ArrayBuffer[] | undefined,
  send: (request: Promise<unknown>) => Promise<unknown>,
): Promise<AnyRecord | undefined> {
  const [records, files] = [transaction.objectStore(change.store), transaction.objectStore(FILES)];
  const depends = change.kind === "edit" || change.onlyIf;
  const before = depends ? ((await records.get(change.id)) as AnyRecord | undefined) : undefined;
  let after = applied(change, before);
  if (depends && after === before) return before;

  const file = fileOf(after);
  if (pieces || !file) void send(files.delete(piecesAt(change)));
  if (after && isInMemory(file)) {
    // It is one of version 1, then, which there was no room to convert.
    if (!pieces) throw new DOMException("No room to rewrite this record.", "QuotaExceededError");
    const sent: Promise<unknown>[] = [];
    for (const [index, piece] of pieces.entries()) {
      if (index >= PIECES_AHEAD) await sent[index - PIECES_AHEAD];
      sent.push(send(files.put(piece, [change.store, change.id, index])));
    }
    after = withFile(after, { size: file.size });
  }
  void send(after ? records.put(after) : records.delete(change.id));
  return after;
}

async function newPieces(change: Change): Promise<ArrayBuffer[] | undefined> {
  if (change.kind === "remove") return undefined;
  const file = fileOf(change.kind === "put" ? change.record : change.fields);
  if (!isInMemory(file)) return undefined;
  if ("pieces" in file) return file.pieces;
  return Promise.all(
    Array.from({ length: Math.ceil(file.size / PIECE_BYTES) }, (_, index) =>
      file.slice(index * PIECE_BYTES, (index + 1) * PIECE_BYTES).arrayBuffer(),
    ),
  );
}

function abandon(transaction: Transaction): void {
  try {
    transaction.abort();
  } catch {
    // The browser has ended it already.
  }
}

function piecesAt({ store, id }: Place): IDBKeyRange {
  return IDBKeyRange.bound([store, id, 0], [store, id, Infinity]);
}

function storesOf(places: Place[]): StoreName[] {
  return [...new Set(places.map((place) => place.store))];
}
