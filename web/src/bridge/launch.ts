// Starting a worker, from the page or from another worker.
import { wrap, type Remote } from "comlink";
import { whenReleased } from "../locks";
import { newId } from "../storage/records";
import type { WorkerApi } from "./protocol";

export interface Launched {
  remote: Remote<WorkerApi>;
  /** Settles once `begin` has. A worker that fails to start is ended. */
  started: Promise<void>;
  end: () => void;
}

/** `onDeath` may be called after a good start, also more than once, and after `end`. */
export function launch(
  launcher: string,
  begin: (remote: Remote<WorkerApi>, lifeline: string) => Promise<void>,
  onDeath: () => void,
): Launched {
  const worker = new Worker(launcher, { type: "module" });
  const [remote, lifeline] = [wrap<WorkerApi>(worker), `inkling-worker-${newId()}`];
  const end = () => worker.terminate();
  worker.addEventListener("error", (event) => {
    event.preventDefault(); // or a helper's error would count as the first worker's too
    console.error(event.message);
  });
  const started = new Promise<void>((resolve, reject) => {
    worker.onerror = () => {
      reject(new Error("Python could not be loaded: its script did not arrive or run."));
    };
    worker.onmessage = () => {
      worker.onmessage = null;
      begin(remote, lifeline).then(resolve, reject);
    };
  });
  started.then(() => {
    worker.onerror = onDeath;
    // A worker that is killed fires no event, but its lock comes free.
    whenReleased(lifeline, onDeath);
  }, end);
  return { remote, started, end };
}
