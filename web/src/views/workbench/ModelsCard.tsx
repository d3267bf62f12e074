import { Download, FileUp } from "lucide-preact";
import {
  activeModel,
  chooseModel,
  downloadModel,
  downloadOnnx,
  importModel,
  live,
  removeModel,
  renameModel,
  settledModel,
  STARTER,
} from "../../state/models";
import { attempt } from "../../state/notices";
import type { ModelRecord } from "../../storage/records";
import { stored } from "../../storage/store";
import { DeleteButton, FileButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { percent, size } from "../parts/format";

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
          <Choice {...STARTER} />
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
    </Card>
  );
}

function Choice({ id, name }: { id: string; name: string }) {
  return (
    <input
      type="radio"
      name="model"
      aria-label={`Answer with ${name}`}
      checked={!live.value && activeModel.value?.id === id}
      onChange={() => attempt(() => chooseModel(id))}
    />
  );
}

function Row({ model }: { model: ModelRecord }) {
  const { id, name, facts, file } = model;
  return (
    <li>
      <Choice id={id} name={name} />
      <div class="grow">
        <input
          class="name"
          type="text"
          aria-label={`Rename ${name}`}
          title="Rename"
          maxLength={80}
          defaultValue={name}
          onChange={({ currentTarget: input }) => {
            if (input.value.trim() === "") input.value = name;
            else attempt(() => renameModel(model, input.value.trim()));
          }}
        />
        <p class="muted">{facts.layers}</p>
      </div>
      <div class="number">
        <b>{percent(facts.accuracy, 2)}</b>
        <p class="muted">{size(file.size)}</p>
      </div>
      <DeleteButton what={`the model ${name}`} onDelete={() => attempt(() => removeModel(id))} />
    </li>
  );
}
