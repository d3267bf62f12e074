import { ArrowDown, ArrowUp, Plus, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { LayerKind, Plan, Stage } from "../../bridge/protocol";
import { parse, spell, withNew, wordsOf } from "../../state/layers";
import { overrides, setSetting } from "../../state/settings";
import { IconButton } from "../parts/buttons";
import { count, roughly } from "../parts/format";
import { WholeNumber } from "../parts/WholeNumber";

/** The rows come from the setting itself, so an edit never waits for Python, or its approval. */
export function LayerEditor({ plan, kinds }: { plan: Plan; kinds: LayerKind[] }) {
  const { stages, side, impossible, problems, defaults, cost } = plan;
  const words = wordsOf(overrides.value.layers ?? defaults.layers);
  const problem = problems.layers ?? impossible;

  return (
    <section class="stack layer-editor" aria-label="Layer editor">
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
      <div role="status">
        {problem ? (
          <p class="note">{problem}</p>
        ) : (
          cost && (
            <p class="muted">
              {count(cost.parameters)} parameters · about {roughly(cost.seconds)} to train
            </p>
          )
        )}
      </div>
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
    </section>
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
  const row = useRef<HTMLTableRowElement>(null);
  /** The focus goes with the layer, so that it can be moved again. */
  const move = (by: -1 | 1) => {
    const target = by < 0 ? row.current?.previousElementSibling : row.current?.nextElementSibling;
    write(words.with(index, words[index + by]).with(index + by, words[index]));
    const [up, down] = target?.querySelectorAll("button") ?? [];
    (by < 0 ? [up, down] : [down, up]).find((button) => !button.disabled)?.focus();
  };

  return (
    <tr ref={row}>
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
          onClick={() => move(-1)}
        />
        <IconButton
          icon={ArrowDown}
          label={`Move ${name} down`}
          disabled={index === words.length - 1}
          onClick={() => move(1)}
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
