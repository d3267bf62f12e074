import { Maximize2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { brief, lossAxis, type Axis } from "./axes";
import { IconButton } from "./buttons";
import { Dialog } from "./Dialog";
import { percent } from "./format";
import { DASH, look, type Line } from "./lines";
import { Plot } from "./Plot";

const Y_LABELS = { linear: "Loss", log: "Loss, log scale", share: "Accuracy" };

interface Props {
  title: string;
  lines: Line[];
  /** The least that the x axis reaches, such as the samples of a run that is under way. */
  end?: number;
  /** Without one, the lines are losses, and get the axis that suits them. */
  axis?: Axis;
  xLabel?: string;
}

export function Chart({
  title,
  lines,
  end = 1,
  axis = lossAxis(lines),
  xLabel = "Samples trained",
}: Props) {
  const [enlarged, setEnlarged] = useState(false);
  const last = ({ y }: Line) => {
    const value = y.at(-1);
    return value === undefined ? "–" : axis === "share" ? percent(value) : brief(value);
  };
  const endings = lines.map((line) => ` ${line.label} ends at ${last(line)}.`).join("");
  const plot = {
    ...{ lines, end, axis, xLabel, yLabel: Y_LABELS[axis] },
    description: `${title} against ${xLabel.toLowerCase()}.${endings}`,
  };
  return (
    <figure class="chart">
      <figcaption>
        <b>{title}</b>
        <Legend lines={lines} />
        <IconButton
          icon={Maximize2}
          label={`Enlarge the chart ${title}`}
          onClick={() => setEnlarged(true)}
        />
      </figcaption>
      <Plot {...plot} />
      {enlarged && (
        <Dialog full title={title} onClose={() => setEnlarged(false)}>
          <Legend lines={lines} value={last} />
          <Plot {...plot} />
        </Dialog>
      )}
    </figure>
  );
}

function Legend({ lines, value }: { lines: Line[]; value?: (line: Line) => string }) {
  return (
    <div class={lines.length > 2 ? "legend long" : "legend"}>
      {lines.map((line, index) => (
        <span key={index} title={line.label}>
          <Swatch style={line.style} dashed={line.dashed} />
          <span class="clip">{line.label}</span>
          {value && <b>{value(line)}</b>}
        </span>
      ))}
    </div>
  );
}

export function Swatch({ style, dashed }: Pick<Line, "style" | "dashed">) {
  const { colour, marker } = look(style);
  return (
    <svg class="swatch" viewBox="-12 -5 24 10" aria-hidden="true" stroke={colour}>
      <path d="M-12 0h24" stroke-width="2" stroke-dasharray={dashed ? DASH.join(" ") : "none"} />
      <path d={marker} fill={dashed ? "var(--card)" : colour} stroke-width={dashed ? 1.2 : 0} />
    </svg>
  );
}
