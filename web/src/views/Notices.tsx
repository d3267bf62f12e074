import { CircleAlert, RefreshCw, TriangleAlert, X } from "lucide-preact";
import { scriptState } from "../state/code/running";
import { dismissError, errorMessage } from "../state/notices";
import { switchToUpdate } from "../state/offline";
import { running } from "../state/runs/current";
import { anyTraining } from "../state/runs/others";
import { dismissDeleted, justDeleted, trash } from "../state/trash";
import { storageTrouble, type Trouble } from "../storage/store";
import { IconButton } from "./parts/buttons";
import { EmptyTrashButton, UndoButton } from "./workbench/library/Trash";

const NOT_KEPT =
  "so nothing is being kept. Training still works: download your model before you close this tab.";

const STORAGE_TROUBLE: Record<Trouble, string> = {
  full: `The browser's storage is full, ${NOT_KEPT}`,
  denied: `The browser denies this page its storage, ${NOT_KEPT}`,
  outdated: `A newer Inkling has taken over the storage, ${NOT_KEPT} Then update this page.`,
  blocked: "An older Inkling is still open in another tab. Close that tab, and this one goes on.",
};

export function UndoToast() {
  const entry = justDeleted.value;
  return (
    <div role="status">
      {entry && (
        <div class="toast undo">
          <p>Deleted {entry.what}.</p>
          <UndoButton entry={entry} />
          <IconButton icon={X} label="Close" onClick={dismissDeleted} />
        </div>
      )}
    </div>
  );
}

export function ErrorToast() {
  const message = errorMessage.value;
  return (
    <div class="toast" data-testid="error" role="alert" hidden={!message}>
      {message && (
        <>
          <CircleAlert />
          <p>{message}</p>
          <IconButton icon={X} label="Dismiss" onClick={dismissError} />
        </>
      )}
    </div>
  );
}

export function Banners() {
  const trouble = storageTrouble.value;
  const atWork = running.value || anyTraining.value || scriptState.value === "running";
  const update = atWork ? undefined : switchToUpdate.value;
  return (
    <div role="status">
      {trouble && (
        <div class="banner warning">
          <TriangleAlert />
          <p>{STORAGE_TROUBLE[trouble]}</p>
          {trouble === "full" && trash.value.length > 0 && <EmptyTrashButton />}
        </div>
      )}
      {update && (
        <div class="banner">
          <RefreshCw />
          <p>A new version of Inkling is ready. Updating reloads the page.</p>
          <button class="button small" onClick={update}>
            Update now
          </button>
        </div>
      )}
    </div>
  );
}
