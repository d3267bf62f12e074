import { CircleAlert, RefreshCw, TriangleAlert, X } from "lucide-preact";
import { dismissError, errorMessage } from "../state/notices";
import { switchToUpdate } from "../state/offline";
import { running } from "../state/run";
import { storageTrouble } from "../storage/store";
import { IconButton } from "./parts/buttons";

const STORAGE_TROUBLE = {
  full: "The browser's storage is full",
  denied: "The browser denies this page its storage",
};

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
  const update = running.value ? undefined : switchToUpdate.value;
  return (
    <div role="status">
      {trouble && (
        <div class="banner warning">
          <TriangleAlert />
          <p>
            {STORAGE_TROUBLE[trouble]}, so nothing is being kept. Training still works: download
            your model before you close this tab.
          </p>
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
