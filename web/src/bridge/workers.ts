// Starting workers: the first, which holds the session, and the helpers that it asks for.
import { proxy, transfer, wrap, type Remote } from "comlink";
import { whenReleased } from "../locks";
import { newId } from "../storage/records";
import workerUrl from "../worker/main.ts?worker&url";
import type { Device, Hiring, WorkerApi } from "./protocol";

/** Only Chromium tells its memory. */
const ASSUMED_GIGABYTES = { handheld: 2, desktop: 8 };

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

export interface Launched {
  remote: Remote<WorkerApi>;
  /** Settles once `begin` has. A worker that fails to start is ended. */
  started: Promise<void>;
  end: () => void;
}

/** `onDeath` may be called after a good start, also more than once, and after `end`. */
export function launch(
  begin: (remote: Remote<WorkerApi>, lifeline: string) => Promise<void>,
  onDeath: () => void,
): Launched {
  const worker = new Worker(LAUNCHER, { type: "module" });
  const [remote, lifeline] = [wrap<WorkerApi>(worker), `inkling-worker-${newId()}`];
  const end = () => worker.terminate();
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

export function thisDevice(): Device {
  const handheld = matchMedia("(pointer: coarse)").matches;
  const assumed = ASSUMED_GIGABYTES[handheld ? "handheld" : "desktop"];
  const { deviceMemory = assumed } = navigator as { deviceMemory?: number };
  return { processors: navigator.hardwareConcurrency || 1, gigabytes: deviceMemory };
}

/** The helpers of one first worker. */
export function helpersFor(onDeath: (name: number) => void) {
  const helpers = new Map<number, Launched>();
  const hiring: Hiring = {
    async hire(name) {
      const { port1, port2 } = new MessageChannel();
      const helper = launch(
        (remote, lifeline) => remote.help(lifeline, transfer(port2, [port2])),
        () => helpers.has(name) && onDeath(name),
      );
      helpers.set(name, helper);
      await helper.started;
      return transfer(port1, [port1]);
    },
    dismiss(name) {
      helpers.get(name)?.end();
      helpers.delete(name);
    },
  };
  const dismissAll = () => [...helpers.keys()].forEach((name) => void hiring.dismiss(name));
  return { hiring: proxy(hiring), dismissAll };
}
