import type { Operation, Unit, View } from "../../../bridge/protocol";
import { real, worked } from "./numbers";

/** Each operation with its numbers, from the top down. */
export function Working({ operations }: { operations: Operation[] }) {
  return (
    <dl class="working">
      {operations.map((operation, index) => (
        <div key={index}>
          <dt>{operation.name}</dt>
          <dd>
            {operation.formula && <span>{worked(operation)} = </span>}
            <b>{real(operation.value)}</b>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Counted from 0, as in the code. */
export function nameOf({ columns, outputs }: View, { column, y, x, channel }: Unit): string {
  if (column === columns.length) {
    return `output “${outputs.find(({ index }) => index === channel)?.label ?? channel}”`;
  }
  if (!columns[column].is_image) return `neuron ${channel}`;
  return column === 0 ? `pixel (${y}, ${x})` : `channel ${channel} at (${y}, ${x})`;
}
