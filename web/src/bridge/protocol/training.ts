// Settings, runs and models.
import type { Measured, ModelFacts, ModelFile, Orientation, Pieces } from "./common";

export type Overrides = Record<string, string>;

export interface SettingsForm {
  presets: { key: string; title: string; summary: string }[];
  settings: { key: string; label: string; help: string; choices: [string, string][] }[];
  layers: LayerKind[];
}

/** A class in py/inkling/network/layers.py. */
export interface LayerKind {
  /** Such as "conv{filters}x{size}". */
  token: string;
  title: string;
  needs_image: boolean;
  makes_image: boolean;
  options: { name: string; low: number; high: number; fresh: number }[];
}

export interface Stage {
  shape: number[];
  parameters: number;
}

export interface Plan {
  /** Every setting's value, and its preset's, as text. */
  values: Overrides;
  defaults: Overrides;
  /** Settings that can't be used, by key. */
  problems: Record<string, string>;
  side: number;
  /** The hidden layers, then the output layer, as far as an image gets through them. */
  stages: Stage[];
  impossible?: string;
  cost?: { parameters: number; seconds: number };
}

export interface Curves {
  samples: number[];
  loss: number[];
  validation_loss: number[];
  accuracy: number[];
  /** On rows that it trains on. Runs stored by earlier releases have none. */
  training_accuracy?: number[];
}

export interface Progress {
  settings: Overrides;
  samples: number;
  total_samples: number;
  accuracy?: number;
  measured?: Measured;
  used_pen: boolean;
  /** How many of the user's drawings have joined the data, once that is known. */
  drawings?: number;
  /** Layers whose edited NumPy runs in place of their kernels. */
  notes?: string[];
  curves: Curves;
}

export interface Trained extends ModelFile {
  progress: Progress;
}

/** The data of a run: the loaded data, unless a stored `file` is given. */
export interface RunData {
  orientation: Orientation;
  file?: Blob;
}

export interface Experiment {
  key: string;
  title: string;
  question: string;
  look_for: string;
  charts: string[];
  variants: { name: string; overrides: Overrides }[];
}

export interface TrainingRequests {
  "idle.warm_up": () => undefined;

  "planning.form": () => SettingsForm;
  "planning.experiments": () => Experiment[];
  "planning.preview": (overrides: Overrides) => Plan;

  "models.load": (file: Blob) => ModelFacts;
  "models.combine": (files: Blob[]) => ModelFile;
  "models.activate": () => undefined;
  "models.onnx": () => Blob;

  "runs.get_ready": (data: RunData, overrides: Overrides, withDrawings: boolean) => undefined;
  "runs.begin": (
    id: string,
    data: RunData,
    overrides: Overrides,
    withDrawings: boolean,
  ) => Progress;
  "runs.resume": (id: string, data: RunData, checkpoint: Blob) => Progress;
  "runs.train": (id: string) => Progress;
  "runs.progress": (id: string) => Progress;
  "runs.checkpoint": (id: string) => { progress: Progress; file: Pieces };
  "runs.model": (id: string, stage: boolean) => Trained | undefined;
  "runs.end": (id: string) => undefined;
}
