// A change says what to do to a record, not what the record should become. It is carried out on
// what is stored at that moment, so a tab's outdated copy can never be written back.
import type { AnyRecord, Editable, Records, StoreName } from "./records";

export interface Place {
  store: StoreName;
  id: string;
}

type Condition<Of> = (existing: Of) => boolean;

/** A record that exists and fails `onlyIf` is left as it is. */
export type Change = Place & { onlyIf?: Condition<never> } & (
    | { kind: "put"; record: AnyRecord }
    | { kind: "edit"; fields: Partial<AnyRecord> }
    | { kind: "remove" }
  );

export function put<Name extends StoreName>(
  store: Name,
  record: Records[Name],
  onlyIf?: Condition<Records[Name]>,
): Change {
  return { kind: "put", store, id: record.id, record, onlyIf };
}

/** A record that has been removed stays removed. */
export function edit<Name extends keyof Editable>(
  store: Name,
  id: string,
  fields: Partial<Editable[Name]>,
  onlyIf?: Condition<Records[Name]>,
): Change {
  return { kind: "edit", store, id, fields, onlyIf };
}

export function remove(store: StoreName, id: string): Change {
  return { kind: "remove", store, id };
}

export function applied(change: Change, before: AnyRecord | undefined): AnyRecord | undefined {
  if (before && change.onlyIf?.(before as never) === false) return before;
  if (change.kind === "put") return change.record;
  if (change.kind === "remove") return undefined;
  return before && ({ ...before, ...change.fields } as AnyRecord);
}

/** One change that does what two to the same record do. */
export function merged(first: Change | undefined, second: Change): Change {
  if (!first || second.kind !== "edit") return second;
  if (first.kind === "remove") return first;
  if (first.kind === "edit") {
    return { ...first, fields: { ...first.fields, ...second.fields } as Partial<AnyRecord> };
  }
  return { ...first, record: applied(second, first.record) ?? first.record };
}
