import { Undo2 } from "lucide-preact";
import { pruneDatasets } from "../../../state/data";
import { deletions, undoDeletion } from "../../../state/library";
import { attempt } from "../../../state/notices";
import { emptyTrash } from "../../../state/trash";
import type { TrashRecord } from "../../../storage/records";
import { once } from "../../parts/buttons";

export function Trash() {
  if (deletions.value.length === 0) return null;
  return (
    <details>
      <summary>
        Trash <span class="badge">{deletions.value.length}</span>
      </summary>
      <div class="stack">
        <div class="row spread">
          <p class="muted">What you delete stays here for a day.</p>
          <EmptyTrashButton />
        </div>
        <ul class="list scroll">
          {deletions.value.map((entry) => (
            <li key={entry.id}>
              <p class="grow">Deleted {entry.what}</p>
              <UndoButton entry={entry} />
            </li>
          ))}
        </ul>
      </div>
    </details>
  );
}

export function UndoButton({ entry }: { entry: TrashRecord }) {
  return (
    <button
      class="button small"
      aria-label={`Undo deleting ${entry.what}`}
      onClick={once(() => attempt(() => undoDeletion(entry)))}
    >
      <Undo2 /> Undo
    </button>
  );
}

export function EmptyTrashButton() {
  const empty = () => attempt(() => emptyTrash().then(pruneDatasets));
  return (
    <button class="button small danger" onClick={once(empty)}>
      Empty the trash
    </button>
  );
}
