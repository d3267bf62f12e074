import { GraduationCap } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Glyph } from "../../bridge/protocol";
import { NO_GLYPH } from "../../state/corrections";
import { answerState, chosenGlyph, reading } from "../../state/drawing";
import { ink } from "../../state/ink";
import { activeModel } from "../../state/models";
import { attempt } from "../../state/notices";
import { teach } from "../../state/teaching";
import { percent } from "../parts/format";
import { LabelSelect } from "../parts/LabelSelect";
import { Tile } from "../parts/tiles";

/** Of more digits than this, only the chosen one is shown. */
const MOST_SHOWN = 4;

/** For each digit: the image that the network sees, a bar per class, and a way to teach it. */
export function Glyphs() {
  const { glyphs = [], classes = activeModel.value?.facts.classes ?? [] } = reading.value ?? {};
  const first = glyphs.length > MOST_SHOWN ? chosenGlyph.value : 0;
  const shown = glyphs.length > MOST_SHOWN ? [glyphs[first]] : glyphs;
  return (
    <div class="glyphs">
      {(shown.length > 0 ? shown : [undefined]).map((glyph, index) => (
        <div key={first + index} class="glyph">
          <figure class="seen">
            {glyph ? (
              <Tile tiles={glyph.image} label={`The network's input, read as ${glyph.label}`} />
            ) : (
              <div class="tile" />
            )}
            <figcaption>What it sees</figcaption>
          </figure>
          <Bars classes={classes} glyph={glyph} />
          {glyph ? (
            <Teach classes={classes} glyph={glyph} ink={ink.value} />
          ) : (
            <p class="keys muted">
              <kbd>Backspace</kbd> undoes a stroke and <kbd>Esc</kbd> clears the pad.
            </p>
          )}
        </div>
      ))}
    </div>
  );
}

function Bars({ classes, glyph }: { classes: string[]; glyph?: Glyph }) {
  const upright = classes.length <= 16 && classes.every((name) => [...name].length <= 2);
  const rows = classes.map((name, index) => ({ name, share: glyph?.probabilities[index] ?? 0 }));
  // Many classes, or words, make a list, with the likeliest first.
  if (!upright) rows.sort((a, b) => b.share - a.share);
  return (
    <ul
      class={upright ? "bars" : "counts"}
      aria-label="Probability per class"
      tabIndex={upright ? undefined : 0}
    >
      {rows.map(({ name, share }) => (
        <li key={name} class={name === glyph?.label ? "top" : undefined}>
          <b title={name}>{name}</b>
          <span class="meter" style={{ "--share": share }} />
          <span class={upright && share < 0.005 ? "unseen" : undefined}>{percent(share, 0)}</span>
        </li>
      ))}
    </ul>
  );
}

function Teach({ classes, glyph, ink }: { classes: string[]; glyph: Glyph; ink: object }) {
  // It belongs to one drawing, and lapses when the ink changes.
  const [choice, setChoice] = useState<{ ink: object; label: string }>();
  const label = choice?.ink === ink && classes.includes(choice.label) ? choice.label : glyph.label;

  const submit = (event: Event) => {
    event.preventDefault();
    if (answerState.peek() === "pending") return;
    attempt(() => teach(glyph, label));
  };
  return (
    <form class="teach row" onSubmit={submit}>
      <label class="row">
        That was a
        <LabelSelect
          classes={classes}
          value={label}
          onChange={(to) => setChoice({ ink, label: to })}
        />
      </label>
      <button class="button small" disabled={label === NO_GLYPH}>
        <GraduationCap /> Teach it
      </button>
      <span class="muted" role="status">
        {glyph.remembered && "Remembered from your drawing."}
      </span>
    </form>
  );
}
