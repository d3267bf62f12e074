import { Contrast, FlipHorizontal2 } from "lucide-preact";
import type { DatasetView } from "../../bridge/protocol";
import { reorient, type Data } from "../../state/data";
import { attempt } from "../../state/notices";
import { count, plural } from "../parts/format";
import { palette } from "../parts/palette";
import { Tile } from "../parts/tiles";
import { HowRead, Notes } from "./HowRead";

export function Summary({ data }: { data: Data }) {
  const { record, view } = data;
  const { transposed, dark_on_light } = record.orientation;
  return (
    <>
      <div>
        <p class="figure">
          {count(view.rows)} <small>images</small>
        </p>
        <p class="muted clip" title={record.name}>
          {record.name} · {view.side} × {view.side} ·{" "}
          {plural(view.counts.length, "class", "classes")}
        </p>
      </div>
      <ClassCounts counts={view.counts} />
      <ul class="examples" aria-label="Example images">
        {view.example_labels.map((label, index) => (
          <li key={index} title={label}>
            <Tile tiles={view.examples} index={index} label={label} ink={palette.value.ink} />
          </li>
        ))}
      </ul>
      <div class="row">
        <button
          class="button small"
          aria-pressed={transposed}
          title="For images that lie on their side, mirrored, as EMNIST's do"
          onClick={() => attempt(() => reorient({ transposed: !transposed }))}
        >
          <FlipHorizontal2 /> Transpose
        </button>
        <InvertButton
          pressed={dark_on_light}
          onClick={() => attempt(() => reorient({ dark_on_light: !dark_on_light }))}
        />
      </div>
      <Notes notes={view.how.notes} />
      <HowRead data={data} />
    </>
  );
}

export function InvertButton({ pressed, onClick }: { pressed: boolean; onClick: () => void }) {
  return (
    <button
      class="button small"
      aria-pressed={pressed}
      title="For a file in which ink is the low values"
      onClick={onClick}
    >
      <Contrast /> Invert
    </button>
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
