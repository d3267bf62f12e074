// Everything that crosses between the page and Python. A request "data.read" is the function
// `read` in py/inkling/page/data.py, and Python's None is `undefined`.

/** Equally sized grey pictures, one after another. */
export interface Tiles {
  count: number;
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** A file in the form in which it is stored. Making a Blob of it would only cost time. */
export interface Pieces {
  size: number;
  pieces: ArrayBuffer[];
}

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

/** An accuracy, with its count and its interval in words. */
export interface Measured {
  share: number;
  text: string;
  detail: string;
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

export interface Orientation {
  dark_on_light: boolean;
  transposed: boolean;
}

export interface Corrections {
  label?: string;
  side?: number;
  full_scale?: number;
  member?: string;
  dark_on_light?: boolean;
}

export interface HowRead extends Orientation {
  name: string;
  form: string;
  label: string;
  label_options: Record<string, string>;
  id_name: string;
  members: string[];
  notes: string[];
  full_scale: number;
}

export interface DatasetView {
  /** The page contract's summary, as JSON. */
  summary: string;
  rows: number;
  side: number;
  counts: [label: string, count: number][];
  how: HowRead;
  examples: Tiles;
  example_labels: string[];
}

export interface ModelFacts {
  classes: string[];
  side: number;
  layers: string;
  accuracy?: number;
  measured?: Measured;
}

export interface ModelFile {
  facts: ModelFacts;
  file: Blob;
}

export interface Curves {
  samples: number[];
  loss: number[];
  validation_loss: number[];
  accuracy: number[];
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

export interface Drawing {
  id: string;
  label: string;
  side: number;
  pixels: Uint8Array;
}

export type Point = [x: number, y: number];
export type Stroke = Point[];

export interface Glyph {
  label: string;
  sure: boolean;
  remembered: boolean;
  box: [left: number, top: number, right: number, bottom: number];
  image: Tiles;
  probabilities: number[];
}

export interface Reading {
  label: string;
  sure: boolean;
  classes: string[];
  glyphs: Glyph[];
}

export interface Inside {
  /** How many networks the model has, and which of them this is, from 0. */
  networks: number;
  network: number;
  filters: Tiles;
  layers: { name: string; tiles: Tiles }[];
  evidence?: { ink: Tiles; supporting: Tiles; opposing: Tiles };
  /** How long these took to make. */
  seconds: number;
}

export interface Gallery {
  images: Tiles;
  captions: { answer: string; confidence: number; expected?: string }[];
}

export interface Review {
  rows: number;
  right: number;
  measured: Measured;
  trained_on: number;
  unknown_classes: string[];
  /** Of very many classes, the matrix shows only those most often missed. */
  class_count: number;
  classes: { index: number; label: string; precision?: string; recall?: string }[];
  confusion: number[][];
  mistakes: Gallery;
}

export interface TestResults {
  rows: number;
  how: HowRead;
  least_sure: Gallery;
  review?: Review;
}

export interface ReportRow {
  id: string;
  result: string;
  expected: string;
  confidence: number;
  right: number;
  seen: number;
}

export type ReviewSource = "validation" | "test";

/**
 * A request that makes a dataset or a model only stages it. It takes effect with `activate`, which
 * the page sends in the very task that shows it, so the two always agree. One model is staged at a
 * time: only a task in the page's queue of model changes may stage one.
 */
export interface Requests {
  "idle.warm_up": () => undefined;

  "planning.form": () => SettingsForm;
  "planning.preview": (overrides: Overrides) => Plan;

  "data.read": (
    id: string,
    files: File[],
    corrections: Corrections,
  ) => { file: Pieces; rows: number; orientation: Orientation };
  "data.load": (id: string, file: Blob) => undefined;
  "data.view": (id: string, orientation: Orientation) => DatasetView;
  "data.activate": (id?: string) => undefined;

  "models.load": (file: Blob) => ModelFacts;
  "models.combine": (files: Blob[]) => ModelFile;
  "models.activate": () => undefined;
  "models.onnx": () => Blob;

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
  "runs.model": (id: string) => Trained | undefined;
  "runs.end": (id: string) => undefined;

  /** With a `run`, its weights so far answer in place of the active model. */
  "drawing.strokes": (run: string | undefined, strokes: Stroke[]) => Reading;
  "drawing.picture": (
    run: string | undefined,
    width: number,
    height: number,
    rgba: Uint8Array,
  ) => Reading;
  "drawing.inside": (
    run: string | undefined,
    image: Uint8Array | undefined,
    network: number,
  ) => Inside;

  "lessons.update": (added: Drawing[], removed: string[]) => undefined;
  "lessons.replaced_by": (drawing: Drawing) => string[];
  /** `right` counts the drawings that the new model reads as labelled, without their lessons. */
  "lessons.learn": (sampleDigits: File) => ModelFile & { right: number; drawings: number };
  "lessons.as_csv": (side: number) => Blob;

  "scoring.test": (id: string, files: File[], corrections: Corrections) => TestResults;
  "scoring.forget_test": () => undefined;
  "scoring.validation": (orientation: Orientation) => Review;
  "scoring.cell": (source: ReviewSource, expected: number, answer: number) => Gallery;
  "scoring.report": (start: number, stop: number) => ReportRow[];
  "scoring.report_csv": () => Blob;
  "scoring.submission_csv": () => Blob;
}

export type Outcome =
  | { state: "done"; result: unknown }
  | { state: "refused"; kind: string; message: string }
  | { state: "cancelled" };

export interface Device {
  processors: number;
  gigabytes: number;
}

/** How the first worker has the page start and end its helpers. */
export interface Hiring {
  /** Gives the line to the helper, once that is ready. */
  hire(name: number): Promise<MessagePort>;
  dismiss(name: number): void | Promise<void>;
}

export interface WorkerApi {
  /** The worker holds the lock `lifeline` for as long as it lives. */
  start(
    lifeline: string,
    device: Device,
    hiring: Hiring,
    onProgress: (share: number) => void,
    onJobProgress: (id: number, share: number) => void,
  ): Promise<void>;
  request(id: number, name: keyof Requests, args: unknown[]): Promise<Outcome>;
  cancel(id: number): void;
  /** That helper has died. */
  lose(name: number): void;
  /** In place of `start`: do the tasks that come through this port. */
  help(lifeline: string, port: MessagePort): Promise<void>;
}
