// What the user does to the pad, and the answer for its ink.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Reading } from "../bridge/protocol";
import { Interrupted, job } from "../bridge/python";
import { change } from "./change";
import { corrected, chosenIn } from "./corrections";
import {
  allStrokes,
  BLANK,
  blank,
  ink,
  putInk,
  replaceInk,
  takeBack,
  wetGesture,
  type Gesture,
} from "./ink";
import { answering, liveRun, liveMoment } from "./models";
import { dismissError, report, withdraw } from "./notices";
import { decodePicture } from "./picture";
import { ready } from "./runtime";
import { lessonsVersion } from "./teaching";

/** Strokes are in a square of this side, whatever size the pad has on screen. */
export const PAD_SIDE = 500;
const GUESS_EVERY_MS = { idle: 100, training: 300 };
const MOST_REQUESTS = 2;
/** More glyphs than this are not read again as a run goes on, which would slow it down. */
const MOST_LIVE_GLYPHS = 12;

const answer = signal<Reading>();
/** With the user's corrections. */
export const reading = computed(() => answer.value && corrected(answer.value));
/** The index of the glyph that the user has picked, or else of the first. */
export const chosenGlyph = computed(() => chosenIn(reading.value?.glyphs ?? []) ?? 0);
/** How far the reading of a picture has come, while it is at work. */
export const pictureProgress = signal<number>();
const pending = signal(false);

export const answerState = computed(() => {
  if (pending.value) return "pending";
  if (!reading.value?.glyphs.length) return "empty";
  return reading.value.sure ? "sure" : "unsure";
});

/** Replies to an earlier version of the ink or the model are dropped. */
let version = 0;
let pictureVersion = 0;
let requests = 0;
let askAgain = false;
let outdated = new AbortController();
let guessTimer: ReturnType<typeof setTimeout> | undefined;

export function penDown(gesture: Gesture): void {
  edit(() => {
    if (ink.peek().picture) answer.value = undefined;
    wetGesture.value = gesture;
  });
}

export function penMoved(): void {
  guessTimer ??= setTimeout(
    () => {
      guessTimer = undefined;
      if (requests === 0) askForAnswer();
    },
    GUESS_EVERY_MS[liveRun.peek() ? "training" : "idle"],
  );
}

export function penUp(): void {
  const gesture = wetGesture.peek();
  if (gesture) edit(() => putInk({ gestures: [...ink.peek().gestures, gesture] }));
}

export function undo(): void {
  edit(takeBack);
}

export function clear(): void {
  edit(() => putInk(BLANK));
}

export async function readPicture(file: File): Promise<void> {
  const mine = ++pictureVersion;
  version++;
  change(() => {
    dismissError();
    pending.value = true;
    pictureProgress.value = 0;
  });
  try {
    const decoded = await decodePicture(file);
    if (mine !== pictureVersion) return;
    edit(() => {
      answer.value = undefined;
      putInk({ gestures: [], picture: decoded });
    });
  } catch (error) {
    report(error, "pad");
    change(outdate);
  }
}

export function watchDrawing(): void {
  effect(() => {
    // A run that has only just begun has no weights of its own to ask.
    if (ready.value && answering.value !== "run") untracked(outdate);
  });
  lessonsVersion.subscribe(outdate);
  // The weights move on during a run: the answer follows, without going back to pending.
  liveMoment.subscribe(() => {
    const glyphs = answer.peek()?.glyphs.length ?? Infinity;
    if (requests === 0 && glyphs <= MOST_LIVE_GLYPHS) askForAnswer();
  });
}

function edit(update: () => void): void {
  pictureVersion++;
  change(() => {
    withdraw("pad");
    update();
    outdate();
  });
}

function outdate(): void {
  version++;
  outdated.abort();
  outdated = new AbortController();
  pictureProgress.value = ink.peek().picture && 0;
  clearTimeout(guessTimer);
  guessTimer = undefined;
  pending.value = !blank.peek();
  if (!pending.peek()) answer.value = undefined;
  else if (!wetGesture.peek()) askForAnswer();
}

function askForAnswer(): void {
  if (!ready.peek()) return;
  askAgain = requests >= MOST_REQUESTS;
  if (askAgain) return;
  const asked = version;
  const show = (next?: Reading) => {
    change(() => {
      answer.value = next;
      pictureProgress.value = undefined;
      pending.value = wetGesture.peek() !== undefined;
    });
  };
  requests++;
  request()
    .then(
      (next) => {
        if (asked === version) show(next);
      },
      (error: unknown) => {
        if (asked !== version || error instanceof Interrupted) return;
        if (ink.peek().picture) replaceInk(BLANK);
        show();
        report(error, "pad");
      },
    )
    .finally(() => {
      requests--;
      if (askAgain) askForAnswer();
    });
}

async function request(): Promise<Reading | undefined> {
  const [{ picture }, run, { signal }] = [ink.peek(), liveRun.peek(), outdated];
  // A stroke that is half drawn looks like nothing, and is not worth cutting up.
  if (!picture) return job({ signal }, "drawing.strokes", run, allStrokes(), !wetGesture.peek());
  const onProgress = (share: number) => {
    if (!signal.aborted && pending.peek()) change(() => (pictureProgress.value = share));
  };
  return (
    (await job({ signal, onProgress }, "drawing.picture", run, picture.id, undefined)) ??
    job({ signal, onProgress }, "drawing.picture", run, picture.id, await picture.pixels())
  );
}
