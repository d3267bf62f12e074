import { computed } from "@preact/signals";
import { Camera, Eraser, ImageUp, Undo2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { clear, readPicture, undo } from "../../state/drawing";
import { canUndo } from "../../state/ink";
import { activeModel, liveRun } from "../../state/models";
import { shownRun } from "../../state/runs/current";
import { FileButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { Answer } from "./Answer";
import { Glyphs } from "./Glyphs";
import { Learn } from "./Learn";
import { Pad } from "./Pad";
import { Transcript } from "./Transcript";

/** A file input that asks for the camera gets it only on such a device. */
const IS_HANDHELD = matchMedia("(pointer: coarse)").matches;

const runAnswers = computed(() =>
  Boolean(liveRun.value && shownRun.value?.record.progress?.samples),
);

export function DrawCard() {
  useEffect(() => addEventListener("keydown", onKey), []);
  return (
    <Card title="Draw" name="draw" step={3} aside={<Answerer />}>
      <div class="easel">
        <Pad />
        <div class="easel-side">
          <Answer />
          <Tools />
        </div>
      </div>
      <Transcript />
      <Glyphs />
      <Learn />
    </Card>
  );
}

function Answerer() {
  const name = runAnswers.value ? "The run in training" : activeModel.value?.name;
  if (!name) return null;
  return (
    <span class="clip" title={name}>
      Answering: <b>{name}</b>
    </span>
  );
}

function Tools() {
  return (
    <div class="tools">
      <button class="button" data-testid="clear" title="Clear (Esc)" onClick={clear}>
        <Eraser /> Clear
      </button>
      <button
        class="button"
        title="Undo (Ctrl+Z or Backspace)"
        disabled={!canUndo.value}
        onClick={undo}
      >
        <Undo2 /> Undo
      </button>
      <FileButton accept="image/*" onFiles={([file]) => void readPicture(file)}>
        <ImageUp /> Picture
      </FileButton>
      {IS_HANDHELD && (
        <FileButton
          accept="image/*"
          capture="environment"
          onFiles={([file]) => void readPicture(file)}
        >
          <Camera /> Camera
        </FileButton>
      )}
    </div>
  );
}

/** The keys are the pad's while the focus is in this card, or nowhere, as it is after a stroke. */
function onKey(event: KeyboardEvent): void {
  if (document.querySelector("dialog[open]")) return;
  const mine = "body, .draw-card :not(select, option)";
  if (event.target instanceof Element && !event.target.matches(mine)) return;
  const shortcut = (event.ctrlKey || event.metaKey) && !event.shiftKey;
  if (event.key === "Backspace" || (shortcut && event.key === "z")) undo();
  else if (event.key === "Escape" || event.key === "Delete") clear();
  else return;
  event.preventDefault();
}
