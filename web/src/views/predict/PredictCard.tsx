import { Download, FileUp, X } from "lucide-preact";
import type { TestResults } from "../../bridge/protocol";
import { liveRun } from "../../state/models";
import { attempt } from "../../state/notices";
import {
  downloadSubmission,
  pickTestFiles,
  removeTestFile,
  testFile,
  testStatus,
} from "../../state/scoring";
import { Notes } from "../data/HowRead";
import { InvertButton } from "../data/Summary";
import { FileButton, IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { count, plural } from "../parts/format";
import { ProgressBar } from "../parts/ProgressBar";
import { Gallery } from "../parts/tiles";
import { Report } from "./Report";

export function PredictCard() {
  const done = testStatus.value.state === "done";
  const buttons = (
    <div class="row">
      <FileButton testId="test-file" multiple onFiles={pickTestFiles}>
        <FileUp /> Choose a test file
      </FileButton>
      <button
        class={done ? "button primary" : "button"}
        data-testid="download-predictions"
        disabled={!done}
        onClick={() => attempt(downloadSubmission)}
      >
        <Download /> submission.csv
      </button>
    </div>
  );
  return (
    <Card title="Predict" name="predict" step={4} aside={buttons} onFiles={pickTestFiles}>
      <Status />
    </Card>
  );
}

function Status() {
  const status = testStatus.value;
  const name = testFile.value?.name;
  if (name === undefined) {
    return (
      <p class="muted">
        Drop Kaggle's test.csv here for a submission. A file with labels also gets its accuracy and
        a report, row by row.
      </p>
    );
  }
  if (status.state === "done") return <Results name={name} results={status.results} />;
  return (
    <div class={status.state === "refused" ? "panel warning stack" : "panel stack"}>
      <div class="row spread">
        <p>
          <b>{name}</b> {status.state === "working" && "is being scored."}
          {status.state === "waiting" &&
            (liveRun.value ? "waits for the run to end." : "is waiting.")}
          {status.state === "refused" && `was not scored. ${status.message}`}
        </p>
        <IconButton icon={X} label={`Remove ${name}`} onClick={removeTestFile} />
      </div>
      {status.state === "working" && <ProgressBar label={`Scoring ${name}`} share={status.share} />}
    </div>
  );
}

function Results({ name, results }: { name: string; results: TestResults }) {
  const { rows, review, how, least_sure } = results;
  const invert = () =>
    pickTestFiles(testFile.peek()?.files ?? [], { dark_on_light: !how.dark_on_light });
  return (
    <div class="results">
      <div class="stack">
        <div>
          <p class="figure">
            {review ? review.measured.text : count(rows)}{" "}
            <small>{review ? "right" : "answers"}</small>
          </p>
          {review && <p class="muted">{review.measured.detail}</p>}
          <div class="row spread">
            <p class="muted clip" title={name}>
              {name}
              {review && ` · ${count(review.right)} of ${count(rows)}`}
            </p>
            <IconButton icon={X} label={`Remove ${name}`} onClick={removeTestFile} />
          </div>
        </div>
        {review && review.trained_on > 0 && (
          <p class="note">
            The model was trained on {count(review.trained_on)} of these {plural(rows, "row")}, so
            this score flatters it.
          </p>
        )}
        {review && review.unknown_classes.length > 0 && (
          <p class="note">
            The model has no class for {plural(review.unknown_classes.length, "label")} in this
            file, such as “{review.unknown_classes[0]}”. Those rows count as wrong.
          </p>
        )}
        <Notes notes={how.notes} />
        {review && <Report rows={rows} />}
      </div>
      <div class="stack">
        <div class="row spread">
          <h3>Its answers, the least sure first</h3>
          <InvertButton pressed={how.dark_on_light} onClick={invert} />
        </div>
        <Gallery gallery={least_sure} label="Test images, the least sure first" />
      </div>
    </div>
  );
}
