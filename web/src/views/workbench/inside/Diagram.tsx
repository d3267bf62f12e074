// A network from its pixels to its outputs: tiles on one canvas, under a button for each column.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Column, Unit, View } from "../../../bridge/protocol";
import { percent } from "../../parts/format";
import { palette } from "../../parts/palette";
import { useWidth } from "../../parts/useWidth";
import { arrange, cellAt, tileAt, within, type Box, type Geometry, type Grid } from "./geometry";
import { Marks, type Marked } from "./Marks";
import { real, terse } from "./numbers";
import { paintTiles, prepare } from "./paint";

const WRITERS = {
  shares: (value: number) => (Number.isFinite(value) ? percent(value, 0) : real(value)),
  numbers: terse,
  gradients: (value: number) => real(value, Math.abs(value) < 1e-3 ? 1 : 2),
};

interface Props extends Marked {
  view: View;
  classes: number;
  /** How the outputs' values are written. */
  outputs: keyof typeof WRITERS;
  /** Of the columns, in rem. */
  height: number;
  /** Step lights up one column, and dims those that it has not reached. */
  current?: number;
  reached?: (column: number) => boolean;
  onChoose: (unit: Unit) => void;
}

export function Diagram(props: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const rem = useMemo(
    () => parseFloat(getComputedStyle(document.documentElement).fontSize),
    [width],
  );
  const geometry = useMemo(
    () => arrange(props.view, width, props.height * rem, rem),
    [props.view, props.height, width, rem],
  );
  return (
    <div
      ref={frame}
      class={geometry.downwards ? "diagram downwards" : "diagram"}
      data-named={geometry.named || undefined}
      role="group"
      aria-label="Diagram of the network"
      style={{ height: `${width ? geometry.height : (props.height + 4) * rem}px` }}
    >
      {width > 0 && <Parts {...props} geometry={geometry} width={width} />}
    </div>
  );
}

function Parts({ geometry, width, ...props }: Props & { geometry: Geometry; width: number }) {
  const { view, unit, current, reached = () => true, onChoose } = props;
  const { grids, captions, height } = geometry;
  const last = view.columns.length;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = prepare(canvas.current, width, height);
    view.columns.forEach(({ tiles }, index) => {
      const zeros = () => ({ ...tiles, pixels: tiles.pixels.map(() => 128) });
      if (context) paintTiles(context, reached(index) ? tiles : zeros(), grids[index]);
    });
  }, [geometry, palette.value, grids.map((_, index) => reached(index)).join()]);

  const captionLook = (index: number) => ({
    class: index === (current ?? unit?.column) ? "caption current" : "caption",
    style: at(captions[index]),
  });
  const sizes = view.outputs.map(({ value }) => Math.abs(value));
  const fullBar = props.outputs === "gradients" ? Math.max(...sizes) : 1;
  const some = view.outputs.length < props.classes ? `${view.outputs.length} of ` : "";
  return (
    <>
      <canvas ref={canvas} aria-hidden="true" />
      {view.columns.map((column, index) => (
        <div key={index}>
          <ColumnButton {...{ column, index, unit, onChoose }} grid={grids[index]} />
          <p {...captionLook(index)}>
            <b title={column.name}>{column.name}</b>
            {column.after.length > 0 && <span>{column.after.join(", ")}</span>}
            {column.caption && <span>{column.caption}</span>}
            {column.is_image && <span>{`${column.tiles.height} × ${column.tiles.width}`}</span>}
          </p>
        </div>
      ))}
      {view.outputs.map((output, index) => (
        <OutputButton
          key={output.index}
          label={output.label}
          text={reached(last) ? WRITERS[props.outputs](output.value) : ""}
          share={reached(last) ? output.value / fullBar : 0}
          box={tileAt(grids[last], index)}
          pressed={unit?.column === last && unit.channel === output.index}
          onClick={() => onChoose({ column: last, y: 0, x: 0, channel: output.index })}
        />
      ))}
      <p {...captionLook(last)}>
        <b>output</b>
        <span>{`${some}${props.classes} classes`}</span>
      </p>
      <Marks {...{ view, geometry, unit }} wires={props.wires} field={props.field} />
    </>
  );
}

function at({ x, y, width, height }: Box) {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

interface ColumnProps extends Pick<Props, "unit" | "onChoose"> {
  column: Column;
  index: number;
  grid: Grid;
}

function ColumnButton({ column, index, grid, unit, onChoose }: ColumnProps) {
  const { tiles, first, name, caption, is_image } = column;
  const mine = unit?.column === index ? unit : undefined;

  const onClick = (event: MouseEvent & { currentTarget: HTMLElement }) => {
    if (event.detail === 0) return onChoose(mine ?? column.strongest); // by the keyboard
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const { index: tile, x, y } = cellAt(grid, tiles, event.clientX - left, event.clientY - top);
    onChoose({ column: index, y, x, channel: first + tile });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const arrows: Partial<Record<string, number[]>> = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
    };
    const [down, across] = arrows[event.key] ?? [0, 0];
    const pages = Number(event.key === "PageDown") - Number(event.key === "PageUp");
    if (!down && !across && !pages) return;
    event.preventDefault();
    if (!mine) return onChoose(column.strongest);
    const further = is_image ? pages : (down + pages) * grid.across + across;
    onChoose({
      column: index,
      y: within(mine.y + down, tiles.height),
      x: within(mine.x + across, tiles.width),
      channel: within(mine.channel + further, column.channels),
    });
  };

  return (
    <button
      class="column"
      style={at(grid)}
      aria-label={index === 0 ? "The image" : `Layer ${index}, ${name}: ${caption}`}
      aria-pressed={mine !== undefined}
      onClick={onClick}
      onKeyDown={onKeyDown}
    />
  );
}

interface OutputProps {
  label: string;
  text: string;
  /** Of its bar, with the value's sign. */
  share: number;
  box: Box;
  pressed: boolean;
  onClick: () => void;
}

function OutputButton({ label, text, share, box, pressed, onClick }: OutputProps) {
  return (
    <button
      class={share < 0 ? "output negative" : "output"}
      style={{ ...at(box), "--share": Math.min(1, Math.abs(share) || 0) }}
      title={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <span class="unseen">Output </span>
      <b class="clip">{label}</b> <span>{text}</span>
    </button>
  );
}
