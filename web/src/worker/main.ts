// The worker: it hands requests to Python and drives long ones in short slices. The page's timers
// play no part, so a hidden tab goes on training.
import { expose, transfer } from "comlink";
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import type { Letter, Outcome, WorkerApi } from "../bridge/protocol";
import { holdForLife } from "../locks";
import { confine } from "./confine";
import { becomeHelper, Crew } from "./crew";
import { browser, buffersIn, withUploads, type Upload } from "./files";
import { Printer } from "./printer";
import { loadExtras, loadOnnx, loadRuntime } from "./runtime";

/** Drawing a report takes a core from the workers, so a job that goes on long reports less often. */
const REPORT_EVERY_MS = { atFirst: 300, later: 750 };
const LONG_JOB_MS = 3000;

/** `Bridge` in py/inkling/page/bridge.py. */
interface Bridge {
  start(id: number, name: string, args: PyProxy): PyProxy;
  advance(id: number): PyProxy;
  cancel(id: number): void;
}

type Status = Outcome | { state: "working"; share: number; waiting: boolean };

let pyodide: PyodideAPI;
let bridge: Bridge;
let crew: Crew;
let doTask: (task: Letter) => Letter;
let reportProgress: ((id: number, share: number) => void) | undefined;
let afterWork: (() => void) | undefined;

/** Let waiting messages in. `setTimeout` would idle for 4 ms, and longer in a hidden tab. */
const breathe = (() => {
  const { port1, port2 } = new MessageChannel();
  const waiting: (() => void)[] = [];
  port1.onmessage = () => waiting.shift()?.();
  return () =>
    new Promise<void>((resolve) => {
      waiting.push(resolve);
      port2.postMessage(undefined);
    });
})();

function unwrap(reply: PyProxy): Status {
  try {
    return reply.toJs({ create_pyproxies: false, dict_converter: Object.fromEntries }) as Status;
  } finally {
    reply.destroy();
  }
}

function connect(helpers: Crew, tell?: (report: PyProxy) => void): void {
  const module = pyodide.pyimport("inkling.page.bridge") as {
    Bridge: (to: typeof browser, crew: Crew, tell?: (report: PyProxy) => void) => Bridge;
  };
  crew = helpers;
  bridge = module.Bridge(browser, crew, tell);
}

const api: WorkerApi = {
  async start(lifeline, device, launcher, onProgress, onJobProgress) {
    await holdForLife(lifeline);
    reportProgress = onJobProgress;
    pyodide = await loadRuntime(onProgress);
    connect(new Crew(pyodide, device, launcher));
  },

  async host(lifeline, port) {
    await holdForLife(lifeline);
    pyodide = await loadRuntime(() => {});
    await loadExtras(pyodide);
    const printer = new Printer(pyodide, port);
    afterWork = () => printer.flush();
    connect(new Crew(pyodide, { processors: 1, gigabytes: 1 }), (report) => {
      const news = unwrap(report);
      printer.flush();
      port.postMessage(news, buffersIn(news));
    });
    pyodide.pyimport("inkling.page.scripts");
    confine();
  },

  async request(id, name, args) {
    if (name === "models.onnx") {
      try {
        await loadOnnx(pyodide);
      } catch (error) {
        return { state: "refused", kind: "OSError", message: (error as Error).message };
      }
    }
    const uploads: Upload[] = [];
    const pythonArgs = pyodide.toPy(withUploads(args, uploads)) as PyProxy;
    let status = unwrap(bridge.start(id, name, pythonArgs));
    pythonArgs.destroy();

    const began = performance.now();
    let reported = began;
    while (status.state === "working") {
      const pause = REPORT_EVERY_MS[reported - began < LONG_JOB_MS ? "atFirst" : "later"];
      if (performance.now() - reported > pause) {
        reported = performance.now();
        reportProgress?.(id, status.share);
      }
      for (const upload of uploads) upload.readAhead();
      await (status.waiting ? crew.news() : breathe());
      status = unwrap(bridge.advance(id));
    }
    afterWork?.();
    return transfer(status, buffersIn(status));
  },

  cancel(id) {
    bridge.cancel(id);
    crew.wake();
  },

  async help(lifeline) {
    await holdForLife(lifeline);
    doTask = becomeHelper(await loadRuntime(() => {}));
  },

  work: (task) => doTask(task),
};

expose(api);
