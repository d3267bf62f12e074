// The life of one run, as a pure function of what happens to it.
import type { Pieces, Progress } from "../../bridge/protocol";
import type { RunRecord } from "../../storage/records";

export type Phase =
  | "training"
  | "halting" // Stop was pressed, and the checkpoint is not stored yet
  | "measuring" // halted, while its model so far is measured and stored
  | "finishing" // trained to the end, while its model is stored
  | "interrupted" // its worker or its tab went before its model was stored
  | "stopped"
  | "done"
  | "failed";

export interface Run {
  phase: Phase;
  record: RunRecord;
}

export type RunEvent =
  | { type: "resume"; tab: string }
  | { type: "recover" }
  | { type: "numbered"; number: number }
  | { type: "progressed"; progress: Progress; seconds: number; checkpoint?: Pieces }
  | { type: "stop" }
  | { type: "halted" }
  | { type: "trained" }
  | { type: "saved"; progress?: Progress }
  /** Its checkpoint would not open, as on other data. It is worth keeping all the same. */
  | { type: "refused" }
  /** Python crashed, or another tab has resumed it. */
  | { type: "cut off" }
  /** Its script was stopped, and it can't go on without the script. */
  | { type: "abandoned" }
  | { type: "failed" };

/** An event that a phase doesn't list changes nothing: it is a late reply, or a second click. */
const TRANSITIONS: Record<Phase, Partial<Record<RunEvent["type"], Phase>>> = {
  training: {
    numbered: "training",
    progressed: "training",
    stop: "halting",
    trained: "finishing",
    refused: "stopped",
    abandoned: "stopped",
    "cut off": "interrupted",
    failed: "failed",
  },
  halting: {
    numbered: "halting",
    progressed: "halting",
    halted: "measuring",
    trained: "finishing",
    refused: "stopped",
    abandoned: "stopped",
    "cut off": "interrupted",
    failed: "failed",
  },
  measuring: { saved: "stopped", refused: "stopped", "cut off": "interrupted", failed: "failed" },
  finishing: { saved: "done", "cut off": "interrupted", failed: "failed" },
  interrupted: { resume: "training", recover: "measuring" },
  stopped: { resume: "training" },
  done: {},
  failed: {},
};

/** What each phase is called in the page's `data-state`, and in the stored record. */
const NAMES: Record<Phase, { shown: RunRecord["state"]; stored: RunRecord["state"] }> = {
  training: { shown: "running", stored: "running" },
  halting: { shown: "running", stored: "running" },
  finishing: { shown: "running", stored: "running" },
  measuring: { shown: "stopped", stored: "running" },
  interrupted: { shown: "stopped", stored: "running" },
  stopped: { shown: "stopped", stored: "stopped" },
  done: { shown: "done", stored: "done" },
  failed: { shown: "failed", stored: "failed" },
};

export function next(run: Run, event: RunEvent): Run {
  const phase = TRANSITIONS[run.phase][event.type];
  if (!phase) return run;
  const record = { ...updated(run.record, event), state: NAMES[phase].stored };
  if (phase === "done" || phase === "failed" || event.type === "abandoned") {
    record.resume = undefined;
  }
  return { phase, record };
}

/** A stored run that no tab is training. */
export function atRest(record: RunRecord): Run {
  return { phase: record.state === "running" ? "interrupted" : record.state, record };
}

export function shownState({ phase }: Run): RunRecord["state"] {
  return NAMES[phase].shown;
}

export function isUnderWay({ phase }: Run): boolean {
  return "cut off" in TRANSITIONS[phase];
}

function updated(record: RunRecord, event: RunEvent): RunRecord {
  switch (event.type) {
    case "resume":
      return { ...record, tab: event.tab, shelved: false };
    case "numbered":
      return { ...record, number: event.number };
    case "progressed": {
      const { progress, seconds, checkpoint } = event;
      const resume = checkpoint && record.resume ? { ...record.resume, checkpoint } : record.resume;
      return { ...record, progress, seconds, resume };
    }
    case "saved":
      return { ...record, progress: event.progress ?? record.progress };
    default:
      return record;
  }
}
