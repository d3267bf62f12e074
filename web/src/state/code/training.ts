// The runs that a script trains, which become ordinary runs of the page.
import { computed, signal } from "@preact/signals";
import type { RunReport } from "../../bridge/protocol";
import { Queue } from "../../queue";
import { put } from "../../storage/changes";
import { newId } from "../../storage/records";
import { find, write } from "../../storage/store";
import { change } from "../change";
import type { Data } from "../data";
import { running, showOnCard } from "../runs/current";
import { newRun, track, underWay } from "../runs/others";
import { Runner, type Ending } from "../runs/runner";

interface Followed {
  runner: Runner;
  end: (ending: Ending) => void;
  over: Promise<void>;
}

const latestId = signal("");
/** The latest run of the latest script. */
export const scriptRun = computed(() => underWay(latestId.value) ?? find("runs", latestId.value));

export class ScriptRuns {
  /** By the script's number for each. */
  readonly followed = new Map<number, Followed>();
  /** One run is stored before the next takes the Train card. */
  readonly #turns = new Queue();
  readonly #name: string;
  readonly #loaded?: Data["record"];
  readonly #endScript: () => void;

  constructor(name: string, loaded: Data["record"] | undefined, endScript: () => void) {
    latestId.value = "";
    this.#name = name;
    this.#loaded = loaded;
    this.#endScript = endScript;
  }

  hear(report: RunReport): void {
    void this.#turns.run(async () => {
      if (report.kind === "begun") change(() => this.#begin(report));
      const run = this.followed.get(report.run);
      if (!run) return;
      const { progress } = report;
      await run.runner.hear(progress, "checkpoint" in report ? report.checkpoint : undefined);
      if (report.kind === "trained") {
        const { facts, file } = report;
        const { accuracy, measured } = facts;
        run.end({ facts, file, progress: { ...progress, accuracy, measured } });
      } else if (report.kind === "failed") run.end("failed");
      else return;
      await run.over;
    });
  }

  /** The script is over. Resolves once all that it has trained is stored. */
  finish(): Promise<void> {
    return this.#turns.run(async () => {
      const runs = [...this.followed.values()];
      for (const { end } of runs) end("stopped");
      await Promise.all(runs.map(({ over }) => over));
    });
  }

  #begin({ run, overrides, resumable, data }: RunReport & { kind: "begun" }): void {
    const kept = data.file ? { ...data, file: data.file, id: newId() } : this.#loaded;
    if (resumable && kept && !find("datasets", kept.id)) void write(put("datasets", kept));
    const about = resumable && kept ? kept : { ...data, id: "" };
    const fresh = newRun(about, { ...overrides, drawings: "0" });
    const free = !running.peek();
    const resume = resumable ? fresh.resume : undefined;
    const record = { ...fresh, name: this.#name, resume, shelved: !free };
    // The script's output tells of a failure.
    const runner = new Runner({ phase: "training", record }, { takesOver: free, onFailure() {} });
    let end: Followed["end"] = () => {};
    const ending = new Promise<Ending>((resolve) => (end = resolve));
    const over = track(runner, () => runner.follow(ending, this.#endScript));
    this.followed.set(run, { runner, end, over });
    latestId.value = runner.id;
    if (free) showOnCard(runner);
  }
}
