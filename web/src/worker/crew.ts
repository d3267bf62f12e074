// The first worker's line to its helpers: `Crew` in py/inkling/page/helpers.py. The page starts
// and ends them, and tasks go straight from worker to worker.
import type { PyodideAPI } from "pyodide";
import type { Device, Hiring } from "../bridge/protocol";
import { open, post, type Letter, type Parcel } from "./letters";

/** Python looks at its deadlines this often while it waits. */
const LOOK_EVERY_MS = 250;
/** After so many helpers have failed or died, this worker carries on with those it has. */
const MOST_LOSSES = 6;
const MOST_SPARE_BUFFERS = 8;

/** Make this worker a helper. */
export function serve(pyodide: PyodideAPI, port: MessagePort): void {
  const python = pyodide.pyimport("inkling.page.helpers") as {
    warm_up(): void;
    work(parcel: Parcel): Parcel;
  };
  python.warm_up();
  port.onmessage = ({ data }: MessageEvent<Letter>) => {
    const task = open(pyodide, data);
    const result = python.work(task);
    post(port, data.ticket, result, data.buffer);
    task.destroy();
    result.destroy();
  };
}

function failure(ticket: number): Letter {
  return { ticket, sizes: [], buffer: new ArrayBuffer(0) };
}

export class Crew {
  readonly processors: number;
  readonly gigabytes: number;
  readonly #pyodide: PyodideAPI;
  readonly #hiring?: Hiring;
  /** By name. One that is still starting has no port yet. */
  readonly #helpers = new Map<number, MessagePort | undefined>();
  readonly #tasks = new Map<number, { helper: number; result?: Letter }>();
  readonly #spareBuffers: ArrayBuffer[] = [];
  readonly #sleepers = new Set<() => void>();
  #lastNumber = 0;
  #losses = 0;

  /** Without `hiring`, this worker does all its tasks itself. */
  constructor(pyodide: PyodideAPI, device: Device, hiring?: Hiring) {
    this.processors = device.processors;
    this.gigabytes = device.gigabytes;
    this.#pyodide = pyodide;
    this.#hiring = hiring;
  }

  ready(wanted: number): number[] {
    while (this.#hiring && this.#helpers.size < wanted && this.#losses < MOST_LOSSES) {
      void this.#hire(this.#hiring);
    }
    return [...this.#helpers].filter(([, port]) => port).map(([name]) => name);
  }

  send(helper: number, parcel: Parcel): number {
    const [ticket, port] = [++this.#lastNumber, this.#helpers.get(helper)];
    this.#tasks.set(ticket, { helper, result: port ? undefined : failure(ticket) });
    if (port) post(port, ticket, parcel, this.#spareBuffers.pop());
    return ticket;
  }

  collect(ticket: number): Parcel | undefined {
    const result = this.#tasks.get(ticket)?.result;
    return result && open(this.#pyodide, result);
  }

  forget(ticket: number): void {
    const buffer = this.#tasks.get(ticket)?.result?.buffer;
    if (buffer && this.#spareBuffers.length < MOST_SPARE_BUFFERS) this.#spareBuffers.push(buffer);
    this.#tasks.delete(ticket);
  }

  /** Its tasks fail, and the next call of `ready` starts another. */
  replace(helper: number): void {
    if (!this.#helpers.delete(helper)) return;
    this.#losses++;
    void this.#hiring?.dismiss(helper);
    for (const [ticket, task] of this.#tasks) {
      if (task.helper === helper) task.result ??= failure(ticket);
    }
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

  async #hire(hiring: Hiring): Promise<void> {
    const name = ++this.#lastNumber;
    this.#helpers.set(name, undefined);
    try {
      const port = await hiring.hire(name);
      port.onmessage = ({ data }: MessageEvent<Letter>) => {
        const task = this.#tasks.get(data.ticket);
        if (task) task.result = data;
        this.wake();
      };
      this.#helpers.set(name, port);
    } catch (error) {
      console.warn("A helper could not start, so training uses fewer cores.", error);
      this.replace(name);
    }
  }
}
