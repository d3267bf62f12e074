import { Download, X } from "lucide-preact";
import { removeDataset } from "../../state/data";
import { chooseModel, STARTER } from "../../state/models";
import { attempt } from "../../state/notices";
import { removeRun } from "../../state/resumable";
import { running } from "../../state/run";
import { downloadDrawings, removeDrawings } from "../../state/teaching";
import type { DrawingRecord } from "../../storage/records";
import { forget, stored, storageTrouble } from "../../storage/store";
import { DeleteButton, IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { plural, size } from "../parts/format";
import { palette } from "../parts/palette";
import { Tile } from "../parts/tiles";

const DRAWINGS_SHOWN = 200;

const total = (blobs: (Blob | undefined)[]) =>
  size(blobs.reduce((sum, blob) => sum + (blob?.size ?? 0), 0));

export function StoredCard() {
  const [datasets, models, runs] = [stored.datasets.value, stored.models.value, stored.runs.value];
  const drawings = stored.drawings.value;
  const checkpoints = runs.flatMap((run) => run.resume?.checkpoint ?? []);

  const removeModels = async () => {
    await chooseModel(STARTER.id);
    await forget("models", ...models.map((model) => model.id));
  };
  return (
    <Card
      title="Kept in this browser"
      name="stored"
      aside={storageTrouble.value && "only until this tab closes"}
    >
      <ul class="list">
        {datasets.map(({ id, name, rows, file }) => (
          <Row
            key={id}
            title={name}
            detail={`${plural(rows, "image")} · ${size(file.size)}`}
            remove={() => removeDataset(id)}
          />
        ))}
        <Row
          title={plural(models.length, "model")}
          detail={models.length > 0 ? total(models.map((model) => model.file)) : ""}
          remove={models.length > 0 ? removeModels : undefined}
        />
        <Row
          title={plural(runs.length, "run")}
          detail={checkpoints.length > 0 ? `${total(checkpoints)} to resume from` : ""}
          remove={
            runs.length > 0 ? () => Promise.all(runs.map(({ id }) => removeRun(id))) : undefined
          }
        />
        <Row
          title={plural(drawings.length, "drawing")}
          detail="Those that you teach it. They join every run whose data has their size and label."
          remove={drawings.length > 0 ? () => removeDrawings(drawings) : undefined}
        />
      </ul>
      {drawings.length > 0 && <Drawings drawings={drawings} />}
    </Card>
  );
}

function Row(props: { title: string; detail: string; remove?: () => Promise<unknown> }) {
  const { title, detail, remove } = props;
  return (
    <li>
      <div class="grow">
        <b>{title}</b>
        {detail && <p class="muted">{detail}</p>}
      </div>
      {remove && (
        <DeleteButton what={title} disabled={running.value} onDelete={() => attempt(remove)} />
      )}
    </li>
  );
}

function Drawings({ drawings }: { drawings: DrawingRecord[] }) {
  return (
    <>
      <ul class="gallery drawings scroll" aria-label="Your drawings, the newest first">
        {drawings
          .slice(-DRAWINGS_SHOWN)
          .reverse()
          .map((drawing) => {
            const { id, label, side, pixels } = drawing;
            const tiles = { count: 1, width: side, height: side, pixels };
            return (
              <li key={id}>
                <Tile tiles={tiles} ink={palette.value.ink} />
                <div class="row">
                  <b class="clip">{label}</b>
                  <IconButton
                    icon={X}
                    label={`Delete this drawing of ${label}`}
                    onClick={() => attempt(() => removeDrawings([drawing]))}
                  />
                </div>
              </li>
            );
          })}
      </ul>
      <div class="row">
        <button class="button" onClick={() => attempt(downloadDrawings)}>
          <Download /> Drawings as train.csv
        </button>
      </div>
    </>
  );
}
