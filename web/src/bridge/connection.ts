// Requests to one worker's Python, and their end if it crashes.
import type { Launched } from "./launch";
import type { Requests } from "./protocol";

/** The request was cancelled, or went down with its worker. Nothing is left to report. */
export class Interrupted extends Error {}

/** Python refused or failed, in words for the user. `kind` names its exception. */
export class Refusal extends Error {
  readonly kind: string;
  constructor(message: string, kind: string) {
    super(message);
    this.kind = kind;
  }
}

export interface JobOptions {
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export type Reply<Name extends keyof Requests> = Promise<ReturnType<Requests[Name]>>;

export class Connection {
  readonly #worker: Launched;
  readonly #onCrash: (cause: string) => void;
  readonly #pending = new Map<number, JobOptions & { reject: (error: Error) => void }>();
  #lastId = 0;
  #ended = false;

  /** `onCrash` is called at most once, and never after `end`. */
  constructor(worker: Launched, onCrash: (cause: string) => void) {
    this.#worker = worker;
    this.#onCrash = onCrash;
  }

  end(): void {
    this.#ended = true;
    this.#worker.end();
    for (const request of this.#pending.values()) request.reject(new Interrupted());
    this.#pending.clear();
  }

  crash(cause: string): void {
    if (this.#ended) return;
    this.end();
    this.#onCrash(cause);
  }

  progressed(id: number, share: number): void {
    this.#pending.get(id)?.onProgress?.(share);
  }

  ask<Name extends keyof Requests>(name: Name, ...args: Parameters<Requests[Name]>): Reply<Name> {
    return this.job({}, name, ...args);
  }

  job<Name extends keyof Requests>(
    options: JobOptions,
    name: Name,
    ...args: Parameters<Requests[Name]>
  ): Reply<Name> {
    if (this.#ended || options.signal?.aborted) return Promise.reject(new Interrupted());
    const { remote } = this.#worker;
    const id = ++this.#lastId;
    const cancel = () => void remote.cancel(id);
    options.signal?.addEventListener("abort", cancel);

    return new Promise((resolve, reject) => {
      this.#pending.set(id, { ...options, reject });
      remote.request(id, name, args).then(
        (outcome) => {
          if (outcome.state === "refused" && outcome.kind === "MemoryError") {
            this.crash("ran out of memory");
            return;
          }
          this.#pending.delete(id);
          options.signal?.removeEventListener("abort", cancel);
          if (outcome.state === "cancelled" || options.signal?.aborted) reject(new Interrupted());
          else if (outcome.state === "refused") reject(new Refusal(outcome.message, outcome.kind));
          else resolve(outcome.result as ReturnType<Requests[Name]>);
        },
        (error: unknown) => {
          console.error(error);
          this.crash("crashed");
        },
      );
    });
  }
}
