// The browser's side of py/inkling/page/decoding.py.
import type { PyBuffer } from "pyodide/ffi";
import { decodePixels } from "../state/picture";
import { withBytes } from "./files";

type Rgba = Awaited<ReturnType<typeof decodePixels>>;

/** Pictures that are decoded side by side while Python waits. */
export class Decoding {
  pending = 0;
  #results: (Rgba | Error | undefined)[] = [];
  readonly #mostPixels: number;
  readonly #sleeper: { wake(): void };

  constructor(mostPixels: number, sleeper: { wake(): void }) {
    this.#mostPixels = mostPixels;
    this.#sleeper = sleeper;
  }

  add(name: string, content: PyBuffer): void {
    const [results, file] = [this.#results, withBytes(content, (bytes) => new Blob([bytes]))];
    const place = results.push(undefined) - 1;
    this.pending++;
    void decodePixels(file, name, this.#mostPixels)
      .catch((error: Error) => error)
      .then((result) => {
        results[place] = result;
        if (--this.pending === 0) this.#sleeper.wake();
      });
  }

  problem(place: number): string | undefined {
    const result = this.#results[place];
    return result instanceof Error ? result.message : undefined;
  }

  width(place: number): number {
    return this.#picture(place).width;
  }

  height(place: number): number {
    return this.#picture(place).height;
  }

  read_into(place: number, target: PyBuffer): void {
    withBytes(target, (room) => room.set(this.#picture(place).rgba));
  }

  close(): void {
    this.#results = [];
  }

  #picture(place: number): Rgba {
    return this.#results[place] as Rgba;
  }
}
