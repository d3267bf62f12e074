// The active model's answers on the test file and on the validation rows. Both follow the model.
import { effect, signal } from "@preact/signals";
import type {
  Corrections,
  Orientation,
  ReportRow,
  Review,
  ReviewSource,
  TestResults,
} from "../bridge/protocol";
import { ask, Interrupted, job, Refusal } from "../bridge/python";
import { newId } from "../storage/records";
import { change } from "./change";
import { data, type Picked } from "./data";
import { download } from "./download";
import { activeModel, settledModel } from "./models";
import { dismissError, messageOf, report, withdraw } from "./notices";

interface TestFile extends Picked {
  id: string;
  name: string;
}

export type TestStatus =
  | { state: "waiting" }
  | { state: "working"; share: number }
  | { state: "done"; results: TestResults }
  | { state: "refused"; message: string };

export const testFile = signal<TestFile>();
export const testStatus = signal<TestStatus>({ state: "waiting" });
/** The review of the validation rows, or why there is none. */
export const validation = signal<{ review?: Review; refusal?: string }>({});

/** The test file whose first outcome the user has been told. A later refusal stays in its card. */
let announced: string | undefined;

export function pickTestFiles(files: File[], corrections: Corrections = {}): void {
  change(() => {
    dismissError();
    testFile.value = {
      id: newId(),
      name: files.map((file) => file.name).join(" + "),
      files,
      corrections,
    };
  });
}

export function removeTestFile(): void {
  change(() => {
    testFile.value = undefined;
    withdraw("test");
  });
  ask("scoring.forget_test").catch(report);
}

export async function downloadSubmission(): Promise<void> {
  download(await ask("scoring.submission_csv"), "submission.csv");
}

export async function downloadReport(): Promise<void> {
  download(await ask("scoring.report_csv"), "report.csv");
}

export function reportRows(start: number, stop: number): Promise<ReportRow[]> {
  return ask("scoring.report", start, stop);
}

export function imagesInCell(source: ReviewSource, expected: number, answer: number) {
  return ask("scoring.cell", source, expected, answer);
}

export function watchScores(): void {
  effect(() => {
    testStatus.value = { state: "waiting" };
    const test = testFile.value;
    if (!test || !settledModel.value) return;
    return untilOutdated((outdated) => scoreTest(test, outdated));
  });

  effect(() => {
    validation.value = {};
    withdraw("review");
    const orientation = data.value?.record.orientation;
    if (!orientation || !settledModel.value || activeModel.peek()?.origin === "starter") return;
    return untilOutdated((outdated) => scoreValidation(orientation, outdated));
  });
}

async function scoreValidation(orientation: Orientation, outdated: AbortSignal): Promise<void> {
  try {
    validation.value = {
      review: await job({ signal: outdated }, "scoring.validation", orientation),
    };
  } catch (error) {
    if (error instanceof Interrupted) return;
    validation.value = { refusal: messageOf(error) };
    // Data that doesn't suit the model is no fault, and the card says why. Anything else is one.
    if (!(error instanceof Refusal && error.kind === "InklingError")) report(error, "review");
  }
}

/** Start work, and return the function that cancels it. */
function untilOutdated(work: (outdated: AbortSignal) => Promise<void>): () => void {
  const controller = new AbortController();
  void work(controller.signal);
  return () => {
    controller.abort();
  };
}

async function scoreTest(
  { id, files, corrections }: TestFile,
  outdated: AbortSignal,
): Promise<void> {
  const onProgress = (share: number) => {
    if (!outdated.aborted) testStatus.value = { state: "working", share };
  };
  onProgress(0);
  try {
    const results = await job(
      { signal: outdated, onProgress },
      "scoring.test",
      id,
      files,
      corrections,
    );
    change(() => {
      testStatus.value = { state: "done", results };
      withdraw("test");
    });
  } catch (error) {
    if (error instanceof Interrupted) return;
    change(() => (testStatus.value = { state: "refused", message: messageOf(error) }));
    if (announced !== id) report(error, "test");
  }
  announced = id;
}
