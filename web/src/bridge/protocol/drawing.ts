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

export type Box = [left: number, top: number, right: number, bottom: number];

export interface Rgba {
  width: number;
  height: number;
  rgba: Uint8Array;
}

export interface Glyph {
  label: string;
  /** The text since the last glyph: a space, a line break, a point, a comma or a minus. */
  before: string;
  sure: boolean;
  remembered: boolean;
  box: Box;
  image: Tiles;
  probabilities: number[];
}

export interface Reading {
  label: string;
  sure: boolean;
  classes: string[];
  glyphs: Glyph[];
  /** Ink that is more than a speck, and not in the label. */
  left_out: Box[];
}

export interface DrawingRequests {
  /** With a `run`, its weights so far answer in place of the active model. */
  "drawing.strokes": (run: string | undefined, strokes: Stroke[], cut: boolean) => Reading;
  /** Python keeps the last picture's ink. For any other, it gives nothing without `pixels`. */
  "drawing.picture": (run: string | undefined, id: string, pixels?: Rgba) => Reading | undefined;

  "lessons.update": (added: Drawing[], removed: string[]) => undefined;
  "lessons.replaced_by": (drawing: Drawing) => string[];
  /** `right` counts the drawings that the new model reads as labelled, without their lessons. */
  "lessons.learn": (sampleDigits: File) => ModelFile & { right: number; drawings: number };
  "lessons.as_csv": (side: number) => Blob;
}
