// The pad, pictures and lessons.
import type { ModelFile, Tiles } from "./common";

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

export interface DrawingRequests {
  /** With a `run`, its weights so far answer in place of the active model. */
  "drawing.strokes": (run: string | undefined, strokes: Stroke[]) => Reading;
  "drawing.picture": (
    run: string | undefined,
    width: number,
    height: number,
    rgba: Uint8Array,
  ) => Reading;

  "lessons.update": (added: Drawing[], removed: string[]) => undefined;
  "lessons.replaced_by": (drawing: Drawing) => string[];
  /** `right` counts the drawings that the new model reads as labelled, without their lessons. */
  "lessons.learn": (sampleDigits: File) => ModelFile & { right: number; drawings: number };
  "lessons.as_csv": (side: number) => Blob;
}
