// What is drawn over the diagram: the wires, the chosen unit and the cells that it reads.
import type { Sum, Unit, View, Wire } from "../../../bridge/protocol";
import { boxOfUnit, type Box, type Geometry } from "./geometry";

/** A mark on a tiny cell is made this large, in pixels. */
const SMALLEST_MARK = 7;

export interface Marked {
  unit?: Unit;
  wires?: Wire[];
  field?: Sum["field"];
}

export function Marks({ view, geometry, ...marked }: Marked & { view: View; geometry: Geometry }) {
  const { unit, wires = [], field } = marked;
  const chosen = unit && unit.column < view.columns.length && boxOfUnit(view, geometry, unit);

  /** An output's wires end at its edge, clear of its label. */
  const endAt = (one: Unit) => {
    const box = boxOfUnit(view, geometry, one);
    if (!box) return undefined;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (one.column < view.columns.length) return { x, y };
    return geometry.downwards ? { x, y: box.y } : { x: box.x, y };
  };

  const wire = ({ source, target, share }: Wire, index: number) => {
    const [a, b] = [endAt(source), endAt(target)];
    if (!a || !b) return null;
    const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    const bends = geometry.downwards ? [a.x, y, b.x, y] : [x, a.y, x, b.y];
    const direct = target.column === unit?.column;
    return (
      <path
        key={index}
        class={share < 0 ? "wire negative" : "wire"}
        d={`M${a.x} ${a.y}C${bends.join(" ")} ${b.x} ${b.y}`}
        stroke-width={0.6 + (direct ? 1.6 : 0.8) * Math.abs(share)}
        opacity={direct ? 0.85 : 0.45}
      />
    );
  };

  const before = field && view.columns.at(field.corner.column);
  const partial = before?.is_image && field && field.width < before.tiles.width;
  const patches = Array.from({ length: partial ? field.channels : 0 }, (_, at) => {
    if (!field || field.width === 0) return undefined;
    const corner = { ...field.corner, channel: field.corner.channel + at };
    return boxOfUnit(view, geometry, corner, field.height, field.width);
  });

  return (
    <svg class="marks" aria-hidden="true">
      {wires.map(wire)}
      {patches.map((box, index) => box && <rect key={index} class="field-mark" {...box} />)}
      {chosen && <rect class="unit-mark" rx={3} {...enlarged(chosen)} />}
    </svg>
  );
}

function enlarged({ x, y, width, height }: Box): Box {
  const more = Math.max(2, SMALLEST_MARK - width) / 2;
  return { x: x - more, y: y - more, width: width + 2 * more, height: height + 2 * more };
}
