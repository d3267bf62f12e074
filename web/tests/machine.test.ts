import { expect, test } from "vitest";
import type { Pieces, Progress } from "../src/bridge/protocol";
import { atRest, isUnderWay, next, shownState } from "../src/state/runs/machine";
import type { Run, RunEvent } from "../src/state/runs/machine";
import { RUN } from "./records";

const BEGUN: Run = {
  phase: "training",
  record: {
    ...RUN,
    resume: { datasetId: "data", orientation: { dark_on_light: false, transposed: false } },
  },
};

const at = (samples: number) => ({ samples }) as Progress;
const progressed = (samples: number, checkpoint?: Pieces): RunEvent => ({
  type: "progressed",
  progress: at(samples),
  seconds: 1,
  checkpoint,
});
const PLAIN = [
  "recover",
  "stop",
  "halted",
  "trained",
  "saved",
  "refused",
  "cut off",
  "failed",
] as const;
const EVENTS: RunEvent[] = [
  ...PLAIN.map((type) => ({ type })),
  { type: "resume", tab: "second" },
  { type: "numbered", number: 2 },
  progressed(5, { size: 8, pieces: [new ArrayBuffer(8)] }),
];

function after(...events: (RunEvent | (typeof PLAIN)[number])[]): Run {
  return events
    .map((event) => (typeof event === "string" ? { type: event } : event))
    .reduce(next, BEGUN);
}

/** One run in each phase that any sequence of events leads to. */
function everyPhase(): Run[] {
  const found = new Map([[BEGUN.phase, BEGUN]]);
  for (const run of found.values()) {
    for (const other of EVENTS.map((event) => next(run, event))) {
      if (!found.has(other.phase)) found.set(other.phase, other);
    }
  }
  return [...found.values()];
}

test("a run is not done until its model is stored", () => {
  expect(shownState(after("trained"))).toBe("running");
  expect(shownState(after("trained", "saved"))).toBe("done");
});

test("Stop shows once the checkpoint is stored, and is stored once the model is", () => {
  expect(shownState(after("stop"))).toBe("running");
  const halted = after("stop", "halted");
  expect([shownState(halted), halted.record.state]).toEqual(["stopped", "running"]);
  expect(atRest(halted.record).phase).toBe("interrupted");
  expect(after("stop", "halted", "saved").record.state).toBe("stopped");
});

test("a Stop that comes too late leaves the run done", () => {
  expect(after("stop", "trained", "saved").phase).toBe("done");
  expect(after("trained", "stop", "saved").phase).toBe("done");
});

test("a late reply does not overwrite the measured progress", () => {
  const stopped = after("stop", "halted", { type: "saved", progress: at(9) }, progressed(3));
  expect(stopped.record.progress).toEqual(at(9));
});

test("progress without a checkpoint keeps the last one", () => {
  const checkpoint = { size: 8, pieces: [new ArrayBuffer(8)] };
  const { record } = after(progressed(3, checkpoint), progressed(4));
  expect(record.resume?.checkpoint).toBe(checkpoint);
  expect(record.progress).toEqual(at(4));
});

test("a resume that is refused keeps the checkpoint", () => {
  const checkpoint = { size: 8, pieces: [new ArrayBuffer(8)] };
  const run = after(
    progressed(3, checkpoint),
    "cut off",
    { type: "resume", tab: "second" },
    "refused",
  );
  expect([run.phase, run.record.tab]).toEqual(["stopped", "second"]);
  expect(run.record.resume?.checkpoint).toBe(checkpoint);
});

test("a run that is abandoned with its script keeps its curves, and cannot go on", () => {
  for (const run of [after(progressed(3)), after(progressed(3), "stop")]) {
    const { record } = next(run, { type: "abandoned" });
    expect([record.state, record.progress, record.resume]).toEqual(["stopped", at(3), undefined]);
  }
});

test("only an interrupted run has a model to recover", () => {
  const recovering = everyPhase().filter((run) => next(run, { type: "recover" }) !== run);
  expect(recovering.map((run) => run.phase)).toEqual(["interrupted"]);
});

test("every phase is reached, and only done and failed are final", () => {
  const final = everyPhase().filter((run) => EVENTS.every((event) => next(run, event) === run));
  expect(everyPhase()).toHaveLength(8);
  expect(final.map((run) => run.phase).sort()).toEqual(["done", "failed"]);
  expect(everyPhase().filter((run) => !run.record.resume)).toEqual(final);
});

test("a crash leaves any run under way stopped, and able to resume", () => {
  const underWay = everyPhase().filter(isUnderWay);
  expect(underWay).toHaveLength(4);
  for (const run of underWay) {
    const crashed = next(run, { type: "cut off" });
    expect(shownState(crashed)).toBe("stopped");
    expect(next(crashed, { type: "resume", tab: "first" }).phase).toBe("training");
  }
});

test("no event changes the run that it is given", () => {
  for (const run of everyPhase()) {
    const before = JSON.stringify(run);
    for (const event of EVENTS) next(run, event);
    expect(JSON.stringify(run)).toBe(before);
  }
});
