// A worker for one script. It gets copies of what the script may read, and can change nothing.
import { transfer } from "comlink";
import { Connection } from "../../bridge/connection";
import { launch } from "../../bridge/launch";
import type { ScriptNews, ScriptResult } from "../../bridge/protocol";
import { LAUNCHER } from "../../bridge/workers";
import { Queue } from "../../queue";
import { blobOf } from "../../storage/records";
import { readFile, stored } from "../../storage/store";
import { fetchSampleDigits } from "../bundled";
import { data, type Data } from "../data";
import { pathOf } from "../models";

export class Host {
  readonly python: Connection;
  onNews?: (news: ScriptNews) => void;
  onCrash?: (cause: string) => void;
  ended = false;
  readonly #port: MessagePort;
  readonly #started: Promise<void>;
  readonly #turns = new Queue();
  #data?: Data["record"];
  #written?: { of?: Data["record"] };
  #drawings: string[] = [];

  constructor() {
    const { port1, port2 } = new MessageChannel();
    const worker = launch(
      LAUNCHER,
      (remote, lifeline) => remote.host(lifeline, transfer(port2, [port2])),
      () => this.python.crash("stopped unexpectedly"),
    );
    this.python = new Connection(worker, (cause) => {
      this.ended = true;
      this.onCrash?.(cause);
    });
    this.#started = worker.started;
    this.#started.catch(() => (this.ended = true));
    this.#port = port1;
    port1.onmessage = ({ data: news }: MessageEvent<ScriptNews>) => this.onNews?.(news);
  }

  end(): void {
    this.ended = true;
    this.#port.close();
    this.python.end();
  }

  /** Write train.csv from the data as it is now. Gives that data, unless it is the sample. */
  writeData(): Promise<Data["record"] | undefined> {
    return this.#turns.run(async () => {
      await this.#followData();
      const of = this.#data;
      if (!this.#written || this.#written.of !== of) {
        await this.python.ask("scripts.give_data", of ? undefined : await fetchSampleDigits());
        this.#written = { of };
      }
      return of;
    });
  }

  /** Only a script can open the stored models that have their own layers. */
  async writeModels(): Promise<void> {
    for (const model of stored.models.peek().filter(({ facts }) => facts.own_layers?.length)) {
      await this.python.ask("scripts.give_file", pathOf(model), await readFile("models", model.id));
    }
  }

  /** Resolves once all its news has been heard too, which comes by another way than the reply. */
  async run(name: string, source: string): Promise<ScriptResult> {
    const heard = new Promise<void>((resolve) => {
      this.#port.addEventListener("message", ({ data: news }: MessageEvent<ScriptNews>) => {
        if (news.kind === "over") resolve();
      });
    });
    const result = await this.python.ask("scripts.run", name, source);
    await heard;
    return result;
  }

  /** Its Python, with the data and the lessons that the first worker has. */
  readonly reach = (): Promise<Connection> =>
    this.#turns.run(async () => {
      await this.#followData();
      const [drawings, before] = [stored.drawings.peek(), this.#drawings];
      this.#drawings = drawings.map(({ id }) => id);
      if (this.#drawings.join() !== before.join()) {
        await this.python.ask("lessons.update", [], before);
        await this.python.ask("lessons.update", drawings, []);
      }
      return this.python;
    });

  async #followData(): Promise<void> {
    await this.#started;
    const record = data.peek()?.record;
    if (record === this.#data) return;
    if (record) await this.python.ask("data.load", record.id, blobOf(record.file));
    await this.python.ask("data.activate", record?.id);
    if (record) await this.python.ask("scripts.turn_data", record.orientation);
    this.#data = record;
  }
}
