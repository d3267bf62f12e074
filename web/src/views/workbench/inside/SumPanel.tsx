// The chosen unit's sum, in real numbers.
import { useState } from "preact/hooks";
import type { Column, Diagram, Patch, Sum, Unit } from "../../../bridge/protocol";
import { chosenUnit } from "../../../state/inside";
import { count, plural } from "../../parts/format";
import { WholeNumber } from "../../parts/WholeNumber";
import { real, terse } from "./numbers";
import { Sheet } from "./Sheet";
import { nameOf, Working } from "./Working";

export function SumPanel({ diagram, sum }: { diagram: Diagram; sum: Sum }) {
  const { unit, patches, terms, pictures, operations } = sum;
  const column = diagram.columns.at(unit.column);
  return (
    <section class="sum" aria-label="The chosen sum">
      <div class="row sum-head">
        <h3>
          {column
            ? `In ${unit.column ? column.name : "the image"}`
            : `The ${nameOf(diagram, unit)}`}
        </h3>
        {column && <Place column={column} unit={unit} />}
        {chosenUnit.value && (
          <button class="button small" onClick={() => (chosenUnit.value = undefined)}>
            Back to the answer
          </button>
        )}
      </div>
      <div class="sum-body">
        {patches && <Patches key={unit.column} patches={patches} sum={sum} />}
        {pictures && (
          <div class="product">
            <Picture name="Inputs" pictures={pictures} />
            <span aria-hidden="true">×</span>
            <Picture name="Weights" pictures={pictures} />
            <span aria-hidden="true">=</span>
            <Picture name="Products" pictures={pictures} />
          </div>
        )}
        {terms && <Terms diagram={diagram} sum={sum} terms={terms} />}
        {sum.opaque && (
          <p class="muted">
            {column?.name} is a layer of your own, so only its result is known here. Step shows its
            code at work.
          </p>
        )}
        <Working operations={operations} />
      </div>
    </section>
  );
}

/** Reaches every unit, also those that the diagram has no room for. */
function Place({ column, unit }: { column: Column; unit: Unit }) {
  const { channels, tiles, is_image } = column;
  const axes: [keyof Unit, string, number][] = [
    ["channel", is_image ? "channel" : "neuron", channels],
    ["y", "row", tiles.height],
    ["x", "column", tiles.width],
  ];
  const now = chosenUnit.value?.column === unit.column ? chosenUnit.value : unit;
  return axes.map(
    ([axis, name, size]) =>
      size > 1 && (
        <label key={axis} class="muted">
          {name}{" "}
          <WholeNumber
            label={`The chosen ${name}`}
            range={{ low: 0, high: size - 1 }}
            value={now[axis]}
            onValue={(value) => (chosenUnit.value = { ...now, [axis]: Math.min(value, size - 1) })}
          />
        </label>
      ),
  );
}

const KEYS = { Inputs: "inputs", Weights: "weights", Products: "products" } as const;

function Picture(props: { name: keyof typeof KEYS; pictures: NonNullable<Sum["pictures"]> }) {
  return (
    <figure>
      <figcaption>{props.name}</figcaption>
      <Sheet tiles={props.pictures[KEYS[props.name]]} label={`${props.name} of the sum`} />
    </figure>
  );
}

interface TermsProps {
  diagram: Diagram;
  sum: Sum;
  terms: NonNullable<Sum["terms"]>;
}

function Terms({ diagram, sum, terms }: TermsProps) {
  const { height = 0, width = 0, channels = 0 } = sum.field ?? {};
  const others = height * width * channels - terms.length;
  const listed = terms.reduce((total, { input, weight }) => total + input * weight, 0);
  return (
    <div class="terms scroll" tabIndex={0} role="region" aria-label="Terms, the largest first">
      <table>
        <thead>
          <tr>
            <th>From</th>
            <th class="number">Input</th>
            <th class="number">Weight</th>
            <th class="number">Product</th>
          </tr>
        </thead>
        <tbody>
          {terms.map(({ source, input, weight }, index) => (
            <tr key={index}>
              <th scope="row">{nameOf(diagram, source).replace("channel", "ch.")}</th>
              <td class="number">{real(input)}</td>
              <td class="number">{real(weight)}</td>
              <td class={input * weight < 0 ? "number negative" : "number positive"}>
                {real(input * weight)}
              </td>
            </tr>
          ))}
        </tbody>
        {others > 0 && (
          <tfoot>
            <tr>
              <th scope="row" colSpan={3}>
                {count(others)} smaller ones
              </th>
              <td class="number">{real(sum.operations[0].value - listed)}</td>
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}

function Patches({ patches, sum }: { patches: Patch[]; sum: Sum }) {
  const [channel, setChannel] = useState<number>();
  const patch = patches.find((one) => one.channel === channel) ?? patches[0];
  const { inputs, weights, total } = patch;
  const others = (sum.field?.channels ?? 1) - 1;
  if (!weights) return <Numbers name="Inputs" rows={inputs} />;
  const products = inputs.map((row, y) => row.map((input, x) => input * weights[y][x]));
  return (
    <div class="stack patches" style={{ "--cells": inputs.length }}>
      <div class="product">
        <Numbers name="Inputs" rows={inputs} />
        <span aria-hidden="true">×</span>
        <Numbers name="Weights" rows={weights} />
        <span aria-hidden="true">=</span>
        <Numbers name="Products" rows={products} />
      </div>
      {others > 0 && (
        <p class="muted">
          <label>
            Input channel{" "}
            <select
              value={patch.channel}
              onChange={({ currentTarget }) => setChannel(Number(currentTarget.value))}
            >
              {patches.map((one) => (
                <option key={one.channel} value={one.channel}>
                  {one.channel}
                </option>
              ))}
            </select>
          </label>{" "}
          adds {real(total)}, and {plural(others, "other")} {others > 1 ? "add" : "adds"}{" "}
          {real(sum.operations[0].value - total)}.
        </p>
      )}
    </div>
  );
}

function Numbers({ name, rows }: { name: string; rows: number[][] }) {
  const reach = Math.max(1e-30, ...rows.flat().map(Math.abs));
  return (
    <table class="numbers">
      <caption>{name}</caption>
      <tbody>
        {rows.map((row, y) => (
          <tr key={y}>
            {row.map((value, x) => (
              <td
                key={x}
                class={value < 0 ? "negative" : undefined}
                style={{ "--share": Math.abs(value) / reach }}
                title={real(value, 6)}
              >
                {terse(value)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
