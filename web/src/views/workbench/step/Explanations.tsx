// What each moment of a step means, in words and in its own numbers.
import type { Moment, Output, Step } from "../../../bridge/protocol";
import { followedWeight, losses, options, weightPlace } from "../../../state/stepping";
import { Chart } from "../../parts/Chart";
import { count, percent } from "../../parts/format";
import { digitsToTell, real } from "../inside/numbers";
import { nameOf, Working } from "../inside/Working";

const LITTLE_LOSS = 0.1;

interface Props {
  step: Step;
  moment: Moment;
}

export function Explanation(props: Props) {
  const Phase = { guess: Guess, loss: Loss, gradient: Gradient, update: Update }[
    props.moment.phase
  ];
  return <Phase {...props} />;
}

const layerOf = ({ before }: Step, column: number) =>
  before.columns.at(column)?.name ?? "the output layer";

function strength({ squared }: Step, value: number, digits = 1): string {
  return squared || !Number.isFinite(value) ? real(value) : percent(value, digits);
}

const best = (outputs: Output[]) => outputs.reduce((a, b) => (b.value > a.value ? b : a));

function Guess({ step, moment: { column, unit, operations } }: Props) {
  const answer = best(step.before.outputs);
  const last = column === step.before.columns.length;
  return (
    <>
      <h3>{last ? `It guesses “${answer.label}”` : `Forward through ${layerOf(step, column)}`}</h3>
      <p>
        {last
          ? `The last layer gives each class a score, its logit. “${answer.label}” has the highest,
            which comes to ${strength(step, answer.value)}.`
          : "Each layer works out its numbers from those of the layer before."}{" "}
        {unit && `This is ${nameOf(step.before, unit)}:`}
      </p>
      <Working operations={operations} />
    </>
  );
}

function Loss({ step }: Props) {
  const { scores, squared, label, loss, classes } = step;
  const guess = scores.find((score) => score.target === 1)?.guess ?? NaN;
  const working = squared
    ? { name: "half the sum of (guess − target)²", formula: "", numbers: [] }
    : { name: `loss, from the guess for “${label}”`, formula: "−log({})", numbers: [guess] };
  return (
    <>
      <h3>The loss is {real(loss)}</h3>
      <p>
        It says how far the guess is from “{label}”. Its gradient says how the loss would grow with
        each logit{squared ? "" : ": guess − target"}.
        {loss < LITTLE_LOSS &&
          " Little is left to learn here. Try another label, or random weights."}
      </p>
      <Working operations={[{ ...working, value: loss }]} />
      <table>
        <thead>
          <tr>
            <th>{scores.length < classes ? `${scores.length} of ${classes}` : "Class"}</th>
            {["Logit", "Guess", "Target", "Gradient"].map((heading) => (
              <th key={heading} class="number">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scores.map(({ label, logit, guess, target, gradient }) => (
            <tr key={label} class={target === 1 ? "target" : undefined}>
              <th scope="row" class="clip">
                {label}
              </th>
              {[logit, guess, target, gradient].map((value, index) => (
                <td key={index} class="number">
                  {real(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Gradient({ step, moment: { column, unit, operations } }: Props) {
  const learns = step.weights.some((weight) => weight.column === column);
  return (
    <>
      <h3>Back through {layerOf(step, column)}</h3>
      <p>
        The diagram now shows gradients: how the loss would grow with each number. From its outputs'
        gradients, the layer works out those of its {learns && "parameters and its "}
        inputs, by the chain rule. {unit && `This is ${nameOf(step.before, unit)}:`}
      </p>
      <Working operations={operations} />
    </>
  );
}

function Update({ step }: Props) {
  const { weights, rate, loss, loss_after, label, parameters } = step;
  const weight = followedWeight.value ?? weights[0];
  const { before, gradient, after } = weight;
  const digits = digitsToTell(before, after);
  const guess = ({ outputs }: Step["before"]) =>
    strength(step, outputs.find((output) => output.label === label)?.value ?? NaN, 2);
  const plain = options.value.optimizer === "sgd";
  const signed = (value: number) => (value < 0 ? `(${real(value)})` : real(value));
  return (
    <>
      <h3>{verdict(step)}</h3>
      <p>
        {plain
          ? `Each of the ${count(parameters)} parameters moves against its gradient.`
          : `AdamW moves each of the ${count(parameters)} parameters by about the rate.`}{" "}
        {!(loss_after <= loss) && "The loss has grown, so try a lower rate. "}
        <select
          aria-label="Weight to follow"
          value={weights.indexOf(weight)}
          onChange={({ currentTarget }) => (weightPlace.value = Number(currentTarget.value))}
        >
          {weights.map(({ column, layer, name }, index) => (
            <option key={index} value={index}>
              {column === step.before.columns.length ? "output" : layer}: {name}
            </option>
          ))}
        </select>
      </p>
      <table>
        <thead>
          <tr>
            <td />
            <th class="number">Before</th>
            <th class="number">After</th>
          </tr>
        </thead>
        <tbody>
          <Change name="This weight" values={[real(before, digits), real(after, digits)]} />
          <Change name="Loss" values={[real(loss), real(loss_after)]} />
          <Change name={`Guess for “${label}”`} values={[guess(step.before), guess(step.after)]} />
        </tbody>
      </table>
      <dl class="working">
        <div>
          <dt>{plain ? "weight − rate × gradient" : "its gradient"}</dt>
          <dd>
            {plain && <span>{`${real(before, digits)} − ${rate} × ${signed(gradient)} = `}</span>}
            <b>{plain ? real(after, digits) : real(gradient)}</b>
          </dd>
        </div>
      </dl>
      {losses.value.length > 2 && <Descent losses={losses.value} />}
    </>
  );
}

function verdict({ loss, loss_after, weights }: Step): string {
  if (weights.every(({ gradient }) => gradient === 0)) return "With no gradient, nothing moves";
  return loss_after <= loss ? "The weights move downhill" : "The step was too long";
}

function Change({ name, values: [before, after] }: { name: string; values: string[] }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td class="number">{before}</td>
      <td class="number">
        <b>{after}</b>
      </td>
    </tr>
  );
}

function Descent({ losses }: { losses: number[] }) {
  const line = { label: "this image", style: 0, x: losses.map((_, at) => at), y: losses };
  return <Chart title="Loss by step" xLabel="Steps" end={5} lines={[line]} />;
}
