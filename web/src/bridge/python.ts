// The page's end of the bridge: it starts the worker, sends requests and notices a crash.
import { proxy, wrap, type Remote } from "comlink";
import { whenReleased } from "../locks";
import { newId } from "../storage/records";
import workerUrl from "../worker/main.ts?worker&url";
import type { Requests, WorkerApi } from "./protocol";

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

interface Connection {
  remote: Remote<WorkerApi>;
  crash: (cause: string) => void;
}

type Reply<Name extends keyof Requests> = Promise<ReturnType<Requests[Name]>>;

/**
 * A worker that comes from a server has only the policy in that server's headers. One that starts
 * from a blob inherits the page's Content-Security-Policy. The import is dynamic because Firefox
 * takes a static one past the offline cache.
 */
const LAUNCHER = URL.createObjectURL(
  new Blob(
    [`import(${JSON.stringify(workerUrl)}).then(() => postMessage("loaded"), reportError);`],
    { type: "text/javascript" },
  ),
);

const pending = new Map<number, JobOptions & { reject: (error: Error) => void }>();
let connection: Connection | undefined;
let lastId = 0;

/** Start Python in a new worker. `onCrash` is called at most once, and only after a good start. */
export function startPython(
  onProgress: (share: number) => void,
  onCrash: (cause: string) => void,
): Promise<void> {
  connection?.crash("");
  const worker = new Worker(LAUNCHER, { type: "module" });
  const remote = wrap<WorkerApi>(worker);
  const lifeline = `inkling-worker-${newId()}`;

  return new Promise((resolve, reject) => {
    const failToStart = (error: Error) => {
      worker.terminate();
      reject(error);
    };
    const crash = (cause: string) => {
      if (connection?.remote !== remote) return;
      connection = undefined;
      worker.terminate();
      for (const request of pending.values()) request.reject(new Interrupted());
      pending.clear();
      if (cause) onCrash(cause);
    };
    worker.onerror = () => {
      failToStart(new Error("Python could not be loaded: its script did not arrive or run."));
    };
    const onJobProgress = (id: number, share: number) => pending.get(id)?.onProgress?.(share);
    const loaded = new Promise((listening) => (worker.onmessage = listening));
    const started = loaded.then(() =>
      remote.start(lifeline, proxy(onProgress), proxy(onJobProgress)),
    );
    started.then(() => {
      connection = { remote, crash };
      const died = () => {
        crash("stopped unexpectedly");
      };
      worker.onerror = died;
      // A worker that is killed fires no event, but its lock comes free.
      whenReleased(lifeline, died);
      resolve();
    }, failToStart);
  });
}

export function ask<Name extends keyof Requests>(
  name: Name,
  ...args: Parameters<Requests[Name]>
): Reply<Name> {
  return job({}, name, ...args);
}

/** Like `ask`, for a request that reports progress or may be cancelled. */
export function job<Name extends keyof Requests>(
  options: JobOptions,
  name: Name,
  ...args: Parameters<Requests[Name]>
): Reply<Name> {
  if (!connection || options.signal?.aborted) return Promise.reject(new Interrupted());
  const { remote, crash } = connection;
  const id = ++lastId;
  const cancel = () => void remote.cancel(id);
  options.signal?.addEventListener("abort", cancel);

  return new Promise((resolve, reject) => {
    pending.set(id, { ...options, reject });
    remote.request(id, name, args).then(
      (outcome) => {
        if (outcome.state === "refused" && outcome.kind === "MemoryError") {
          crash("ran out of memory");
          return;
        }
        pending.delete(id);
        options.signal?.removeEventListener("abort", cancel);
        if (outcome.state === "cancelled" || options.signal?.aborted) reject(new Interrupted());
        else if (outcome.state === "refused") reject(new Refusal(outcome.message, outcome.kind));
        else resolve(outcome.result as ReturnType<Requests[Name]>);
      },
      (error: unknown) => {
        console.error(error);
        crash("crashed");
      },
    );
  });
}
