import { Download, FileUp } from "lucide-preact";
import { downloadModel, downloadOnnx, importModel, settledModel } from "../state/models";
import { attempt } from "../state/notices";
import { FileButton } from "./parts/buttons";
import { useDrop } from "./parts/useDrop";

/** The file of the model that answers the pad. */
export function ModelCard() {
  const onFiles = ([file]: File[]) => attempt(() => importModel(file));
  const unsettled = !settledModel.value;
  return (
    <section class="card model-card" aria-label="Model" {...useDrop(onFiles)}>
      <div class="row">
        <h2>Model</h2>
        <button
          class="button small"
          data-testid="download-model"
          aria-label="Download the model as .npz"
          disabled={unsettled}
          onClick={downloadModel}
        >
          <Download /> .npz
        </button>
        <button
          class="button small"
          data-testid="download-onnx"
          aria-label="Download the model as ONNX"
          disabled={unsettled}
          onClick={() => attempt(downloadOnnx)}
        >
          <Download /> ONNX
        </button>
        <FileButton testId="model-file" look="small" onFiles={onFiles}>
          <FileUp /> Import
        </FileButton>
      </div>
      {!isSecureContext && (
        <p class="muted">
          This page came over plain HTTP, so Chrome may block these downloads as insecure. Open its
          list of downloads, and choose Keep.
        </p>
      )}
    </section>
  );
}
