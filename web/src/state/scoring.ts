// The active model's answers on the test file and on the validation rows. Both follow the model.
import { computed, effect, signal } from "@preact/signals";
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
import { forPython, nameOf } from "./picks";
import { withControls } from "./remedies";

export interface TestFile extends Picked {
  id: string;
  name: string;
  /** It came with the training data, and so waits for a model of the user's. */
  unasked?: boolean;
}

export type TestStatus =
  | { state: "waiting" }
  | { state: "working"; share: number }
  | { state: "done"; file: TestFile; results: TestResults }
  | { state: "refused" };

/** The latest pick. While it is refused, the results are those of the last that was not. */
export const testFile = signal<TestFile>();
export const testStatus = signal<TestStatus>({ state: "waiting" });
/** Why the latest pick was not scored. */
export const testRefusal = signal<string>();
export const starterAnswers = computed(() => activeModel.value?.origin === "starter");
/** The review of the validation rows, or why there is none. */
export const validation = signal<{ review?: Review; refusal?: string }>({});

/** The test file whose first outcome the user has been told. A later refusal stays in its card. */
let announced: string | undefined;
let lastScored: TestFile | undefined;

export function pickTestFiles(files: File[], corrections: Corrections = {}): void {
  change(() => {
    dismissError();
    testFile.value = { id: newId(), name: nameOf(files), files, corrections };
  });
}

export function removeTestFile(): void {
  lastScored = undefined;
  dismissRefusedTest();
  ask("scoring.forget_test").catch(report);
}

export function dismissRefusedTest(): void {
  change(() => {
    testFile.value = lastScored;
    withdraw("test");
  });
}

export async function downloadSubmission(): Promise<void> {
  const name = starterAnswers.peek() ? "starter-submission.csv" : "submission.csv";
  download(await ask("scoring.submission_csv"), name);
}

export async function downloadReport(): Promise<void> {
  download(await ask("scoring.report_csv"), "report.csv");
}

export function reportRows(start: number, stop: number, wrongOnly: boolean): Promise<ReportRow[]> {
  return ask("scoring.report", start, stop, wrongOnly);
}

export function imagesInCell(source: ReviewSource, expected: number, answer: number) {
  return ask("scoring.cell", source, expected, answer);
}

export function watchScores(): void {
  effect(() => {
    testStatus.value = { state: "waiting" };
    testRefusal.value = undefined;
    const test = testFile.value;
    if (!test || !settledModel.value || (test.unasked && starterAnswers.value)) return;
    return untilOutdated((outdated) => scoreTest(test, outdated));
  });

  // Kaggle's zip is picked once. A test file that the user has picked stays.
  const withTest = computed(() =>
    data.value?.view.how.has_test ? data.value.pick?.files : undefined,
  );
  effect(() => {
    const files = withTest.value;
    if (!files || (testFile.peek() && !testFile.peek()?.unasked)) return;
    const name = `The test file in ${nameOf(files)}`;
    lastScored = undefined;
    testFile.value = { id: newId(), name, files, corrections: {}, unasked: true };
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

async function scoreTest(file: TestFile, outdated: AbortSignal): Promise<void> {
  const earlier = lastScored?.id === file.id ? undefined : lastScored;
  try {
    await score(file, outdated);
    withdraw("test");
  } catch (error) {
    if (error instanceof Interrupted) return;
    const message = withControls(messageOf(error));
    change(() => (testRefusal.value = message));
    if (announced !== file.id && !file.unasked) report(message, "test");
    announced = file.id;
    const shown =
      earlier &&
      (await score(earlier, outdated).then(
        () => true,
        () => false,
      ));
    if (!shown && !outdated.aborted) change(() => (testStatus.value = { state: "refused" }));
  }
  announced = file.id;
}

async function score(file: TestFile, outdated: AbortSignal): Promise<void> {
  const onProgress = (share: number) => {
    if (!outdated.aborted) testStatus.value = { state: "working", share };
  };
  onProgress(0);
  const options = { signal: outdated, onProgress };
  const { id, files, corrections } = file;
  const picked = await forPython(files, outdated);
  const results = await job(options, "scoring.test", id, picked, corrections);
  lastScored = file;
  change(() => (testStatus.value = { state: "done", file, results }));
}
