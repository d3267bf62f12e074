// What goes on inside a network. In signed tiles, 128 stands for zero.
import type { Tiles } from "./common";

/** What to look at. With a `run`, its weights so far. */
export interface Subject {
  run?: string;
  image?: Uint8Array;
  /** Which of an ensemble's, from 0. */
  network: number;
}

/** A cell of a channel. A neuron, or a class, counts as a channel of one cell. */
export interface Unit {
  column: number;
  y: number;
  x: number;
  channel: number;
}

/** The image, or a layer with those `after` it that change each number on its own. */
export interface Column {
  name: string;
  after: string[];
  is_image: boolean;
  caption: string;
  channels: number;
  /** Signed. They are the channels from `first` on. */
  tiles: Tiles;
  first: number;
  strongest: Unit;
}

export interface Output {
  index: number;
  label: string;
  value: number;
}

/** The outputs follow the columns, and count as one more. Of many classes, the likeliest. */
export interface View {
  columns: Column[];
  outputs: Output[];
}

export interface Operation {
  name: string;
  value: number;
  /** With {} for each of the numbers. */
  formula: string;
  numbers: number[];
}

export interface Wire {
  source: Unit;
  target: Unit;
  share: number;
}

export interface Patch {
  channel: number;
  inputs: number[][];
  weights?: number[][];
  total: number;
}

export interface Sum {
  unit: Unit;
  operations: Operation[];
  wires: Wire[];
  /** A user's layer, whose inputs can't be told. */
  opaque: boolean;
  field?: { corner: Unit; height: number; width: number; channels: number };
  /** Each with the largest first. */
  patches?: Patch[];
  terms?: { source: Unit; input: number; weight: number }[];
  pictures?: { inputs: Tiles; weights: Tiles; products: Tiles };
}

export interface Diagram extends View {
  networks: number;
  classes: number;
  /** Whether the network has the unit that was asked for. If not, the sum is the answer's. */
  has_chosen: boolean;
  /** Without an image there is none. */
  sum?: Sum;
  /** How long this took to make. */
  seconds: number;
}

export interface Evidence {
  layer: string;
  filters: Tiles;
  caption: string;
  ink?: { all: Tiles; supporting: Tiles; opposing: Tiles };
  seconds: number;
}

export interface Example {
  row: number;
  label: string;
  image: Uint8Array;
}

export interface StepRecipe {
  label: string;
  optimizer: string;
  /** As typed. If it is empty, Python chooses. */
  rate: string;
  untrained: boolean;
}

/** A function. Without `text`, its file is one of state/source.ts. */
export interface Excerpt {
  name: string;
  file: string;
  first: number;
  last: number;
  ran: number[];
  text?: string;
}

export type StepPhase = "guess" | "loss" | "gradient" | "update";

export interface Moment {
  phase: StepPhase;
  column: number;
  /** Of `train_step`. */
  line: number;
  excerpts: Excerpt[];
  /** The unit that the operations are about. */
  unit?: Unit;
  operations: Operation[];
  wires: Wire[];
}

export interface Weight {
  column: number;
  layer: string;
  name: string;
  before: number;
  gradient: number;
  after: number;
  /** Itself, if it joins two units. */
  wires: Wire[];
}

export interface Step {
  number: number;
  networks: number;
  rate: number;
  label: string;
  classes: number;
  /** The loss is the squared error, and so the guesses are no probabilities. */
  squared: boolean;
  loss: number;
  loss_after: number;
  before: View;
  gradients: View;
  after: View;
  scores: { label: string; logit: number; guess: number; target: number; gradient: number }[];
  weights: Weight[];
  parameters: number;
  loop: Excerpt;
  moments: Moment[];
  notes: string[];
}

export interface InsideRequests {
  "inside.diagram": (subject: Subject, chosen: Unit | undefined) => Diagram;
  "inside.evidence": (subject: Subject) => Evidence;
  "inside.example": (run: string | undefined, turn: number) => Example;
  "stepping.first": (subject: Subject, recipe: StepRecipe) => Step | undefined;
  "stepping.another": () => Step | undefined;
}
