import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { attempt } from "../../state/notices";
import { relabelExample } from "../../state/own";
import { justDeleted, moveToTrash, undelete } from "../../state/trash";
import { stored } from "../../storage/store";
import { DeleteButton, once } from "../parts/buttons";
import { plural } from "../parts/format";
import { LabelSelect } from "../parts/LabelSelect";
import { DrawingTile, RowNumber } from "../parts/tiles";

const AT_A_TIME = 48;

/** The user's own examples, the newest first. `before` rows of the data come ahead of them. */
export function Examples({ classes, before }: { classes: string[]; before: number }) {
  const [shown, setShown] = useState(AT_A_TIME);
  const examples = stored.examples.value;
  const all = plural(examples.length, "drawing");
  const deleted = justDeleted.value?.store === "examples" ? justDeleted.value : undefined;
  const newest = examples.map((one, at) => ({ ...one, row: before + at + 1 })).slice(-shown);
  return (
    <>
      <div class="row">
        <h3 class="grow">{all}</h3>
        {deleted && (
          <button class="button small" onClick={once(() => attempt(() => undelete(deleted)))}>
            Bring back {deleted.what}
          </button>
        )}
        {examples.length > 1 && (
          <button
            class="button small"
            onClick={once(() => attempt(() => moveToTrash("examples", examples, all)))}
          >
            <Trash2 /> Delete all
          </button>
        )}
      </div>
      <div class="scroll stack own-gallery">
        <ul class="editable" aria-label="Your examples, the newest first">
          {newest.reverse().map(({ id, label, side, pixels, row }) => (
            <li key={id}>
              <DrawingTile side={side} pixels={pixels} />
              <LabelSelect
                name={`Label of row ${row}`}
                classes={classes}
                value={label}
                onChange={(to) => attempt(() => relabelExample(id, to))}
              />
              <div class="row spread">
                <RowNumber row={row} />
                <DeleteButton what={`row ${row}`} store="examples" records={[{ id }]} />
              </div>
            </li>
          ))}
        </ul>
        {examples.length > shown && (
          <button class="button small" onClick={() => setShown(4 * shown)}>
            Show older drawings
          </button>
        )}
      </div>
    </>
  );
}
