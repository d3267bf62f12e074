// A task or its result on the way between two workers. Each has one buffer, which is handed back
// and forth and used again: making a new one for every letter costs more than filling it.
import { transfer } from "comlink";
import type { PyodideAPI } from "pyodide";
import type { PyBuffer, PyProxy } from "pyodide/ffi";
import type { Letter } from "../bridge/protocol";
import { withBytes } from "./files";

/** A list of Python buffers: `Parcel` in py/inkling/page/helpers.py. */
export type Parcel = PyProxy & Iterable<PyBuffer>;

/** Copies the pieces out of Python. The letter's buffer is moved, not copied, when it is sent. */
export function seal(parcel: Parcel, spare?: ArrayBuffer): Letter {
  const pieces = parcel.toJs({ depth: 1 }) as PyBuffer[];
  const sizes = pieces.map((piece) => withBytes(piece, (bytes) => bytes.length));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const buffer = spare && spare.byteLength >= total ? spare : new ArrayBuffer(total);
  let start = 0;
  for (const [index, piece] of pieces.entries()) {
    withBytes(piece, (bytes) => new Uint8Array(buffer).set(bytes, start));
    piece.destroy();
    start += sizes[index];
  }
  return transfer({ sizes, buffer }, [buffer]);
}

/** Copies the pieces into Python. */
export function open(pyodide: PyodideAPI, { sizes, buffer }: Letter): Parcel {
  let end = 0;
  const pieces = sizes.map((size) => new Uint8Array(buffer, (end += size) - size, size));
  return pyodide.toPy(pieces) as Parcel;
}
