import { FileUp, Sparkles, Table2 } from "lucide-preact";
import {
  beingRead,
  cancelReading,
  data,
  dataState,
  readFiles,
  readSample,
  refused,
  type Picked,
} from "../../state/data";
import { pickTestFiles } from "../../state/scoring";
import { FileButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { ProgressBar } from "../parts/ProgressBar";
import { CorrectionForm } from "./HowRead";
import { Summary } from "./Summary";

export function DataCard() {
  const state = dataState.value;
  const loaded = data.value;
  return (
    <Card title="Data" name="data" step={1} onFiles={readFiles}>
      <div class="row fill">
        <FileButton testId="train-file" multiple look={loaded ? "" : "primary"} onFiles={readFiles}>
          <FileUp /> Choose a file
        </FileButton>
        <button class="button" data-testid="sample-data" onClick={readSample}>
          <Sparkles /> Sample digits
        </button>
      </div>
      <div
        class="dataset stack"
        data-testid="dataset"
        data-state={state}
        data-summary={loaded?.view.summary}
      >
        {state === "reading" && <Reading />}
        {refused.value && <Refused {...refused.value} />}
        {loaded ? <Summary data={loaded} /> : state !== "reading" && <Invitation />}
      </div>
    </Card>
  );
}

function Invitation() {
  return (
    <div class="empty invitation">
      <Table2 />
      <p>
        <b>Drop Kaggle's train.csv here</b>
      </p>
      <p>Or any table of square images: CSV, .zip, .gz, IDX or .npz.</p>
      <p>No file? The sample is 5,000 MNIST digits, by LeCun, Cortes and Burges.</p>
    </div>
  );
}

function Reading() {
  const { name, share } = beingRead.value;
  return (
    <div class="panel stack">
      <div class="row spread">
        <span class="clip">Reading {name}</span>
        <button class="button small" onClick={cancelReading}>
          Cancel
        </button>
      </div>
      <ProgressBar label={`Reading ${name}`} share={share} />
    </div>
  );
}

function Refused({ files, corrections, unlabelled }: Picked & { unlabelled: boolean }) {
  const useAsTest = () => {
    pickTestFiles(files);
    refused.value = undefined;
  };
  return (
    <div class="panel warning stack">
      <p>
        <b>{files[0].name}</b> {unlabelled ? "has no labels to learn from." : "was not loaded."}
      </p>
      {unlabelled && (
        <button class="button small" onClick={useAsTest}>
          Use it as the test file
        </button>
      )}
      <details>
        <summary>Read it another way</summary>
        <CorrectionForm pick={{ files, corrections }} />
      </details>
    </div>
  );
}
