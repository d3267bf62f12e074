// Takes one run through its state machine: it asks Python, stores, and reports each outcome as an
// event. It knows nothing of the page's other runs.
import { effect, signal, type Signal } from "@preact/signals";
import type { Pieces, Progress, Trained } from "../../bridge/protocol";
import { ask, Interrupted, job, Refusal } from "../../bridge/python";
import { edit, put, remove, type Change } from "../../storage/changes";
import type { RunRecord } from "../../storage/records";
import { find, readFile, storedOrTrashed, write } from "../../storage/store";
import { change } from "../change";
import { drawingsJoin, settingsIn } from "../link";
import { adopt, lineageOf, liveMoment, modelChanges, putModel, type NewModel } from "../models";
import { report } from "../notices";
import { dataFor } from "./data";
import { isUnderWay, next, type Run, type RunEvent } from "./machine";
import { claimNumber, titleOf } from "./names";

const EVERY_MS = { checkpoint: 3000, pictures: 1500 };
const PROGRESS = ["number", "state", "seconds", "progress"] as const;
const WITH_CHECKPOINT = [...PROGRESS, "resume"] as const;

export interface Role {
  /** Its model is to answer the pad. */
  takesOver: boolean;
  onFailure: (error: unknown) => void;
}

export const IN_FRONT: Role = { takesOver: true, onFailure: (error) => report(error, "run") };

/** How a run that a script trains came to its end. */
export type Ending = Trained | "stopped" | "failed";

export class Runner {
  readonly run: Signal<Run>;
  readonly id: string;
  readonly #role: Role;
  readonly #stopper = new AbortController();
  /** The clock decides when to look and to save, nothing more. */
  readonly #last = { checkpoint: performance.now(), pictures: performance.now() };
  readonly #started: number;

  constructor(run: Run, role: Role) {
    this.#role = role;
    this.run = signal(run);
    this.id = run.record.id;
    this.#started = performance.now() - 1000 * run.record.seconds;
  }

  stop(): void {
    this.#send({ type: "stop" });
    this.#stopper.abort();
  }

  /** Train until the end or Stop. `onBegun` is called once Python has accepted the run. */
  train(onBegun: () => void): Promise<void> {
    const { state, tab, shelved } = this.#record;
    const known = storedOrTrashed.runs.peek().some((run) => run.id === this.id);
    void write(known ? edit("runs", this.id, { state, tab, shelved }) : put("runs", this.#record));

    return this.#guarded(async () => {
      const numbered = this.#record.progress !== undefined;
      const progress = await this.#begin();
      const training = Promise.allSettled([
        job(
          { signal: this.#stopper.signal, onProgress: () => this.#tick() },
          "runs.train",
          this.id,
        ),
      ]);
      this.#progressed(progress);
      onBegun();
      if (!numbered) await this.#claimNumber();

      const [outcome] = await training;
      if (outcome.status === "fulfilled") {
        this.#progressed(outcome.value);
        this.#send({ type: "trained" });
      } else if (this.run.peek().phase === "halting" && outcome.reason instanceof Interrupted) {
        await this.#checkpoint();
        this.#send({ type: "halted" });
      } else {
        // The curve up to the failure shows what went wrong.
        if (outcome.reason instanceof Refusal)
          this.#progressed(await ask("runs.progress", this.id));
        throw outcome.reason;
      }
      await this.#saveModel();
    });
  }

  /** For a run that a script trains, and reports to `hear`. Only ending the script stops it. */
  follow(ending: Promise<Ending>, endScript: () => void): Promise<void> {
    void write(put("runs", this.#record));
    this.#stopper.signal.addEventListener("abort", endScript);
    return this.#guarded(async () => {
      await this.#claimNumber();
      const end = await ending;
      this.#stopper.signal.removeEventListener("abort", endScript);
      if (end === "failed") throw new Error("The script's output says why its run failed.");
      if (end !== "stopped") {
        this.#progressed(end.progress);
        this.#send({ type: "trained" });
        await this.#saveModel(end);
      } else if (this.#record.resume?.checkpoint) {
        this.#send({ type: "stop" });
        this.#send({ type: "halted" });
        await this.#begin();
        await this.#saveModel();
      } else {
        this.#send({ type: "abandoned" });
        await write(this.#storing(this.#record, WITH_CHECKPOINT));
      }
    });
  }

  async hear(progress: Progress, checkpoint?: Pieces): Promise<void> {
    this.#progressed(progress, checkpoint);
    // The run may have ended meanwhile.
    if (checkpoint && this.#record.resume?.checkpoint === checkpoint) {
      await write(this.#storing(this.#record, WITH_CHECKPOINT));
    }
  }

  /** Store the weights in an interrupted run's checkpoint as a model. */
  recover(): Promise<void> {
    this.#send({ type: "recover" });
    return this.#guarded(async () => {
      await this.#begin();
      await this.#saveModel();
    });
  }

  get #record(): RunRecord {
    return this.run.peek().record;
  }

