// The page's end of the bridge: it starts the worker, sends requests and notices a crash.
import { proxy, type Remote } from "comlink";
import type { Requests, WorkerApi } from "./protocol";
import { helpersFor, launch, thisDevice } from "./workers";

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

const pending = new Map<number, JobOptions & { reject: (error: Error) => void }>();
let connection: Connection | undefined;
let lastId = 0;

/** Start Python in a new worker. `onCrash` is called at most once, and only after a good start. */
export async function startPython(
  onProgress: (share: number) => void,
  onCrash: (cause: string) => void,
): Promise<void> {
  connection?.crash("");
  const onJobProgress = (id: number, share: number) => pending.get(id)?.onProgress?.(share);
  const { hiring, dismissAll } = helpersFor((name) => void remote.lose(name));
  const { remote, started, end } = launch(
    (worker, lifeline) =>
      worker.start(lifeline, thisDevice(), hiring, proxy(onProgress), proxy(onJobProgress)),
    () => crash("stopped unexpectedly"),
  );
  const crash = (cause: string) => {
    if (connection?.remote !== remote) return;
    connection = undefined;
    end();
    dismissAll();
    for (const request of pending.values()) request.reject(new Interrupted());
    pending.clear();
    if (cause) onCrash(cause);
  };
  await started;
  connection = { remote, crash };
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
