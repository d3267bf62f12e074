// Starting Python, bringing back what was stored, and doing both again after a crash.
import { ask, Interrupted, Refusal, startPython } from "../bridge/python";
import { checkPersistence } from "../storage/persistence";
import { openStorage } from "../storage/store";
import { fetchStarterModel } from "./bundled";
import { change } from "./change";
import { fetchChosenData, pruneDatasets, restoreData } from "./data";
import { restoreModel } from "./models";
import { messageOf, report, withdraw } from "./notices";
import { restoreRuns, running } from "./runs/current";
import { lookForClosedTabs } from "./runs/elsewhere";
import { startCounting } from "./runs/names";
import { runtime } from "./runtime";
import { removeTestFile, testStatus } from "./scoring";
import { speedMeasured } from "./settings";
import { whyUnsupported } from "./support";
import { emptyOldTrash } from "./trash";
import { PAD_ALONE } from "./view";

const RETRY_MS = { first: 3000, longest: 60_000 };
const MOST_CRASHES_A_MINUTE = 5;

let storage = Promise.resolve();
let retryIn = RETRY_MS.first;
let retryTimer: ReturnType<typeof setTimeout> | undefined;
let crashes: number[] = [];

export function startUp(): void {
  const unsupported = whyUnsupported();
  if (unsupported) {
    giveUp(unsupported);
    return;
  }
  addEventListener("online", retry);
  if (!PAD_ALONE) storage = openAndTidy();
  void start();
}

async function openAndTidy(): Promise<void> {
  void checkPersistence();
  await openStorage();
  await Promise.all([lookForClosedTabs(), startCounting(), emptyOldTrash()]);
}

export function retry(): void {
  if (runtime.peek().state === "failed" && !whyUnsupported()) void start();
}

/** `careful` follows a crash while restoring: it leaves a run's checkpoint unopened. */
async function start(careful = false): Promise<void> {
  clearTimeout(retryTimer);
  const onProgress = (share: number) => {
    if (runtime.peek().state === "starting") runtime.value = { state: "starting", share };
  };
  change(() => (runtime.value = { state: "starting", share: 0 }));
  // While Python loads. Whoever needs these later hears of a failure.
  const chosenData = storage.then(fetchChosenData);
  void Promise.allSettled([fetchStarterModel(), chosenData]);
  try {
    await startPython(onProgress, onCrash);
    await storage;
    // A starter that doesn't arrive is worth a new start. One that is damaged is done without.
    await restoreModel().catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      report(`The starter model could not be opened, so train a model first. ${error.message}`);
    });
    await restoreData(chosenData).catch(reportUnlessCrash);
    await restoreRuns(careful).catch(reportUnlessCrash);
    change(() => {
      runtime.value = { state: "ready" };
      withdraw("start");
    });
    retryIn = RETRY_MS.first;
    void pruneDatasets();
    ask("idle.warm_up").then(() => speedMeasured.value++, report);
  } catch (error) {
    if (error instanceof Interrupted) return;
    giveUp(messageOf(error));
    retryTimer = setTimeout(retry, retryIn);
    retryIn = Math.min(2 * retryIn, RETRY_MS.longest);
  }
}

function reportUnlessCrash(error: unknown): void {
  if (error instanceof Interrupted) throw error;
  report(error);
}

function giveUp(message: string): void {
  change(() => {
    runtime.value = { state: "failed", message };
    report(message, "start");
  });
}

function onCrash(cause: string): void {
  crashes = [...crashes.filter((time) => time > Date.now() - 60_000), Date.now()];
  if (crashes.length > MOST_CRASHES_A_MINUTE) {
    giveUp(`Python ${cause} again and again. Close other tabs to free memory, and try again.`);
    return;
  }
  const whileRestoring = runtime.peek().state === "starting";
  // Scoring would start again by itself, and crash again if it was the cause.
  if (testStatus.peek().state === "working") removeTestFile();
  const kept = running.peek()
    ? "Press Resume to go on from the last checkpoint."
    : "Your data and models are kept.";
  report(`Python ${cause}, so Inkling has restarted it. ${kept}`);
  void start(whileRestoring);
}
