// Data sets, test files and their scores.
import type { Measured, Orientation, Pieces, Tiles } from "./common";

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

export interface DataRequests {
  "data.read": (
    id: string,
    files: File[],
    corrections: Corrections,
  ) => { file: Pieces; rows: number; orientation: Orientation };
  "data.load": (id: string, file: Blob) => undefined;
  "data.view": (id: string, orientation: Orientation) => DatasetView;
  "data.activate": (id?: string) => undefined;

  "scoring.test": (id: string, files: File[], corrections: Corrections) => TestResults;
  "scoring.forget_test": () => undefined;
  "scoring.validation": (orientation: Orientation) => Review;
  "scoring.cell": (source: ReviewSource, expected: number, answer: number) => Gallery;
  "scoring.report": (start: number, stop: number) => ReportRow[];
  "scoring.report_csv": () => Blob;
  "scoring.submission_csv": () => Blob;
}
