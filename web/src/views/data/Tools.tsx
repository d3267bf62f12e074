import { Download, FilePlus2, FolderOpen, FolderPlus, PenLine, SearchCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { dataState, readFiles, type Data } from "../../state/data";
import { attempt } from "../../state/notices";
import { addFiles, drawingData } from "../../state/own";
import { check, checkLabels, downloadData } from "../../state/suspects";
import { FileButton } from "../parts/buttons";
import { SuspectsDialog } from "./Suspects";

/** What can be done with loaded data. It is folded away, so that the card stays plain. */
export function Tools({ data: { record } }: { data: Data }) {
  const [checking, setChecking] = useState(false);
  const reading = dataState.value === "reading";
  const openSuspects = () => {
    if (!check.peek() || check.peek()?.state === "refused") void checkLabels();
    setChecking(true);
  };
  return (
    <>
      <details open={record.drawn !== undefined || undefined}>
        <summary>Add to it, clean it, or make your own</summary>
        <fieldset class="data-tools" disabled={reading}>
          <button class="button small" onClick={() => (drawingData.value = { join: true })}>
            <PenLine /> Draw it
          </button>
          <button class="button small" onClick={openSuspects}>
            <SearchCheck /> Suspect labels
          </button>
          <FileButton multiple look="small" onFiles={addFiles}>
            <FilePlus2 /> Add files
          </FileButton>
          <FileButton folder look="small" onFiles={addFiles}>
            <FolderPlus /> Add a folder
          </FileButton>
          <FileButton folder look="small" onFiles={readFiles}>
            <FolderOpen /> Choose a folder
          </FileButton>
          <button class="button small" onClick={() => attempt(() => downloadData("train.csv"))}>
            <Download /> As train.csv
          </button>
        </fieldset>
      </details>
      {checking && <SuspectsDialog onClose={() => setChecking(false)} />}
    </>
  );
}
