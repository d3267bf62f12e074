// How the page and its workers talk.
import type { Requests } from ".";

export type Outcome =
  | { state: "done"; result: unknown }
  | { state: "refused"; kind: string; message: string }
  | { state: "cancelled" };

export interface Device {
  processors: number;
  gigabytes: number;
}

/** A task for a helper, or its result. */
export interface Letter {
  /** Of the parcel's pieces, which lie one after another. A task that failed has none. */
  sizes: number[];
  buffer: ArrayBuffer;
}

export interface WorkerApi {
  /** The worker holds the lock `lifeline` for as long as it lives. */
  start(
    lifeline: string,
    device: Device,
    launcher: string,
    onProgress: (share: number) => void,
    onJobProgress: (id: number, share: number) => void,
  ): Promise<void>;
  request(id: number, name: keyof Requests, args: unknown[]): Promise<Outcome>;
  cancel(id: number): void;
  /** In place of `start`: become a helper, which is then given `work`. */
  help(lifeline: string): Promise<void>;
  work(task: Letter): Letter;
  /** In place of `start`: get ready for a script, whose `ScriptNews` goes to this port. */
  host(lifeline: string, port: MessagePort): Promise<void>;
}
