import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { data } from "../../../state/data";
import { attempt } from "../../../state/notices";
import { running } from "../../../state/runs/current";
import { downloadDrawings } from "../../../state/teaching";
import { askForPersistence, persistence } from "../../../storage/persistence";
import type { DatasetRecord, DrawingRecord, TrashRecord } from "../../../storage/records";
import { stored, storageTrouble } from "../../../storage/store";
import { DeleteButton } from "../../parts/buttons";
import { plural, size } from "../../parts/format";
import { DrawingTile } from "../../parts/tiles";
import { Trash } from "./Trash";

const DRAWINGS_AT_A_TIME = 24;

const MAY_CLEAR =
  "It may clear it when space is short, and Safari does after seven days without a visit. " +
  "Download the models that matter.";

const PERSISTENCE = {
  granted: "The browser has promised to keep all this until you delete it.",
  withheld: `The browser has not promised to keep all this. ${MAY_CLEAR}`,
  unavailable: `The browser can't be asked to keep all this here. ${MAY_CLEAR}`,
};

/** What is stored besides the runs and their models. */
export function Kept() {
  const [scripts, drawings] = [stored.scripts.value, stored.drawings.value];
  return (
    <section class="stack" aria-labelledby="kept-title">
      <div class="row spread">
        <h3 id="kept-title">Also kept in this browser</h3>
        {storageTrouble.value && <p class="muted">only until this tab closes</p>}
      </div>
      <ul class="list">
        {stored.datasets.value.map((dataset) => (
          <Row
            key={dataset.id}
            store="datasets"
            records={[dataset]}
            title={dataset.name}
            detail={describe(dataset)}
          />
        ))}
        {scripts.length > 0 && (
          <Row
            store="scripts"
            records={scripts}
            title={plural(scripts.length, "script")}
            detail="Yours, from the tab Code."
          />
        )}
        {stored.examples.value.length > 0 && (
          <Row
            store="examples"
            records={stored.examples.value}
            title={plural(stored.examples.value.length, "example")}
            detail="Your own data set, from Draw it."
          />
        )}
        <Row
          store="drawings"
          records={drawings}
          title={plural(drawings.length, "drawing")}
          detail="Those that you teach it. The pad remembers them, whichever model answers."
        />
      </ul>
      {drawings.length > 0 && <Drawings drawings={drawings} />}
      <Trash />
      <Persistence />
    </section>
  );
}

function describe({ id, rows, file }: DatasetRecord): string {
  const waiting = stored.runs.value.filter((run) => run.resume?.datasetId === id);
  const numbers = waiting.map((run) => run.number).join(", ");
  const use = id === data.value?.record.id ? "loaded" : numbers && `to resume run ${numbers}`;
  return [plural(rows, "image"), size(file.size), use].filter(Boolean).join(" · ");
}

interface RowProps {
  store: TrashRecord["store"];
  records: { id: string }[];
  title: string;
  detail: string;
}

function Row({ store, records, title, detail }: RowProps) {
  return (
    <li>
      <div class="grow">
        <b>{title}</b>
        <p class="muted">{detail}</p>
      </div>
      {records.length > 0 && (
        <DeleteButton what={title} disabled={running.value} store={store} records={records} />
      )}
    </li>
  );
}

/** Each is a canvas, and hundreds of those would slow every frame of the pad. */
function Drawings({ drawings }: { drawings: DrawingRecord[] }) {
  const [shown, setShown] = useState(DRAWINGS_AT_A_TIME);
  return (
    <>
      <ul class="gallery drawings scroll" aria-label="Your drawings, the newest first">
        {drawings
          .slice(-shown)
          .reverse()
          .map((drawing) => {
            const { id, label, side, pixels } = drawing;
            return (
              <li key={id}>
                <DrawingTile side={side} pixels={pixels} />
                <div class="row">
                  <b class="clip">{label}</b>
                  <DeleteButton
                    what={`the drawing of ${label}`}
                    store="drawings"
                    records={[drawing]}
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
        {drawings.length > shown && (
          <button class="button" onClick={() => setShown(4 * shown)}>
            Show older drawings
          </button>
        )}
      </div>
    </>
  );
}

function Persistence() {
  const state = persistence.value;
  if (!state || storageTrouble.value) return null;
  return (
    <div class="row spread">
      <p class="muted">{PERSISTENCE[state]}</p>
      {state === "withheld" && (
        <button class="button small" onClick={() => void askForPersistence()}>
          Ask it to
        </button>
      )}
    </div>
  );
}
