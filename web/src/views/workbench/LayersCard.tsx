import { ArrowDown, ArrowUp, Plus, X } from "lucide-preact";
import type { Layer, Plan, Stage } from "../../bridge/protocol";
import { plan, setSetting } from "../../state/settings";
import { IconButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { count, roughly } from "../parts/format";

const KINDS: Record<Layer["kind"], { title: string; unit?: string; fresh: Partial<Layer> }> = {
  conv: { title: "Convolution", unit: "filters", fresh: { units: 16, size: 3 } },
  pool: { title: "Max pool", fresh: {} },
  norm: { title: "Batch norm", fresh: {} },
  drop: { title: "Dropout", unit: "percent", fresh: { units: 25 } },
  dense: { title: "Dense", unit: "neurons", fresh: { units: 64 } },
};

export function LayersCard() {
  const cost = plan.value?.cost;
  const aside = cost && `${count(cost.parameters)} parameters · about ${roughly(cost.seconds)}`;
  return (
    <Card title="Layers" name="layers" aside={aside}>
      {plan.value && <Editor plan={plan.value} />}
    </Card>
  );
}

function Editor({ plan: { stages, side, impossible, problems } }: { plan: Plan }) {
  const layers = stages.slice(0, -1);
  const problem = problems.layers ?? impossible;

  const add = (kind: Layer["kind"]) => {
    // Layers that need an image go in before the first dense one.
    const firstDense = layers.findIndex((layer) => layer.kind === "dense");
    const needsImage = (kind === "conv" || kind === "pool") && firstDense >= 0;
    const layer = { kind, units: 0, size: 0, ...KINDS[kind].fresh };
    write(layers.toSpliced(needsImage ? firstDense : layers.length, 0, layer));
  };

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
          {layers.map((_, index) => (
            <Row key={index} layers={layers} index={index} />
          ))}
          <tr>
            <th scope="row">Output</th>
            <Sizes stage={stages[layers.length]} />
            <td />
          </tr>
        </tbody>
      </table>
      <div role="status">{problem && <p class="note">{problem}</p>}</div>
      <div class="row">
        {Object.entries(KINDS).map(([kind, { title }]) => (
          <button
            key={kind}
            class="button small"
            aria-label={`Add ${title}`}
            onClick={() => add(kind as Layer["kind"])}
          >
            <Plus /> {title}
          </button>
        ))}
      </div>
    </>
  );
}

function Row({ layers, index }: { layers: Stage[]; index: number }) {
  const layer = layers[index];
  const { title, unit } = KINDS[layer.kind];
  const name = `layer ${index + 1}, ${title}`;
  const swap = (other: number) => write(layers.with(index, layers[other]).with(other, layer));

  const field = (key: "units" | "size", label: string) => (
    <input
      type="number"
      min={1}
      aria-label={`${label} in ${name}`}
      value={layer[key]}
      onChange={({ currentTarget: input }) => {
        const value = Math.max(1, Math.round(input.valueAsNumber || 1));
        write(layers.with(index, { ...layer, [key]: value }));
      }}
    />
  );

  return (
    <tr>
      <th scope="row">
        <div class="row">
          <span class="kind">{title}</span>
          <span class="sizes muted">
            {unit && field("units", unit)} {unit}
            {layer.kind === "conv" && <> of {field("size", "filter side")}</>}
          </span>
        </div>
      </th>
      <Sizes stage={layer} />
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
          disabled={index === layers.length - 1}
          onClick={() => swap(index + 1)}
        />
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          onClick={() => write(layers.toSpliced(index, 1))}
        />
      </td>
    </tr>
  );
}

function Sizes({ stage }: { stage: Pick<Stage, "shape" | "parameters"> }) {
  return (
    <>
      <td class="shape">{stage.shape?.join(" × ") ?? <span class="bad">impossible</span>}</td>
      <td class="number">{stage.parameters ? count(stage.parameters) : "–"}</td>
    </>
  );
}

function write(layers: Layer[]): void {
  const tokens = layers.map(
    ({ kind, units, size }) => kind + (KINDS[kind].unit ? units : "") + (size ? `x${size}` : ""),
  );
  setSetting("layers", tokens.join("-") || "none");
}
