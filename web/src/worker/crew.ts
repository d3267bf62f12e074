// The first worker's helpers: `Crew` in py/inkling/page/helpers.py. They are its own workers, since
// browsers copy what goes through a MessageChannel, Firefox and Safari by way of another process.
import type { PyodideAPI } from "pyodide";
import { launch, type Launched } from "../bridge/launch";
import type { Device, Letter } from "../bridge/protocol";
import { open, seal, type Parcel } from "./letters";

/** Python looks at its deadlines this often while it waits. */
const LOOK_EVERY_MS = 250;
/** After so many helpers have failed or died, this worker carries on with those it has. */
const MOST_LOSSES = 6;
const MOST_SPARE_BUFFERS = 8;

const FAILURE: Letter = { sizes: [], buffer: new ArrayBuffer(0) };

/** Make this worker a helper. Gives what it does with each task. */
export function becomeHelper(pyodide: PyodideAPI): (task: Letter) => Letter {
  const python = pyodide.pyimport("inkling.page.helpers") as {
    warm_up(): void;
    work(parcel: Parcel): Parcel;
  };
  python.warm_up();
  return (letter) => {
    const task = open(pyodide, letter);
    const result = python.work(task);
    const answer = seal(result, letter.buffer);
    task.destroy();
    result.destroy();
    return answer;
  };
}

export class Crew {
  readonly processors: number;
  readonly gigabytes: number;
  readonly #pyodide: PyodideAPI;
  readonly #launcher?: string;
  readonly #helpers = new Map<number, Launched & { ready?: true }>();
  readonly #tasks = new Map<number, { helper: number; result?: Letter }>();
  readonly #spareBuffers: ArrayBuffer[] = [];
  readonly #sleepers = new Set<() => void>();
  #lastNumber = 0;
  #losses = 0;

  /** Without a `launcher`, this worker does all its tasks itself. */
  constructor(pyodide: PyodideAPI, device: Device, launcher?: string) {
    this.processors = device.processors;
    this.gigabytes = device.gigabytes;
    this.#pyodide = pyodide;
    this.#launcher = launcher;
  }

  ready(wanted: number): number[] {
    while (this.#launcher && this.#helpers.size < wanted && this.#losses < MOST_LOSSES) {
      void this.#hire(this.#launcher);
    }
    return [...this.#helpers].filter(([, { ready }]) => ready).map(([name]) => name);
  }

  send(helper: number, parcel: Parcel): number {
    const [ticket, remote] = [++this.#lastNumber, this.#helpers.get(helper)?.remote];
    const task = { helper, result: remote ? undefined : FAILURE };
    this.#tasks.set(ticket, task);
    remote?.work(seal(parcel, this.#spareBuffers.pop())).then(
      (result) => {
        task.result = result;
        this.wake();
      },
      () => this.replace(helper),
    );
    return ticket;
  }

  collect(ticket: number): Parcel | undefined {
    const result = this.#tasks.get(ticket)?.result;
    return result && open(this.#pyodide, result);
  }

  forget(ticket: number): void {
    const buffer = this.#tasks.get(ticket)?.result?.buffer;
    if (buffer?.byteLength && this.#spareBuffers.length < MOST_SPARE_BUFFERS)
      this.#spareBuffers.push(buffer);
    this.#tasks.delete(ticket);
  }

  /** Its tasks fail, and the next call of `ready` starts another. */
  replace(helper: number): void {
    this.#helpers.get(helper)?.end();
    if (!this.#helpers.delete(helper)) return;
    this.#losses++;
    for (const task of this.#tasks.values()) {
      if (task.helper === helper) task.result ??= FAILURE;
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

  async #hire(launcher: string): Promise<void> {
    const name = ++this.#lastNumber;
    try {
      const helper = launch(
        launcher,
        (remote, lifeline) => remote.help(lifeline),
        () => this.replace(name),
      );
      this.#helpers.set(name, helper);
      await helper.started;
      this.#helpers.set(name, { ...helper, ready: true });
    } catch (error) {
      console.warn("A helper could not start, so training uses fewer cores.", error);
      this.#helpers.delete(name);
      this.#losses++;
    }
  }
}
