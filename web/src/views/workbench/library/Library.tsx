import { computed, signal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { deleteEntries, entries, hasCurves, type Entry } from "../../../state/library";
import { attempt } from "../../../state/notices";
import { once } from "../../parts/buttons";
import { Chart } from "../../parts/Chart";
import { plural, size } from "../../parts/format";
import { Combine } from "./Combine";
import { bytesOf, EntryRow, trainsInAnyTab, StarterRow } from "./EntryRow";
import { Kept } from "./Kept";

const COMPARED_AT_FIRST = 4;
const MOST_DIFFERENCES = 2;
const ROWS_AT_A_TIME = 12;

/** The user's own ticks, by entry. */
const ticked = signal<Partial<Record<string, boolean>>>({});

/** The oldest first, so that a new run leaves the others' colours as they are. */
const compared = computed(() =>
  entries.value
    .filter(hasCurves)
    .filter(({ id }, index) => ticked.value[id] ?? index < COMPARED_AT_FIRST)
    .reverse(),
);

export function Library() {
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const all = entries.value;
  return (
    <>
      {all.some(hasCurves) && <Comparison />}
      <section class="stack" aria-labelledby="entries-title">
        <div class="row spread">
          <h3 id="entries-title">
            Runs and models{" "}
            {all.length > 0 && (
              <span class="muted">{size(all.reduce((sum, one) => sum + bytesOf(one), 0))}</span>
            )}
          </h3>
          {all.length > 1 && <DeleteAll doomed={all.filter((entry) => !trainsInAnyTab(entry))} />}
        </div>
        <ul class="list entries">
          {all.slice(0, rows).map((entry) => (
            <EntryRow
              key={entry.id}
              entry={entry}
              style={compared.value.indexOf(entry)}
              onCompare={(wanted) => (ticked.value = { ...ticked.value, [entry.id]: wanted })}
            />
          ))}
          {all.length > rows && (
            <li>
              <button class="button small" onClick={() => setRows(4 * rows)}>
                Show older ones
              </button>
              <span class="muted">{all.length - rows} more</span>
            </li>
          )}
          <StarterRow />
        </ul>
        {all.length === 0 && (
          <p class="muted">Each run is listed here with its model, to compare with the others.</p>
        )}
        <Combine />
      </section>
      <Kept />
    </>
  );
}

/** The settings that tell the compared runs apart, if they are few enough for a legend. */
function differences(): string[] {
  const all = compared.value.map(({ run }) => run?.progress?.settings ?? {});
  const keys = Object.keys(all.at(0) ?? {}).filter((key) =>
    all.some((settings) => settings[key] !== all[0][key]),
  );
  return keys.length > MOST_DIFFERENCES ? [] : keys;
}

function Comparison() {
  const keys = differences();
  const lines = (curve: "accuracy" | "validation_loss") =>
    compared.value
      .map(({ name, run }, style) => ({
        label: [name, ...keys.map((key) => `${key}=${run?.progress?.settings[key]}`)].join(" · "),
        style,
        x: run?.progress?.curves.samples ?? [],
        y: run?.progress?.curves[curve] ?? [],
      }))
      .filter(({ y }) => y.length > 0);
  return (
    <div class="charts">
      <Chart title="Validation accuracy" axis="share" lines={lines("accuracy")} />
      <Chart title="Validation loss" lines={lines("validation_loss")} />
    </div>
  );
}

function DeleteAll({ doomed }: { doomed: Entry[] }) {
  const what = plural(doomed.length, "run or model", "runs and models");
  return (
    <button
      class="button small"
      aria-label={`Delete all: ${what}`}
      disabled={doomed.length === 0}
      onClick={once(() => attempt(() => deleteEntries(doomed, what)))}
    >
      <Trash2 /> Delete all
    </button>
  );
}
