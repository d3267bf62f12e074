import { Download, FileUp } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  activeModel,
  chooseModel,
  downloadModel,
  downloadOnnx,
  importModel,
  liveRun,
  LONGEST_NAME,
  renameModel,
  settledModel,
  STARTER,
} from "../../state/models";
import { attempt } from "../../state/notices";
import type { ModelRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { Accuracy } from "../parts/Accuracy";
import { DeleteButton, FileButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { size } from "../parts/format";
import { Combine } from "./Combine";

export function ModelsCard() {
  const onFiles = ([file]: File[]) => attempt(() => importModel(file));
  const unsettled = !settledModel.value;
  return (
    <Card title="Models" name="models" onFiles={onFiles}>
      <ul class="list scroll">
        {stored.models.value.toReversed().map((model) => (
          <Row key={model.id} model={model} />
        ))}
        <li>
          <Choice />
          <div class="grow">
            <b>{STARTER.name}</b>
            <p class="muted">Comes with Inkling, trained on MNIST</p>
          </div>
        </li>
      </ul>
      <div class="row">
        <button
          class="button"
          data-testid="download-model"
          disabled={unsettled}
          onClick={downloadModel}
        >
          <Download /> Download .npz
        </button>
        <button
          class="button"
          data-testid="download-onnx"
          disabled={unsettled}
          onClick={() => attempt(downloadOnnx)}
        >
          <Download /> Export ONNX
        </button>
        <FileButton testId="model-file" onFiles={onFiles}>
          <FileUp /> Import
        </FileButton>
      </div>
      <Combine />
      {!isSecureContext && (
        <p class="muted">
          This page came over plain HTTP, so Chrome may block these downloads as insecure. Open its
          list of downloads, and choose Keep.
        </p>
      )}
    </Card>
  );
}

/** Without a model, it is the starter's. */
function Choice({ model }: { model?: ModelRecord }) {
  const { id, name } = model ?? STARTER;
  return (
    <input
      type="radio"
      name="model"
      aria-label={`Answer with ${name}`}
      checked={!liveRun.value && activeModel.value?.id === id}
      onChange={() => attempt(() => chooseModel(model))}
    />
  );
}

function Row({ model }: { model: ModelRecord }) {
  const { id, name, facts, file } = model;
  const field = useRef<HTMLInputElement>(null);
  // Set only when the name changes, here or in another tab, so that typing is never disturbed.
  useLayoutEffect(() => {
    if (field.current) field.current.value = name;
  }, [name]);
  return (
    <li>
      <Choice model={model} />
      <div class="grow">
        <input
          ref={field}
          class="name"
          type="text"
          aria-label={`Rename ${name}`}
          title="Rename"
          maxLength={LONGEST_NAME}
          onChange={({ currentTarget: input }) => {
            if (input.value.trim() === "") input.value = name;
            else attempt(() => renameModel(id, input.value.trim()));
          }}
        />
        <p class="muted">
          {facts.layers} · {size(file.size)}
        </p>
        <Accuracy of={facts} />
      </div>
      <DeleteButton what={`the model ${name}`} store="models" records={[model]} />
    </li>
  );
}
