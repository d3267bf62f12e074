// Students' scripts. All but `copying` are requests to a script's own worker.
import type { ModelFacts, ModelFile, Orientation, Pieces } from "./common";
import type { Overrides, Progress } from "./training";

export interface ScriptResult {
  failure?: { text: string; line?: number };
  /** What answers the pad from now on, if only the script's worker can. */
  answerer?: { name: string; facts: ModelFacts; run?: number; file?: Blob };
  /** Those that it wrote. */
  files: { name: string; file: Blob }[];
}

/** A script's runs are numbered from 1. */
export type RunReport = { run: number; progress: Progress } & (
  | {
      kind: "begun";
      overrides: Overrides;
      resumable: boolean;
      /** It has a file unless it is the loaded data, or the run could never be resumed. */
      data: { name: string; rows: number; orientation: Orientation; file?: Pieces };
    }
  | { kind: "progressed"; checkpoint?: Pieces }
  | ({ kind: "trained" } & ModelFile)
  | { kind: "failed" }
);

/** What a script's worker sends while it runs, and can't hear anything. */
export type ScriptNews = { kind: "printed"; text: string } | { kind: "over" } | RunReport;

export interface ScriptRequests {
  "copying.layer_scripts": (source: string) => { name: string; script: string }[];
  "scripts.turn_data": (orientation: Orientation) => undefined;
  /** Without a file, that is the active data. */
  "scripts.give_data": (file: File | undefined) => undefined;
  "scripts.give_file": (name: string, file: Blob) => undefined;
  "scripts.run": (name: string, source: string) => ScriptResult;
}
