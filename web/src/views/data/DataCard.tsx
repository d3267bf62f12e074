import { FileUp, FolderOpen, PenLine, Sparkles, Table2, X } from "lucide-preact";
import {
  beingRead,
  cancelReading,
  data,
  dataState,
  readFiles,
  readSample,
  refused,
  type Refused,
} from "../../state/data";
import { drawingData } from "../../state/own";
import { pickTestFiles } from "../../state/scoring";
import { FileButton, IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { ProgressBar } from "../parts/ProgressBar";
import { DrawIt } from "./DrawIt";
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
        {refused.value && <Refusal {...refused.value} />}
        {loaded ? <Summary data={loaded} /> : state !== "reading" && <Invitation />}
      </div>
      {drawingData.value && <DrawIt {...drawingData.value} />}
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
      <p>Or any table of square images, a zip, or a folder of pictures.</p>
      <p>No file? The sample is 5,000 MNIST digits, by LeCun, Cortes and Burges.</p>
      <div class="row">
        <FileButton folder look="small" onFiles={readFiles}>
          <FolderOpen /> Choose a folder
        </FileButton>
        <button class="button small" onClick={() => (drawingData.value = { join: false })}>
          <PenLine /> Draw your own
        </button>
      </div>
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

function Refusal({ name, message, pick, unlabelled }: Refused) {
  const dismiss = () => (refused.value = undefined);
  const useAsTest = () => {
    pickTestFiles(pick?.files ?? []);
    dismiss();
  };
  return (
    <div class="panel warning stack">
      <div class="row spread refusal">
        <p class="grow">
          <b>{name}</b> was not loaded. {message}
        </p>
        <IconButton icon={X} label={`Forget ${name}`} onClick={dismiss} />
      </div>
      {pick && unlabelled && (
        <button class="button small" onClick={useAsTest}>
          Use it as the test file
        </button>
      )}
      {pick && (
        <details>
          <summary>Read it another way</summary>
          <CorrectionForm pick={pick} onRead={readFiles} />
        </details>
      )}
    </div>
  );
}
