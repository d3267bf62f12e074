import { ArrowRight, Download, Trash2, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Suspects } from "../../bridge/protocol";
import { data, dataClasses } from "../../state/data";
import { download } from "../../state/download";
import { attempt } from "../../state/notices";
import {
  applyFixes,
  check,
  decide,
  downloadData,
  fixes,
  forgetCheck,
  listedFixes,
} from "../../state/suspects";
import { IconButton } from "../parts/buttons";
import { Dialog } from "../parts/Dialog";
import { count, percent, plural } from "../parts/format";
import { LabelSelect } from "../parts/LabelSelect";
import { palette } from "../parts/palette";
import { ProgressBar } from "../parts/ProgressBar";
import { RowNumber, Tile } from "../parts/tiles";

const AT_A_TIME = 60;

export function SuspectsDialog({ onClose }: { onClose: () => void }) {
  const status = check.value;
  const rows = plural(data.value?.view.rows ?? 0, "row");
  const cancel = () => {
    forgetCheck();
    onClose();
  };
  return (
    <Dialog title="Suspect labels" onClose={onClose}>
      {!status && <p class="muted">The data has changed. Close this, and check it again.</p>}
      {status?.state === "working" && (
        <>
          <div class="row spread">
            <p class="muted grow">
              Checking {rows}, each with a network that has not trained on it.
            </p>
            <button class="button small" onClick={cancel}>
              Cancel
            </button>
          </div>
          <ProgressBar label="Checking the labels" share={status.share} />
        </>
      )}
      {status?.state === "refused" && <p class="note">{status.message}</p>}
      {status?.state === "done" &&
        (status.suspects.count === 0 ? (
          <p>All {rows} look like their labels.</p>
        ) : (
          <Findings suspects={status.suspects} rows={rows} onClose={onClose} />
        ))}
    </Dialog>
  );
}

function Findings(props: { suspects: Suspects; rows: string; onClose: () => void }) {
  const { suspects, rows, onClose } = props;
  const [shown, setShown] = useState(AT_A_TIME);
  const decided = [...fixes.value.values()];
  const dropped = decided.filter((label) => label === undefined).length;
  const open = suspects.shown.slice(0, shown).filter(({ row }) => !fixes.value.has(row));
  const decideAll = (relabel: boolean) => {
    for (const { row, answer } of open) decide(row, relabel ? { label: answer } : {});
  };
  const apply = () => {
    onClose();
    attempt(applyFixes);
  };
  return (
    <>
      <p class="muted">
        {count(suspects.count)} of {rows} look like another class than their own, the likeliest slip
        first. Further down, it is mostly the network that is wrong.
      </p>
      <div class="row">
        <button class="button small" disabled={open.length === 0} onClick={() => decideAll(true)}>
          <ArrowRight /> Relabel all {count(open.length)}
        </button>
        <button class="button small" disabled={open.length === 0} onClick={() => decideAll(false)}>
          <Trash2 /> Drop all {count(open.length)}
        </button>
      </div>
      <div class="scroll stack own-gallery">
        <ul class="editable" aria-label="Suspect rows">
          {suspects.shown.slice(0, shown).map(({ row }, index) => (
            <Suspect key={row} suspects={suspects} index={index} />
          ))}
        </ul>
        {shown < suspects.shown.length && (
          <button class="button small" onClick={() => setShown(shown + AT_A_TIME)}>
            Show more
          </button>
        )}
        {shown >= suspects.shown.length && suspects.count > suspects.shown.length && (
          <p class="muted">The others are in suspects.csv.</p>
        )}
      </div>
      <div class="row">
        <p class="muted grow tally" role="status">
          {count(decided.length - dropped)} relabelled, {count(dropped)} dropped
        </p>
        <button class="button small" onClick={() => download(suspects.file, "suspects.csv")}>
          <Download /> suspects.csv
        </button>
        <button
          class="button small"
          disabled={decided.length === 0}
          onClick={() => attempt(() => downloadData("cleaned.csv", listedFixes()))}
        >
          <Download /> cleaned.csv
        </button>
        <button class="button small primary" disabled={decided.length === 0} onClick={apply}>
          Use the cleaned data
        </button>
      </div>
    </>
  );
}

function Suspect({ suspects, index }: { suspects: Suspects; index: number }) {
  const { row, label, answer, confidence } = suspects.shown[index];
  const [fixed, now] = [fixes.value.has(row), fixes.value.get(row)];
  const relabel = (to: string) => decide(row, to === label ? undefined : { label: to });
  return (
    <li data-fix={fixed ? (now === undefined ? "dropped" : "relabelled") : undefined}>
      <Tile tiles={suspects.images} index={index} ink={palette.value.ink} />
      <RowNumber row={row} />
      <div
        class="clip"
        title={`Labelled ${label}, but ${percent(confidence, 0)} likelier ${answer}`}
      >
        seems <b>{answer}</b>
      </div>
      <LabelSelect
        name={`Label of row ${row}`}
        classes={dataClasses.value}
        value={now ?? label}
        disabled={fixed && now === undefined}
        onChange={relabel}
      />
      <div class="row">
        <button
          class="button small"
          aria-label={fixed ? `Keep row ${row} as it was` : `Relabel row ${row} as ${answer}`}
          onClick={() => relabel(fixed ? label : answer)}
        >
          {fixed ? <Undo2 /> : <ArrowRight />}
          <span class="clip">{fixed ? label : answer}</span>
        </button>
        <IconButton
          icon={Trash2}
          label={`Drop row ${row}`}
          disabled={fixed && now === undefined}
          onClick={() => decide(row, {})}
        />
      </div>
    </li>
  );
}
