import { ArrowDown, ArrowUp, Plus, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LayerKind, Plan, Stage } from "../../bridge/protocol";
import { parse, spell, withNew, wordsOf } from "../../state/layers";
import { form, overrides, plan, setSetting } from "../../state/settings";
import { IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { count, roughly } from "../parts/format";

export function LayersCard() {
  const cost = plan.value?.cost;
  const aside = cost && `${count(cost.parameters)} parameters · about ${roughly(cost.seconds)}`;
  return (
    <Card title="Layers" name="layers" aside={aside}>
      {plan.value && form.value && <Editor plan={plan.value} kinds={form.value.layers} />}
    </Card>
  );
}

/** The rows come from the setting itself, so an edit never waits for Python, or its approval. */
function Editor({ plan, kinds }: { plan: Plan; kinds: LayerKind[] }) {
  const { stages, side, impossible, problems, defaults } = plan;
  const words = wordsOf(overrides.value.layers ?? defaults.layers);
  const problem = problems.layers ?? impossible;

  return (
    <>
      <table class="layers">
        <thead>
          <tr>
            <th>Layer</th>
            <th>Output</th>
            <th class="number">Parameters</th>
            <td />
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Image</th>
            <Sizes stage={{ shape: [side, side, 1], parameters: 0 }} />
            <td />
          </tr>
          {words.map((_, index) => (
            <Row key={index} words={words} index={index} kinds={kinds} stage={stages.at(index)} />
          ))}
          <tr>
            <th scope="row">Output</th>
            <Sizes stage={stages.at(words.length)} />
            <td />
          </tr>
        </tbody>
      </table>
      <div role="status">{problem && <p class="note">{problem}</p>}</div>
      <div class="row">
        {kinds.map((kind) => (
          <button
            key={kind.token}
            class="button small"
            aria-label={`Add ${kind.title}`}
            onClick={() => write(withNew(words, kind, kinds))}
          >
            <Plus /> {kind.title}
          </button>
        ))}
      </div>
    </>
  );
}

interface RowProps {
  words: string[];
  index: number;
  kinds: LayerKind[];
  stage?: Stage;
}

function Row({ words, index, kinds, stage }: RowProps) {
  const layer = parse(words[index], kinds);
  const title = layer?.kind.title ?? words[index];
  const name = `layer ${index + 1}, ${title}`;
  const swap = (other: number) => write(words.with(index, words[other]).with(other, words[index]));

  return (
    <tr>
      <th scope="row">
        <div class="row">
          <span class="kind">{title}</span>
          <span class="sizes muted">
            {layer?.kind.options.map((option, at) => (
              <label key={option.name}>
                <WholeNumber
                  label={`${option.name} in ${name}`}
                  range={option}
                  value={layer.numbers[at]}
                  onValue={(value) =>
                    write(words.with(index, spell(layer.kind, layer.numbers.with(at, value))))
                  }
                />{" "}
                {option.name}{" "}
              </label>
            ))}
          </span>
        </div>
      </th>
      <Sizes stage={stage} />
      <td class="actions">
        <IconButton
          icon={ArrowUp}
          label={`Move ${name} up`}
          disabled={index === 0}
          onClick={() => swap(index - 1)}
        />
        <IconButton
          icon={ArrowDown}
          label={`Move ${name} down`}
          disabled={index === words.length - 1}
          onClick={() => swap(index + 1)}
        />
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          onClick={() => write(words.toSpliced(index, 1))}
        />
      </td>
    </tr>
  );
}

interface WholeNumberProps {
  label: string;
  range: { low: number; high: number };
  value: number;
  onValue: (value: number) => void;
}

/** Counts from each keystroke: on a touch screen, a tap on a button doesn't end the typing. */
function WholeNumber({ label, range, value, onValue }: WholeNumberProps) {
  const field = useRef<HTMLInputElement>(null);
  const show = () => {
    if (field.current && field.current.valueAsNumber !== value) field.current.value = `${value}`;
  };
  useLayoutEffect(show, [value]);
  return (
    <input
      ref={field}
      type="number"
      min={range.low}
      max={range.high}
      aria-label={label}
      aria-invalid={value < range.low || value > range.high}
      onInput={({ currentTarget: input }) => {
        if (/^\d{1,9}$/.test(input.value)) onValue(input.valueAsNumber);
      }}
      onBlur={show}
    />
  );
}

function Sizes({ stage }: { stage?: Stage }) {
  return (
    <>
      <td class="shape">{stage?.shape.join(" × ") ?? "–"}</td>
      <td class="number">{stage?.parameters ? count(stage.parameters) : "–"}</td>
    </>
  );
}

function write(words: string[]): void {
  setSetting("layers", words.join("-") || "none");
}
