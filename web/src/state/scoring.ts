// The active model's answers on the test file and on the validation rows. Both follow the model.
import { effect, signal } from "@preact/signals";
import type { Corrections, ReportRow, Review, ReviewSource, TestResults } from "../bridge/protocol";
import { ask, Interrupted, job } from "../bridge/python";
import { newId } from "../storage/records";
import { change } from "./change";
import { data, type Picked } from "./data";
import { download } from "./download";
import { activeModel, settledModel } from "./models";
import { dismissError, messageOf, report } from "./notices";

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
export const validation = signal<Review>();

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
  change(() => (testFile.value = undefined));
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
    validation.value = undefined;
    const orientation = data.value?.record.orientation;
    if (!orientation || !settledModel.value || activeModel.peek()?.origin === "starter") return;
    return untilOutdated(async (outdated) => {
      // Data that doesn't suit the model simply has no review.
      const scoring = job({ signal: outdated }, "scoring.validation", orientation);
      const review = await scoring.catch(() => undefined);
      if (!outdated.aborted) validation.value = review;
    });
  });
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
    change(() => (testStatus.value = { state: "done", results }));
  } catch (error) {
    if (error instanceof Interrupted) return;
    change(() => (testStatus.value = { state: "refused", message: messageOf(error) }));
    if (announced !== id) report(error);
  }
  announced = id;
}
