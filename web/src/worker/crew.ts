// The first worker's line to its helpers: `Crew` in py/inkling/page/helpers.py. The page starts
// and ends them, and tasks go straight from worker to worker.
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import type { Device, Hiring } from "../bridge/protocol";

/** Python looks at its deadlines this often while it waits. */
const LOOK_EVERY_MS = 250;
/** After so many helpers have failed or died, this worker carries on with those it has. */
const MOST_LOSSES = 6;

type Parcel = Uint8Array<ArrayBuffer>[];

interface Letter {
  ticket: number;
  parcel: Parcel;
}

function post(port: MessagePort, ticket: number, parcel: PyProxy): void {
  const pieces = parcel.toJs() as Parcel;
  const buffers = pieces.map((piece) => piece.buffer);
  port.postMessage({ ticket, parcel: pieces } satisfies Letter, buffers);
}

/** Make this worker a helper. */
export function serve(pyodide: PyodideAPI, port: MessagePort): void {
  const python = pyodide.pyimport("inkling.page.helpers") as {
    warm_up(): void;
    work(parcel: PyProxy): PyProxy;
  };
  python.warm_up();
  port.onmessage = ({ data }: MessageEvent<Letter>) => {
    const task = pyodide.toPy(data.parcel) as PyProxy;
    const result = python.work(task);
    post(port, data.ticket, result);
    task.destroy();
    result.destroy();
  };
}

export class Crew {
  readonly processors: number;
  readonly gigabytes: number;
  readonly #pyodide: PyodideAPI;
  readonly #hiring: Hiring;
  /** By name. One that is still starting has no port yet. */
  readonly #helpers = new Map<number, MessagePort | undefined>();
  readonly #tasks = new Map<number, { helper: number; result?: Parcel }>();
  readonly #sleepers = new Set<() => void>();
  #lastNumber = 0;
  #losses = 0;

  constructor(pyodide: PyodideAPI, device: Device, hiring: Hiring) {
    this.processors = device.processors;
    this.gigabytes = device.gigabytes;
    this.#pyodide = pyodide;
    this.#hiring = hiring;
  }

  ready(wanted: number): number[] {
    while (this.#helpers.size < wanted && this.#losses < MOST_LOSSES) void this.#hire();
    return [...this.#helpers].filter(([, port]) => port).map(([name]) => name);
  }

  send(helper: number, parcel: PyProxy): number {
    const [ticket, port] = [++this.#lastNumber, this.#helpers.get(helper)];
    this.#tasks.set(ticket, { helper, result: port ? undefined : [] });
    if (port) post(port, ticket, parcel);
    return ticket;
  }

  collect(ticket: number): unknown {
    const result = this.#tasks.get(ticket)?.result;
    return result && this.#pyodide.toPy(result);
  }

  forget(ticket: number): void {
    this.#tasks.delete(ticket);
  }

  /** Its tasks fail, and the next call of `ready` starts another. */
  replace(helper: number): void {
    if (!this.#helpers.delete(helper)) return;
    this.#losses++;
    void this.#hiring.dismiss(helper);
    for (const task of this.#tasks.values()) if (task.helper === helper) task.result ??= [];
    this.wake();
  }

  /** Resolves when a task has ended, or after a while. */
  news(): Promise<void> {
    return new Promise((resolve) => {
      const awake = () => {
        clearTimeout(timer);
        this.#sleepers.delete(awake);
        resolve();
      };
      const timer = setTimeout(awake, LOOK_EVERY_MS);
      this.#sleepers.add(awake);
    });
  }

  wake(): void {
    for (const awake of this.#sleepers) awake();
  }

  async #hire(): Promise<void> {
    const name = ++this.#lastNumber;
    this.#helpers.set(name, undefined);
    try {
      const port = await this.#hiring.hire(name);
      port.onmessage = ({ data }: MessageEvent<Letter>) => {
        const task = this.#tasks.get(data.ticket);
        if (task) task.result = data.parcel;
        this.wake();
      };
      this.#helpers.set(name, port);
    } catch (error) {
      console.warn("A helper could not start, so training uses fewer cores.", error);
      this.replace(name);
    }
  }
}
