// The browser's side of py/inkling/page/files.py. No file is ever whole in Python's heap.
import type { PyBuffer } from "pyodide/ffi";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A file or blob that Python reads in pieces. */
export class Upload {
  readonly name: string;
  readonly size: number;
  readonly #blob: Blob;

  constructor(blob: Blob) {
    this.name = blob instanceof File ? blob.name : "The stored file";
    this.size = blob.size;
    this.#blob = blob;
  }

  read_into(target: PyBuffer, start: number): number {
    return withBytes(target, (room) => {
      const slice = this.#blob.slice(start, start + room.length);
      const piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice));
      room.set(piece);
      return piece.length;
    });
  }
}

export function append(file: Blob | undefined, piece: PyBuffer): Blob {
  return withBytes(piece, (bytes) => new Blob(file ? [file, bytes] : [bytes]));
}

/** A request's arguments, with every blob in them replaced by an `Upload`. */
export function withUploads(value: unknown): unknown {
  if (value instanceof Blob) return new Upload(value);
  if (Array.isArray(value)) return value.map(withUploads);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withUploads(item)]));
}

function withBytes<Result>(
  buffer: PyBuffer,
  use: (bytes: Uint8Array<ArrayBuffer>) => Result,
): Result {
  const view = buffer.getBuffer("u8");
  try {
    return use(view.data as Uint8Array<ArrayBuffer>);
  } finally {
    view.release();
  }
}
