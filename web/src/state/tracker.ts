import type { Signal } from "@preact/signals";
import type { Progress } from "../bridge/protocol";
import { ask } from "../bridge/python";
import type { RunRecord } from "../storage/records";
import { keep } from "../storage/store";
import { liveMoment } from "./models";
import { report } from "./notices";

const EVERY_MS = { checkpoint: 3000, pictures: 1500 };

/** Keeps a run's record up to date. The clock decides when to look and to save, nothing more. */
export class RunTracker {
  record: RunRecord;
  readonly #shown: Signal<RunRecord | undefined>;
  readonly #started: number;
  readonly #last = { checkpoint: performance.now(), pictures: performance.now() };
  #open = true;

  constructor(record: RunRecord, shown: Signal<RunRecord | undefined>) {
    this.record = record;
    this.#shown = shown;
    this.#started = performance.now() - record.seconds * 1000;
  }

  /** Wall time, with that of the stretches before a resume. */
  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  /** Called by the worker's messages, which a hidden tab gets on time, unlike its timers. */
  tick(): void {
    if (!this.#open) return;
    if (this.#due("checkpoint")) this.checkpoint().catch(report);
    else ask("runs.progress").then((progress) => this.update(progress), report);
    if (this.#due("pictures")) liveMoment.value++;
  }

  update(progress: Progress): void {
    if (!this.#open) return;
    this.#shown.value = this.record = { ...this.record, progress, seconds: this.seconds };
  }

  async checkpoint(): Promise<void> {
    const { progress, file } = await ask("runs.checkpoint");
    const { resume } = this.record;
    if (!this.#open || !resume) return;
    this.record = { ...this.record, resume: { ...resume, checkpoint: file } };
    this.update(progress);
    await keep({ runs: this.record });
  }

  /** Replies that are still on their way no longer count. */
  close(): void {
    this.#open = false;
  }

  #due(what: keyof typeof EVERY_MS): boolean {
    const due = performance.now() - this.#last[what] >= EVERY_MS[what];
    if (due) this.#last[what] = performance.now();
    return due;
  }
}
