import type { DatasetView } from "../../bridge/protocol";
import { readFiles, reorient, sameOrientation, type Data } from "../../state/data";
import { activeModel } from "../../state/models";
import { attempt } from "../../state/notices";
import type { DatasetRecord } from "../../storage/records";
import { find } from "../../storage/store";
import { count, plural } from "../parts/format";
import { palette } from "../parts/palette";
import { Tile } from "../parts/tiles";
import { HowRead, Notes, TurnButtons } from "./HowRead";
import { Tools } from "./Tools";

export function Summary({ data }: { data: Data }) {
  const { record, view, pick } = data;
  return (
    <>
      <div>
        <p class="figure">
          {count(view.rows)} <small>{view.rows === 1 ? "image" : "images"}</small>
        </p>
        <p class="muted clip" title={record.name}>
          {record.name} · {view.side} × {view.side} ·{" "}
          {plural(view.counts.length, "class", "classes")}
        </p>
      </div>
      <ClassCounts counts={view.counts} />
      <ul class="examples" aria-label="Example images">
        {view.example_labels.map((label, index) => (
          <li
            key={index}
            title={`Row ${count(view.example_rows[index])}: ${label}`}
            data-row={view.example_rows[index]}
          >
            <Tile tiles={view.examples} index={index} label={label} ink={palette.value.ink} />
          </li>
        ))}
      </ul>
      <TurnButtons {...record.orientation} onTurn={(turn) => attempt(() => reorient(turn))} />
      <TrainAgain record={record} />
      <Notes notes={view.how.notes} unread={view.how.unread} />
      <div>
        {record.drawn?.length !== record.rows && (
          <HowRead how={view.how} side={view.side} pick={pick} onRead={readFiles} />
        )}
        <Tools data={data} />
      </div>
    </>
  );
}

/** Turning the data changes no model. */
function TrainAgain({ record }: { record: DatasetRecord }) {
  const model = activeModel.value;
  const run = find("runs", model?.run);
  const [then, now] = [run?.orientation, record.orientation];
  if (!model || !then || run?.dataName !== record.name) return null;
  if (sameOrientation(then, now)) return null;
  return (
    <p class="note">
      {model.name} learnt these images as they were before. Train again for a model that sees them
      this way.
    </p>
  );
}

function ClassCounts({ counts }: Pick<DatasetView, "counts">) {
  const most = Math.max(...counts.map(([, rows]) => rows));
  return (
    <ul class="counts" aria-label="Images per class" tabIndex={counts.length > 10 ? 0 : undefined}>
      {counts.map(([label, rows]) => (
        <li key={label}>
          <b title={label}>{label}</b>
          <span class="meter" style={{ "--share": rows / most }} />
          <span>{count(rows)}</span>
        </li>
      ))}
    </ul>
  );
}
