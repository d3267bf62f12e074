// Data sets, test files and their scores.
import type { Measured, Orientation, Pieces, Tiles } from "./common";
import type { Stroke } from "./drawing";

export interface Corrections {
  label?: string;
  side?: number;
  full_scale?: number;
  lowest?: number;
  crop?: boolean;
  member?: string;
  dark_on_light?: boolean;
  transposed?: boolean;
}

/** A file, or many pictures one after another in one `file`. */
export type PickedFile = File | { file: File; names: string[]; sizes: number[] };

export interface HowRead extends Orientation {
  name: string;
  form: string;
  label: string;
  label_options: Record<string, string>;
  id_name: string;
  members: string[];
  notes: string[];
  full_scale: number;
  lowest: number;
  /** Whether pictures were cropped as writing. Other files have none. */
  cropped?: boolean;
  /** For each picture that was left out, why. */
  unread: string[];
  has_test: boolean;
  settled: string[];
}

/** A data set that Python holds ready, in the form in which it is stored. */
export interface Staged {
  file: Pieces;
  rows: number;
  orientation: Orientation;
}

/** The first rows of the loaded data: all but those that were drawn. */
export interface Base {
  rows: number;
  orientation: Orientation;
}

/** A row, counted from 1, and its new label. Without one, it is dropped. */
export interface Fix {
  row: number;
  label?: string;
}

export interface Suspects {
  count: number;
  shown: { row: number; label: string; answer: string; confidence: number }[];
  images: Tiles;
  /** suspects.csv, with all of them. */
  file: Blob;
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
  example_rows: number[];
}

export interface Gallery {
  images: Tiles;
  captions: { row: number; answer: string; confidence: number; expected?: string }[];
}

export interface Review {
  rows: number;
  right: number;
  measured: Measured;
  trained_on: number;
  notes: string[];
  /** Of very many classes, the matrix shows only those most often missed. */
  class_count: number;
  classes: { index: number; label: string; precision?: string; recall?: string }[];
  confusion: number[][];
  mistakes: Gallery;
}

export interface TestResults {
  rows: number;
  side: number;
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

export interface DataRequests {
  "data.read": (id: string, files: PickedFile[], corrections: Corrections) => Staged;
  "data.load": (id: string, file: Blob) => undefined;
  "data.view": (id: string, orientation: Orientation) => DatasetView;
  "data.activate": (id?: string) => undefined;

  "own.label": (text: string) => string;
  "own.image": (base: Base | undefined, strokes: Stroke[]) => Tiles;
  "own.with_examples": (
    id: string,
    base: Base | undefined,
    examples: { label: string; side: number; pixels: Uint8Array }[],
  ) => Staged;
  "own.with_files": (id: string, base: Base, files: PickedFile[]) => Staged;
  "own.with_fixes": (id: string, orientation: Orientation, fixes: Fix[]) => Staged;
  "own.as_csv": (orientation: Orientation, fixes: Fix[]) => Pieces;
  "own.suspects": (orientation: Orientation, cores?: string) => Suspects;

  "scoring.test": (id: string, files: PickedFile[], corrections: Corrections) => TestResults;
  "scoring.forget_test": () => undefined;
  "scoring.validation": (orientation: Orientation) => Review;
  "scoring.cell": (source: ReviewSource, expected: number, answer: number) => Gallery;
  "scoring.report": (start: number, stop: number, wrongOnly: boolean) => ReportRow[];
  "scoring.report_csv": () => Blob;
  "scoring.submission_csv": () => Blob;
}
