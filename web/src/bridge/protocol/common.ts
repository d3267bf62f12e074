// Values that requests of every kind pass.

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

/** An accuracy, with its count and its interval in words. */
export interface Measured {
  share: number;
  text: string;
  detail: string;
}

export interface Orientation {
  dark_on_light: boolean;
  transposed: boolean;
}

export interface ModelFacts {
  classes: string[];
  side: number;
  layers: string;
  accuracy?: number;
  measured?: Measured;
  /** The classes that only the script which defines them can run. */
  own_layers?: string[];
}

export interface ModelFile {
  facts: ModelFacts;
  file: Blob;
}
