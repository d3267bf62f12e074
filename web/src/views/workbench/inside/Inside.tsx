import { signal } from "@preact/signals";
import { Dices } from "lucide-preact";
import { choose } from "../../../state/corrections";
import { data } from "../../../state/data";
import { chosenGlyph, reading } from "../../../state/drawing";
import { diagram } from "../../../state/inside";
import { attempt } from "../../../state/notices";
import { step } from "../../../state/stepping";
import { chosenNetwork, example, nextExample } from "../../../state/subject";
import { Segments } from "../../parts/buttons";
import { count } from "../../parts/format";
import { StepView } from "../step/StepView";
import { Sums } from "./Sums";

type Mode = "sums" | "step";
const mode = signal<Mode>("sums");

export function Inside() {
  const { networks = 1 } = (mode.value === "sums" ? diagram : step).value.reply ?? {};
  return (
    <>
      <div class="row toolbar">
        <Segments<Mode>
          label="What to watch"
          options={[
            ["sums", "Sums"],
            ["step", "Step"],
          ]}
          value={mode.value}
          onChange={(key) => (mode.value = key)}
        />
        <ImageChoice />
        {networks > 1 && <NetworkChoice networks={networks} />}
      </div>
      {mode.value === "sums" ? <Sums /> : <StepView />}
    </>
  );
}

function ImageChoice() {
  const glyphs = reading.value?.glyphs ?? [];
  const shown = example.value;
  const value = shown ? -1 : chosenGlyph.value;
  return (
    <>
      {(glyphs.length > 1 || shown) && (
        <select
          aria-label="Image to look at"
          value={value}
          onChange={({ currentTarget }) => choose(glyphs[Number(currentTarget.value)])}
        >
          {shown && <option value={-1}>{`Row ${count(shown.row)}: ${shown.label}`}</option>}
          {glyphs.map(({ label }, index) => (
            <option key={index} value={index}>
              {glyphs.length > 1 ? `Drawing ${index + 1} of ${glyphs.length}` : "Drawing"}: {label}
            </option>
          ))}
        </select>
      )}
      {data.value && (
        <button class="button small" onClick={() => attempt(nextExample)}>
          <Dices /> {shown ? "Another example" : "Take an example"}
        </button>
      )}
    </>
  );
}

function NetworkChoice({ networks }: { networks: number }) {
  return (
    <label class="row">
      <span class="muted">{networks} networks vote. Look into</span>
      <select
        value={chosenNetwork.value < networks ? chosenNetwork.value : 0}
        onChange={({ currentTarget }) => (chosenNetwork.value = Number(currentTarget.value))}
      >
        {Array.from({ length: networks }, (_, index) => (
          <option key={index} value={index}>
            {index + 1}
          </option>
        ))}
      </select>
    </label>
  );
}
