// The browser's side of py/inkling/page/files.py. No file is ever whole in Python's heap.
import type { PyBuffer } from "pyodide/ffi";
import { Decoding } from "./pictures";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const CHUNK_BYTES = 1 << 22;
const CHUNKS_AHEAD = 3;

/** A file or blob that Python reads in pieces. */
export class Upload {
  readonly name: string;
  readonly size: number;
  readonly #blob: Blob;
  /** The chunk being read and the next few, by index. One that is on its way is undefined. */
  readonly #chunks = new Map<number, ArrayBuffer | undefined>();
  #current = 0;

  constructor(blob: Blob) {
    this.name = blob instanceof File ? blob.name : "The stored file";
    this.size = blob.size;
    this.#blob = blob;
  }

  read_into(target: PyBuffer, start: number): number {
    if (start >= this.size) return 0;
    const index = (this.#current = Math.floor(start / CHUNK_BYTES));
    const chunk =
      this.#chunks.get(index) ?? new FileReaderSync().readAsArrayBuffer(this.#slice(index));
    this.#chunks.set(index, chunk);
    for (const other of this.#chunks.keys()) {
      if (other < index || other > index + CHUNKS_AHEAD) this.#chunks.delete(other);
    }
    return withBytes(target, (room) => {
      const piece = new Uint8Array(chunk, start % CHUNK_BYTES).subarray(0, room.length);
      room.set(piece);
      return piece.length;
    });
  }

  /** Have the browser fetch the next chunks while Python works, so that it seldom has to wait. */
  readAhead(): void {
    for (let index = this.#current; index <= this.#current + CHUNKS_AHEAD; index++) {
      if (this.#chunks.has(index) || index * CHUNK_BYTES >= this.size) continue;
      this.#chunks.set(index, undefined);
      this.#slice(index)
        .arrayBuffer()
        .then(
          (chunk) => this.#chunks.has(index) && this.#chunks.set(index, chunk),
          () => undefined, // `read_into` meets the same failure, and reports it
        );
    }
  }

  #slice(index: number): Blob {
    return this.#blob.slice(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
  }
}

/** `Browser` in py/inkling/page/files.py. */
export const browser = {
  blob: (content: PyBuffer) => withBytes(content, (bytes) => new Blob([bytes])),
  buffer: (content: PyBuffer) => withBytes(content, (bytes) => bytes.slice().buffer),
  decoding: (mostPixels: number, sleeper: { wake(): void }) => new Decoding(mostPixels, sleeper),
};

/** A request's arguments, with each blob in them replaced by an `Upload` that joins `uploads`. */
export function withUploads(value: unknown, uploads: Upload[]): unknown {
  if (value instanceof Blob) {
    uploads.push(new Upload(value));
    return uploads.at(-1);
  }
  if (Array.isArray(value)) return value.map((item) => withUploads(item, uploads));
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withUploads(item, uploads)]),
  );
}

/** The buffers in a reply. They are moved to the page, where a copy would be a long task. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (value instanceof ArrayBuffer) return [value];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Object.values(value).flatMap(buffersIn);
}

export function withBytes<Result>(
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
