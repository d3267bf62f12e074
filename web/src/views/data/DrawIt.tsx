import { useSignal } from "@preact/signals";
import { CornerDownLeft, Eraser, Plus, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { data, dataClasses } from "../../state/data";
import type { Gesture } from "../../state/ink";
import { attempt, messageOf } from "../../state/notices";
import {
  addClass,
  addDrawing,
  baseName,
  baseOf,
  drawingData,
  finishDrawing,
  namedClasses,
} from "../../state/own";
import { stored } from "../../storage/store";
import { IconButton, Segments } from "../parts/buttons";
import { Dialog } from "../parts/Dialog";
import { count } from "../parts/format";
import { Examples } from "./Examples";
import { Sketch } from "./Sketch";

const byName = new Intl.Collator("en", { numeric: true });

export function DrawIt({ join }: { join: boolean }) {
  const gestures = useSignal<Gesture[]>([]);
  const [picked, pick] = useState<string>();
  const [problem, setProblem] = useState("");
  const [loaded, examples, base] = [data.value, stored.examples.value, baseOf()];
  const joined = join ? base : undefined;
  const classes = [
    ...new Set([
      ...(joined ? dataClasses.value : []),
      ...examples.map(({ label }) => label),
      ...namedClasses.value,
    ]),
  ].sort(byName.compare);
  const chosen = picked !== undefined && classes.includes(picked) ? picked : classes.at(0);
  const blank = gestures.value.length === 0;

  const add = (label = chosen) => {
    const drawn = gestures.peek();
    if (drawn.length === 0) return;
    if (label === undefined) return setProblem("Name a class first: what is this a drawing of?");
    gestures.value = [];
    setProblem("");
    addDrawing(drawn.flat(), label, join).catch((error: unknown) => {
      if (gestures.peek().length === 0) gestures.value = drawn;
      setProblem(messageOf(error) || "That drawing was not added. Try again.");
    });
  };
  const undo = () => (gestures.value = gestures.peek().slice(0, -1));
  const onKeyDown = (event: KeyboardEvent) => {
    if (!(event.target instanceof HTMLCanvasElement) || event.altKey) return;
    const { key, ctrlKey, metaKey } = event;
    if (key === "Backspace" || ((ctrlKey || metaKey) && key === "z")) undo();
    else if (ctrlKey || metaKey) return;
    else if (key === "Enter" || key === " ") add();
    else if (key === "Delete" || (key === "Escape" && !blank)) gestures.value = [];
    else if (classes.includes(key)) add(key);
    else return;
    event.preventDefault();
  };
  const onNewClass = (event: Event) => {
    event.preventDefault();
    const field = (event.currentTarget as HTMLFormElement).elements[0] as HTMLInputElement;
    const text = field.value;
    if (!text.trim()) return;
    field.value = "";
    setProblem("");
    addClass(text).then(pick, (error: unknown) => setProblem(messageOf(error)));
  };

  return (
    <Dialog title="Draw it" onClose={() => (drawingData.value = undefined)}>
      {base && loaded && (
        <Segments
          label="Start from"
          options={[
            [true, `Add to ${shortened(baseName(loaded.record))}`],
            [false, "Start empty"],
          ]}
          value={join}
          onChange={(value) => (drawingData.value = { join: value })}
        />
      )}
      <div class="draw-it" onKeyDown={onKeyDown}>
        <div class="stack">
          <form class="row" onSubmit={onNewClass}>
            <input
              class="grow"
              type="text"
              aria-label="Name of a new class"
              placeholder="Name a class, such as star"
              autofocus={classes.length === 0}
            />
            <button class="button small">
              <Plus /> Add class
            </button>
          </form>
          <div class="row classes scroll" role="group" aria-label="Class to draw">
            {classes.map((label) => (
              <button
                key={label}
                class="button small"
                aria-pressed={label === chosen}
                onClick={() => pick(label)}
              >
                <span class="clip">{label}</span>
                <small>({count(examples.filter((one) => one.label === label).length)})</small>
              </button>
            ))}
          </div>
          <p class="muted">
            Draw one, press Enter, and draw the next. Ten of each class are a good start. For a
            class of one character, its own key adds the drawing too.
          </p>
          {problem && (
            <p class="note" role="alert">
              {problem}
            </p>
          )}
        </div>
        <div class="stack">
          <Sketch gestures={gestures} hint={chosen === undefined ? "" : `Draw “${chosen}”`} />
          <div class="row">
            <button class="button grow" disabled={blank} onClick={() => add()}>
              <CornerDownLeft /> Add drawing
            </button>
            <IconButton icon={Undo2} label="Undo a stroke" disabled={blank} onClick={undo} />
            <IconButton
              icon={Eraser}
              label="Wipe the pad"
              disabled={blank}
              onClick={() => (gestures.value = [])}
            />
          </div>
        </div>
      </div>
      <Examples classes={classes} before={joined?.rows ?? 0} />
      <button class="button primary" onClick={() => attempt(() => finishDrawing(join))}>
        Done
      </button>
    </Dialog>
  );
}

function shortened(name: string): string {
  return name.length > 24 ? `${name.slice(0, 23)}…` : name;
}
