// Version 1 kept each file as a Blob inside its record. Both forms open, so the records are
// converted one by one, and whatever an interruption or a full disk leaves is tried again later.
import type { Change } from "./changes";
import { commit, readStores, type Database } from "./database";
import { fileOf, type AnyRecord } from "./records";

const holdsBlob = (record: AnyRecord) => fileOf(record) instanceof Blob;

/** Gives the changes that it made. */
export async function convertBlobs(database: Database): Promise<Change[]> {
  const made: Change[] = [];
  for (const [store, records] of await readStores(database, ["models", "runs", "datasets"])) {
    for (const record of records.filter(holdsBlob)) {
      // As an edit, it leaves alone a record that another tab has converted or removed meanwhile.
      const change: Change = {
        kind: "edit",
        store,
        id: record.id,
        fields: record,
        onlyIf: holdsBlob,
      };
      await commit(database, [change]).then(
        () => made.push(change),
        (error) => console.warn(`${store}/${record.id} stays in the form of version 1.`, error),
      );
    }
  }
  return made;
}
