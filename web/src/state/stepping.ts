// Step: Python trains a copy of the network on one image, and the page walks through its record.
import { computed, effect, signal } from "@preact/signals";
import type { Step, StepRecipe } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { reading } from "./drawing";
import { wetGesture } from "./ink";
import { oneAtATime, type Outcome } from "./latest";
import { activeModel, answering } from "./models";
import { chosenNetwork, image, presumedLabel, subject } from "./subject";

/** The pause lets the next stroke go first. */
const PAUSE_MS = 150;

export const stepInView = signal(false);
export const step = signal<Outcome<Step>>({});
/** The loss before each of this copy's steps, and after the last. */
export const losses = signal<number[]>([]);
/** The place in the step's moments. */
export const moment = signal(0);
/** The place in the step's weights. At first it is the output's. */
export const weightPlace = signal(-1);
export const followedWeight = computed(() => {
  const weights = step.value.reply?.weights;
  return weights?.at(weightPlace.value) ?? weights?.at(-1);
});
export const options = signal<Omit<StepRecipe, "label">>({
  optimizer: "sgd",
  rate: "",
  untrained: false,
});

export const classes = computed(
  () => reading.value?.classes ?? activeModel.value?.facts.classes ?? [],
);
const classesKey = computed(() => JSON.stringify(classes.value));

/** The pad's answer may change during a run. The label stays while the image and classes do. */
const task = computed(() => {
  void classesKey.value;
  return image.value && { label: presumedLabel.peek() };
});
const chosenLabel = signal<{ task?: object; label: string }>();

export const label = computed(() => {
  const chosen = chosenLabel.value;
  return chosen && chosen.task === task.value ? chosen.label : task.value?.label;
});

export function chooseLabel(wanted: string): void {
  chosenLabel.value = { task: task.peek(), label: wanted };
}

/** Whether the next request starts from a new copy. */
let fresh = true;

export const stepAgain = oneAtATime(
  () => {
    if (!fresh) return ask("stepping.another");
    fresh = false;
    return ask("stepping.first", subject(), { ...options.peek(), label: label.peek() ?? "" });
  },
  (outcome) => {
    const { reply } = outcome;
    if (reply) {
      const earlier = reply.number === 1 ? [reply.loss] : losses.peek();
      losses.value = [...earlier, reply.loss_after];
      keepPhase(reply);
    }
    step.value = outcome;
  },
);

/** A network with other layers has other moments. */
function keepPhase({ moments }: Step): void {
  const former = step.peek().reply?.moments ?? moments;
  if (former.length === moments.length) return;
  const phase = former.at(moment.peek())?.phase ?? "update";
  moment.value = moments.findIndex((one) => one.phase === phase);
}

export function startOver(): void {
  fresh = true;
  stepAgain();
}

export function watchSteps(): void {
  // The copy outlasts a visit to another tab, unless what it was made from has changed meanwhile.
  const outdated = signal(true);
  effect(() => {
    void [image.value, label.value, options.value, chosenNetwork.value, answering.value];
    outdated.value = true;
  });
  effect(() => {
    if (!outdated.value || !stepInView.value || !answering.value || wetGesture.value) return;
    const timer = setTimeout(() => {
      outdated.value = false;
      startOver();
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
