// Running a script. Each gets a new worker, so that Stop can simply end it.
import { computed, effect, signal } from "@preact/signals";
import type { ScriptNews, ScriptResult } from "../../bridge/protocol";
import { Interrupted } from "../../bridge/python";
import { newId, type ModelRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { change } from "../change";
import { guest, liveRun, welcome } from "../models";
import { messageOf } from "../notices";
import { until, whenReady } from "../runtime";
import { dataState } from "../data";
import { Host } from "./host";
import { NO_OUTPUT, printed } from "./output";
import { ScriptRuns } from "./training";

const SHOW_EVERY_MS = 80;

export const scriptState = signal<"idle" | "running" | "stopped" | "done" | "failed">("idle");
/** Python is still getting ready for the script. */
export const preparing = signal(false);
export const output = signal(NO_OUTPUT);
/** With the source that its line belongs to. */
export const failure = signal<ScriptResult["failure"] & { source: string }>();
export const writtenFiles = signal<ScriptResult["files"]>([]);
export const canStop = computed(() => scriptState.value === "running" || Boolean(guest.value));

let spare: Host | undefined;
let current: Execution | undefined;

/** Start the next script's worker ahead of need. Returns the function that frees it again. */
export function keepOneReady(): () => void {
  const stop = effect(() => {
    if (scriptState.value === "running" || dataState.value === "reading" || liveRun.value) return;
    if (!spare || spare.ended) spare = new Host();
    spare.writeData().catch(() => {}); // Run meets the same failure, and reports it
  });
  return () => {
    stop();
    spare?.end();
    spare = undefined;
  };
}

export function runScript(name: string, source: string): void {
  if (scriptState.peek() === "running") return;
  const host = spare && !spare.ended ? spare : new Host();
  spare = undefined;
  change(() => {
    welcome(undefined);
    scriptState.value = "running";
    preparing.value = true;
    output.value = NO_OUTPUT;
    failure.value = undefined;
    writtenFiles.value = [];
  });
  current = new Execution(host, name, source);
}

/** Also takes a script's function or model off the pad. */
export function stopScript(): void {
  change(() => {
    current?.stop();
    welcome(undefined);
  });
}

class Execution {
  readonly #host: Host;
  readonly #name: string;
  readonly #source: string;
  #runs?: ScriptRuns;
  #unshown = "";
  #timer?: ReturnType<typeof setTimeout>;
  #over = false;

  constructor(host: Host, name: string, source: string) {
    this.#host = host;
    this.#name = name;
    this.#source = source;
    host.onNews = (news) => this.#hear(news);
    host.onCrash = (cause) => {
      const text = `Python ${cause}. Your scripts, data and models are kept.\n`;
      this.#cutShort("failed", { text });
    };
    this.#run().catch((error: unknown) => {
      if (!(error instanceof Interrupted)) this.#cutShort("failed", { text: messageOf(error) });
    });
  }

  stop(): void {
    if (!this.#over) this.#cutShort("stopped");
  }

  async #run(): Promise<void> {
    const host = this.#host;
    await whenReady();
    await until(() => dataState.value !== "reading");
    const loaded = await host.writeData();
    await host.writeModels();
    const runs = (this.#runs = new ScriptRuns(this.#name, loaded, () => this.stop()));
    if (!this.#over) preparing.value = false;
    const result = await host.run(this.#name, this.#source);
    await runs.finish();
    if (this.#over) return;
    change(() => {
      writtenFiles.value = result.files;
      this.#end(result.failure ? "failed" : "done", result.failure);
      if (result.answerer) this.#answer(result.answerer, runs);
      else host.end();
    });
  }

  #answer(answerer: NonNullable<ScriptResult["answerer"]>, runs: ScriptRuns): void {
    const { name, facts, run, file } = answerer;
    const trained = runs.followed.get(run ?? 0);
    const model: ModelRecord = stored.models
      .peek()
      .find((one) => trained && one.run === trained.runner.id) ?? {
      id: newId(),
      name: `${name} in ${this.#name}`,
      created: Date.now(),
      origin: "script",
      facts,
      file: { size: 0 },
    };
    const { reach } = this.#host;
    liveRun.value = undefined;
    welcome({ model, file, reach });
    const unwatch = effect(() => {
      if (guest.value?.reach === reach) return;
      this.#host.end();
      queueMicrotask(() => unwatch());
    });
  }

  #hear(news: ScriptNews): void {
    if (news.kind === "printed") {
      this.#unshown += news.text;
      this.#timer ??= setTimeout(() => this.#show(), SHOW_EVERY_MS);
    } else if (news.kind !== "over") this.#runs?.hear(news);
  }

  #show(): void {
    clearTimeout(this.#timer);
    if (this.#unshown && current === this) output.value = printed(output.peek(), this.#unshown);
    [this.#unshown, this.#timer] = ["", undefined];
  }

  #cutShort(state: "stopped" | "failed", why?: ScriptResult["failure"]): void {
    this.#host.end();
    void this.#runs?.finish();
    if (current !== this) return;
    change(() => {
      welcome(undefined);
      this.#end(state, why);
    });
  }

  #end(state: "stopped" | "done" | "failed", why?: ScriptResult["failure"]): void {
    this.#over = true;
    this.#show();
    preparing.value = false;
    failure.value = why && { ...why, source: this.#source };
    scriptState.value = state;
  }
}
