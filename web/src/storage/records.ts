// What the browser keeps. Every later release must open these records: add fields, but never
// change or drop one. docs/page.md describes them.
import type { Orientation, Pieces } from "../bridge/protocol";
import type { ModelRecord, RunRecord, ScriptRecord } from "./training";

export type * from "./training";

/**
 * A record's file. Once stored, only its size is left here, and its bytes are in the store `files`.
 * A record of version 1 that there was no room to convert still holds a Blob.
 */
export type StoredFile = Blob | Pieces | { size: number };

export interface DatasetRecord {
  id: string;
  name: string;
  rows: number;
  orientation: Orientation;
  file: StoredFile;
  /** If it follows the user's examples: those that are its last rows. */
  drawn?: { id: string; label: string }[];
}

/** An image of the user's own data set. Unlike a drawing, it teaches the pad nothing. */
export type ExampleRecord = DrawingRecord;

export interface DrawingRecord {
  id: string;
  created: number;
  label: string;
  side: number;
  pixels: Uint8Array;
}

/** Which model and which data the next visit starts with. */
export interface ChoiceRecord {
  id: "model" | "dataset";
  chosen: string;
}

/** The last number that a run was given, and which run that was. */
export interface CounterRecord {
  id: "runs";
  last: number;
  run?: string;
}

/** One deletion. Its records stay as they are, out of sight, until the trash is emptied. */
export interface TrashRecord {
  id: string;
  created: number;
  what: string;
  store: "models" | "datasets" | "runs" | "drawings" | "examples" | "scripts";
  ids: string[];
}

export interface Records {
  models: ModelRecord;
  datasets: DatasetRecord;
  runs: RunRecord;
  drawings: DrawingRecord;
  examples: ExampleRecord;
  scripts: ScriptRecord;
  choices: ChoiceRecord;
  counters: CounterRecord;
  trash: TrashRecord;
}

/** All that may change in a stored record. */
export interface Editable {
  models: Pick<ModelRecord, "name">;
  datasets: Pick<DatasetRecord, "orientation">;
  runs: Pick<RunRecord, "number" | "state" | "tab" | "shelved" | "seconds" | "progress" | "resume">;
  examples: Pick<ExampleRecord, "label">;
  scripts: Pick<ScriptRecord, "name" | "source">;
}

export type StoreName = keyof Records;
export type AnyRecord = Records[StoreName];

export const STORES: StoreName[] = [
  "models",
  "datasets",
  "runs",
  "drawings",
  "examples",
  "scripts",
  "choices",
  "counters",
  "trash",
];

/** A record has at most one file. */
export function fileOf(record: Partial<AnyRecord> = {}): StoredFile | undefined {
  if ("file" in record) return record.file;
  return "resume" in record ? record.resume?.checkpoint : undefined;
}

export function blobOf(file: Blob | Pieces): Blob {
  return file instanceof Blob ? file : new Blob(file.pieces);
}

export function isInMemory(file: StoredFile | undefined): file is Blob | Pieces {
  return file instanceof Blob || (file !== undefined && "pieces" in file);
}

export function withFile(record: AnyRecord, file: StoredFile): AnyRecord {
  if (!("resume" in record && record.resume)) return { ...record, file };
  return { ...record, resume: { ...record.resume, checkpoint: file } };
}

/** Ids sort by age. `crypto.randomUUID` is missing on a classroom's plain-http host. */
export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
}
