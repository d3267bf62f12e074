import { Download, FileUp, FolderOpen, X } from "lucide-preact";
import type { Orientation, TestResults } from "../../bridge/protocol";
import { activeModel, liveRun } from "../../state/models";
import { attempt } from "../../state/notices";
import {
  dismissRefusedTest,
  downloadSubmission,
  pickTestFiles,
  removeTestFile,
  starterAnswers,
  testFile,
  testRefusal,
  testStatus,
  type TestFile,
} from "../../state/scoring";
import { CorrectionForm, HowRead, Notes, TurnButtons } from "../data/HowRead";
import { FileButton, IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { count, plural } from "../parts/format";
import { ProgressBar } from "../parts/ProgressBar";
import { Gallery } from "../parts/tiles";
import { Report } from "./Report";

export function PredictCard() {
  const [file, status, refusal] = [testFile.value, testStatus.value, testRefusal.value];
  const done = status.state === "done";
  const starters = done && starterAnswers.value;
  const buttons = (
    <div class="row">
      <FileButton testId="test-file" multiple onFiles={pickTestFiles}>
        <FileUp /> Choose a test file
      </FileButton>
      <button
        class={done && !starters ? "button primary" : "button"}
        data-testid="download-predictions"
        disabled={!done}
        onClick={() => attempt(downloadSubmission)}
      >
        <Download /> {starters ? "The starter's answers" : "submission.csv"}
      </button>
    </div>
  );
  return (
    <Card title="Predict" name="predict" step={4} aside={buttons} onFiles={pickTestFiles}>
      {!file && <Invitation />}
      {file && refusal && <Refusal file={file} message={refusal} />}
      {file && !refusal && !done && <Pending file={file} />}
      {done && <Results file={status.file} results={status.results} />}
    </Card>
  );
}

function Invitation() {
  return (
    <div class="row spread">
      <p class="muted grow">
        Drop Kaggle's test.csv here for a submission. A file with labels, or a folder of pictures
        for each class, also gets its accuracy and a report, row by row.
      </p>
      <FileButton folder look="small" onFiles={pickTestFiles}>
        <FolderOpen /> Test folder
      </FileButton>
    </div>
  );
}

function Pending({ file: { name, unasked } }: { file: TestFile }) {
  const status = testStatus.value;
  const waiting = unasked && starterAnswers.value ? "waits for your model." : "is waiting.";
  return (
    <div class="panel stack">
      <div class="row spread">
        <p>
          <b>{name}</b> {status.state === "working" && "is being scored."}
          {status.state === "waiting" && (liveRun.value ? "waits for the run to end." : waiting)}
        </p>
        <IconButton icon={X} label={`Remove ${name}`} onClick={removeTestFile} />
      </div>
      {status.state === "working" && <ProgressBar label={`Scoring ${name}`} share={status.share} />}
    </div>
  );
}

function Refusal({ file, message }: { file: TestFile; message: string }) {
  const earlier = testStatus.value.state !== "refused";
  return (
    <div class="panel warning stack">
      <div class="row spread refusal">
        <p class="grow">
          <b>{file.name}</b> was not scored. {message}
          {earlier && " The results below are those of the file before it."}
        </p>
        <IconButton
          icon={X}
          label={`Remove ${file.name}`}
          onClick={earlier ? dismissRefusedTest : removeTestFile}
        />
      </div>
      <details>
        <summary>Read it another way</summary>
        <CorrectionForm pick={file} onRead={pickTestFiles} />
      </details>
    </div>
  );
}

function Results({ file, results }: { file: TestFile; results: TestResults }) {
  const { rows, side, review, how, least_sure } = results;
  const name = file.unasked ? how.name : file.name;
  // The other button's state is kept too, or the model would be free to change that one.
  const { dark_on_light, transposed } = how;
  const turn = (change: Partial<Orientation>) =>
    pickTestFiles(file.files, { ...file.corrections, dark_on_light, transposed, ...change });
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
          <p class="muted clip">
            Answered by <b>{activeModel.value?.name}</b>
          </p>
        </div>
        {starterAnswers.value && (
          <p class="note">
            These answers are the starter model's, which came with the page. Press Train for a
            submission of your own.
          </p>
        )}
        {review && review.trained_on > 0 && (
          <p class="note">
            The model was trained on {count(review.trained_on)} of these {plural(rows, "row")}, so
            this score flatters it.
          </p>
        )}
        <Notes notes={[...(review?.notes ?? []), ...how.notes]} unread={how.unread} />
        <HowRead how={how} side={side} pick={file} onRead={pickTestFiles} />
        {review && <Report review={review} />}
      </div>
      <div class="stack">
        <div class="row spread">
          <h3>Its answers, the least sure first</h3>
          <TurnButtons dark_on_light={dark_on_light} transposed={transposed} onTurn={turn} />
        </div>
        <Gallery gallery={least_sure} label="Test images, the least sure first" />
      </div>
    </div>
  );
}
