// The page's end of the bridge: it starts the first worker and sends each request where it belongs.
import { proxy } from "comlink";
import { Connection, Interrupted, type JobOptions, type Reply } from "./connection";
import { launch } from "./launch";
import type { Requests } from "./protocol";
import { LAUNCHER, thisDevice } from "./workers";

export { Interrupted, Refusal, type JobOptions } from "./connection";

const ASKS_THE_MODEL = /^(drawing|inside|stepping|scoring)\.|^models\.onnx$/;

let first: Connection | undefined;
let answerer: (() => Promise<Connection>) | undefined;

/** Start Python in a new worker. `onCrash` is called at most once, and only after a good start. */
export async function startPython(
  onProgress: (share: number) => void,
  onCrash: (cause: string) => void,
): Promise<void> {
  first?.end();
  const onJobProgress = (id: number, share: number) => first?.progressed(id, share);
  const worker = launch(
    LAUNCHER,
    (remote, lifeline) =>
      remote.start(lifeline, thisDevice(), LAUNCHER, proxy(onProgress), proxy(onJobProgress)),
    () => connection.crash("stopped unexpectedly"),
  );
  const connection = new Connection(worker, onCrash);
  await worker.started;
  first = connection;
}

/** While the model lives in a script's worker, the requests that ask it go there. */
export function answerFrom(reach: typeof answerer): void {
  answerer = reach;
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
  if (answerer && ASKS_THE_MODEL.test(name)) {
    return answerer().then((script) => script.job(options, name, ...args));
  }
  return first?.job(options, name, ...args) ?? Promise.reject(new Interrupted());
}
