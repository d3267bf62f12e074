// What the browser keeps. Every later release must open these records: add fields, but never
// change or drop one. docs/page.md describes them.
import type { ModelFacts, Orientation, Overrides, Progress } from "../bridge/protocol";

export interface ModelRecord {
  id: string;
  name: string;
  created: number;
  origin: "starter" | "trained" | "imported";
  facts: ModelFacts;
  file: Blob;
}

export interface DatasetRecord {
  id: string;
  name: string;
  rows: number;
  orientation: Orientation;
  file: Blob;
}

export interface RunRecord {
  id: string;
  number: number;
  created: number;
  /** A record left at "running" belongs to a live tab, or to one that was closed mid-run. */
  state: "running" | "stopped" | "done" | "failed";
  overrides: Overrides;
  dataName: string;
  seconds: number;
  progress?: Progress;
  /** Present as long as the run can go on. Without a checkpoint it starts over. */
  resume?: { datasetId: string; orientation: Orientation; checkpoint?: Blob };
}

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

export interface Records {
  models: ModelRecord;
  datasets: DatasetRecord;
  runs: RunRecord;
  drawings: DrawingRecord;
  choices: ChoiceRecord;
}

export type StoreName = keyof Records;

export const STORES = ["models", "datasets", "runs", "drawings", "choices"] as const;

/** Ids sort by age. `crypto.randomUUID` is missing on a classroom's plain-http host. */
export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
}
