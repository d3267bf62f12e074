// The diagram of the network, and the evidence. They are asked for only while they can be seen.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Diagram, Evidence, Unit } from "../bridge/protocol";
import { ask } from "../bridge/python";
import { answerState } from "./drawing";
import { wetGesture } from "./ink";
import { oneAtATime, type Outcome } from "./latest";
import { answering, liveMoment, liveRun } from "./models";
import { watchSteps } from "./stepping";
import { chosenNetwork, image, subject, watchSubject } from "./subject";

/** The pause lets the next stroke go before the evidence, which takes longer than an answer. */
const PAUSE_MS = 150;
/** Following a run's weights takes at most this share of the time. */
const TRAINING_SHARE = 0.015;

export const diagram = signal<Outcome<Diagram>>({});
export const evidence = signal<Outcome<Evidence>>({});
export const diagramInView = signal(false);
export const evidenceInView = signal(false);
/** Without one, the sum that is shown is the answer's. */
export const chosenUnit = signal<Unit>();

/** What the pictures that are in view took to make. */
function cost(): number {
  const seconds = (shown: Outcome<{ seconds: number }>) => shown.reply?.seconds ?? 0;
  return (
    (diagramInView.peek() ? seconds(diagram.peek()) : 0) +
    (evidenceInView.peek() ? seconds(evidence.peek()) : 0)
  );
}

/** The choice ends with a network that has no such unit. */
async function diagramOfChoice(): Promise<Diagram> {
  const asked = chosenUnit.peek();
  const reply = await ask("inside.diagram", subject(), asked);
  if (!reply.has_chosen && chosenUnit.peek() === asked) chosenUnit.value = undefined;
  return reply;
}

export function watchInside(): void {
  watchSubject();
  watchSteps();
  const askForDiagram = oneAtATime(diagramOfChoice, (outcome) => (diagram.value = outcome));
  const askForEvidence = oneAtATime(
    () => ask("inside.evidence", subject()),
    (outcome) => (evidence.value = outcome),
  );

  // The diagram follows the pen, unless a run needs the time. Then it waits for the answer too.
  const waitsForPen = computed(() =>
    Boolean((wetGesture.value ?? answerState.value === "pending") && liveRun.value),
  );
  effect(() => {
    void [image.value, chosenNetwork.value, chosenUnit.value];
    if (diagramInView.value && answering.value && !waitsForPen.value) untracked(askForDiagram);
  });
  effect(() => {
    void [image.value, chosenNetwork.value];
    if (!evidenceInView.value || !answering.value || wetGesture.value) return;
    const timer = setTimeout(askForEvidence, PAUSE_MS);
    return () => clearTimeout(timer);
  });
  let followed = 0;
  liveMoment.subscribe(() => {
    const rested = performance.now() - followed >= (1000 * cost()) / TRAINING_SHARE;
    if (document.hidden || wetGesture.peek() || !rested) return;
    followed = performance.now();
    if (diagramInView.peek()) askForDiagram();
    if (evidenceInView.peek()) askForEvidence();
  });
}
