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

/** How the first worker has the page start and end its helpers. */
export interface Hiring {
  /** Gives the line to the helper, once that is ready. */
  hire(name: number): Promise<MessagePort>;
  dismiss(name: number): void | Promise<void>;
}

export interface WorkerApi {
  /** The worker holds the lock `lifeline` for as long as it lives. */
  start(
    lifeline: string,
    device: Device,
    hiring: Hiring,
    onProgress: (share: number) => void,
    onJobProgress: (id: number, share: number) => void,
  ): Promise<void>;
  request(id: number, name: keyof Requests, args: unknown[]): Promise<Outcome>;
  cancel(id: number): void;
  /** That helper has died. */
  lose(name: number): void;
  /** In place of `start`: do the tasks that come through this port. */
  help(lifeline: string, port: MessagePort): Promise<void>;
  /** In place of `start`: get ready for a script, whose `ScriptNews` goes to this port. */
  host(lifeline: string, port: MessagePort): Promise<void>;
}
