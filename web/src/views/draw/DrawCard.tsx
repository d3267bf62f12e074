import { computed } from "@preact/signals";
import { Eraser, ImageUp, Undo2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { clear, gestures, picture, readPicture, undo } from "../../state/drawing";
import { activeModel, live } from "../../state/models";
import { attempt } from "../../state/notices";
import { shownRun } from "../../state/run";
import { FileButton } from "../parts/buttons";
import { Card } from "../parts/Card";
import { Answer } from "./Answer";
import { Glyphs } from "./Glyphs";
import { Pad } from "./Pad";

const runAnswers = computed(() => live.value && Boolean(shownRun.value?.progress?.samples));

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
      <Glyphs />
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
        disabled={gestures.value.length === 0 && !picture.value}
        onClick={undo}
      >
        <Undo2 /> Undo
      </button>
      <FileButton accept="image/*" onFiles={([file]) => attempt(() => readPicture(file))}>
        <ImageUp /> Picture
      </FileButton>
    </div>
  );
}

function onKey(event: KeyboardEvent): void {
  const typing = "select, input:is([type=text], [type=number])";
  if (event.target instanceof Element && event.target.matches(typing)) return;
  const shortcut = (event.ctrlKey || event.metaKey) && !event.shiftKey;
  if (event.key === "Backspace" || (shortcut && event.key === "z")) undo();
  else if (event.key === "Escape" || event.key === "Delete") clear();
  else return;
  event.preventDefault();
}
