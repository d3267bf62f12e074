// The records that training leaves. The rules at the top of records.ts hold for them.
import type { ModelFacts, Orientation, Overrides, Progress } from "../bridge/protocol";
import type { StoredFile } from "./records";

export interface ModelRecord {
  id: string;
  name: string;
  created: number;
  origin: "starter" | "trained" | "imported" | "script";
  /** The run that made it. In version 1 a run's model had the run's id instead. */
  run?: string;
  facts: ModelFacts;
  file: StoredFile;
}

export interface RunRecord {
  id: string;
  number: number;
  /** Of the variant or the script that it is. */
  name?: string;
  /** Which experiment it belongs to, and which press of its button. */
  experiment?: { key: string; batch: string; datasetId: string };
  created: number;
  /** "running" until its model is stored, so also after its tab was closed mid-run. */
  state: "running" | "stopped" | "done" | "failed";
  /** The tab that trained it last. No other writes its progress. */
  tab?: string;
  /** A later run has taken its place in the Train card. */
  shelved?: boolean;
  overrides: Overrides;
  dataName: string;
  orientation?: Orientation;
  seconds: number;
  progress?: Progress;
  /** Present as long as the run can go on. Without a checkpoint it starts over. */
  resume?: {
    datasetId: string;
    dataSummary?: string;
    orientation: Orientation;
    checkpoint?: StoredFile;
  };
}

export interface ScriptRecord {
  id: string;
  name: string;
  created: number;
  source: string;
}