  #send(event: RunEvent): void {
    change(() => (this.run.value = next(this.run.peek(), event)));
  }

  async #claimNumber(): Promise<void> {
    this.#send({ type: "numbered", number: await claimNumber(this.id, this.#record.number) });
    void write(this.#storing(this.#record, PROGRESS));
  }

  async #guarded(work: () => Promise<void>): Promise<void> {
    const unwatch = effect(() => {
      const now = find("runs", this.id);
      if (!now || now.tab === this.#record.tab || !isUnderWay(this.run.peek())) return;
      report(`${titleOf(now)} was resumed in another tab, and goes on there.`, "run");
      this.#send({ type: "cut off" });
      this.#stopper.abort();
    });
    try {
      await work();
    } catch (error) {
      this.#end(error);
    }
    unwatch();
    ask("runs.end", this.id).catch(report);
  }

  #end(error: unknown): void {
    if (!isUnderWay(this.run.peek())) return;
    if (error instanceof Interrupted) return this.#send({ type: "cut off" });
    change(() => {
      this.#role.onFailure(error);
      this.#send({ type: "failed" });
      // A failed run stays among the past runs if it has a curve to show.
      const record = this.#record;
      const ending = this.#storing(record, WITH_CHECKPOINT);
      void write(record.progress?.samples ? ending : remove("runs", this.id));
    });
  }

  async #begin(): Promise<Progress> {
    const { overrides, resume, progress } = this.#record;
    try {
      const data = await dataFor(this.#record);
      if (resume?.checkpoint) {
        return await ask("runs.resume", this.id, data, await readFile("runs", this.id));
      }
      return await ask("runs.begin", this.id, data, settingsIn(overrides), drawingsJoin(overrides));
    } catch (error) {
      if (progress && !(error instanceof Interrupted)) {
        report(error, "run");
        void write(edit("runs", this.id, { state: "stopped" }));
        this.#send({ type: "refused" });
      }
      throw error;
    }
  }

  /** Called by the worker's messages, which a hidden tab gets on time, unlike its timers. */
  #tick(): void {
    if (this.run.peek().phase !== "training") return;
    if (this.#due("checkpoint")) this.#checkpoint().catch(report);
    else ask("runs.progress", this.id).then((progress) => this.#progressed(progress), report);
    if (this.#role.takesOver && this.#due("pictures")) liveMoment.value++;
  }

  #due(what: keyof typeof EVERY_MS): boolean {
    const due = performance.now() - this.#last[what] >= EVERY_MS[what];
    if (due) this.#last[what] = performance.now();
    return due;
  }

  #progressed(progress: Progress, checkpoint?: Pieces): void {
    const seconds = (performance.now() - this.#started) / 1000;
    this.#send({ type: "progressed", progress, seconds, checkpoint });
  }

  async #checkpoint(): Promise<void> {
    const { progress, file } = await ask("runs.checkpoint", this.id);
    await this.hear(progress, file);
  }

  /** The model that a script has sent, or else the one that Python has for this run. */
  async #saveModel(sent?: Trained): Promise<void> {
    const takesOver = this.#role.takesOver && !sent?.facts.own_layers?.length;
    const save = async () => {
      if (!isUnderWay(this.run.peek())) return;
      if (sent && takesOver) await ask("models.load", sent.file);
      await this.#store(sent ?? (await job({}, "runs.model", this.id, takesOver)), takesOver);
    };
    await (takesOver ? modelChanges.run(save) : save());
  }

  /** The model takes the place, and the name, of the one from the run's last Stop. */
  async #store(made: Trained | undefined, takesOver: boolean): Promise<void> {
    const saved = { type: "saved", progress: made?.progress } as const;
    const { phase, record } = next(this.run.peek(), saved);
    // A stopped run's checkpoint is stored already.
    const changes = [this.#storing(record, record.resume ? PROGRESS : WITH_CHECKPOINT)];
    if (made && phase !== "interrupted") {
      // Named by its weights, so that two tabs that recover the same run store one model.
      const id = `${this.id}-${made.progress.samples}-${phase}`;
      const earlier = storedOrTrashed.models.peek().filter((one) => lineageOf(one) === this.id);
      const model: NewModel = {
        id,
        run: this.id,
        name: earlier.at(-1)?.name ?? titleOf(record),
        created: Date.now(),
        origin: "trained",
        facts: made.facts,
        file: made.file,
      };
      changes.push(
        ...earlier.filter((one) => one.id !== id).map((one) => remove("models", one.id)),
      );
      await (takesOver ? adopt(model, ...changes) : write(putModel(model), ...changes));
    } else await write(...changes);
    this.#send(saved);
  }

  /** A change to these fields, which counts only while the run is still this runner's. */
  #storing(record: RunRecord, names: readonly (keyof RunRecord)[]): Change {
    const fields = Object.fromEntries(names.map((name) => [name, record[name]]));
    return edit("runs", this.id, fields, ({ tab }) => tab === record.tab);
  }
}
