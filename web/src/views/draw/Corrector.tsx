import { X } from "lucide-preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Reading } from "../../bridge/protocol";
import { choose, chosenIn, correct, NO_GLYPH } from "../../state/corrections";
import { IconButton } from "../parts/buttons";
import { LabelSelect } from "../parts/LabelSelect";

const MOST_KEYS = 16;

/** The text, in which a glyph is picked by a click or the arrow keys, and given its right class. */
export function Corrector({ reading: { glyphs, classes } }: { reading: Reading }) {
  const id = useId();
  const text = useRef<HTMLDivElement>(null);
  const chosen = chosenIn(glyphs);
  useLayoutEffect(() => {
    const [list, option] = [text.current, text.current?.querySelector("[aria-selected=true]")];
    if (list && option) bringIntoView(list, option.getBoundingClientRect());
  }, [chosen]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = chosen ?? -1;
    const lineStarts = glyphs.flatMap((one, index) => (one.before.includes("\n") ? [index] : []));
    const moves: Record<string, number | undefined> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: lineStarts.findLast((start) => start < at) ?? 0,
      ArrowDown: lineStarts.find((start) => start > at) ?? at,
      Home: 0,
      End: glyphs.length - 1,
      Enter: glyphs.findIndex((glyph, index) => index > at && !glyph.sure),
    };
    const label = ["Delete", "Backspace"].includes(event.key) ? NO_GLYPH : event.key;
    const next = moves[event.key];
    if (next !== undefined) choose(glyphs[next] ?? glyphs[chosen ?? 0]);
    else if (label !== NO_GLYPH && !classes.includes(label)) return;
    else if (chosen !== undefined) correct(glyphs[chosen], label);
    event.preventDefault();
    event.stopPropagation(); // Delete and Backspace are otherwise the pad's
  };

  return (
    <>
      <div
        ref={text}
        class="read-text"
        role="listbox"
        aria-label="What was read. Arrows pick a digit, Enter the next unsure one; type to correct it"
        aria-orientation="horizontal"
        aria-activedescendant={chosen === undefined ? undefined : `${id}-${chosen}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {glyphs.flatMap((glyph, index) => [
          glyph.before,
          <span
            key={index}
            id={`${id}-${index}`}
            role="option"
            class={glyph.label === NO_GLYPH ? "struck" : glyph.sure ? undefined : "doubted"}
            aria-label={glyph.label ? glyph.label + (glyph.sure ? "" : ", unsure") : "struck out"}
            aria-selected={index === chosen}
            onClick={() => choose(glyph)}
          >
            {glyph.label || "×"}
          </span>,
        ])}
      </div>
      {chosen === undefined ? (
        <p class="muted">Click a digit to correct it.</p>
      ) : (
        <div class="keypad" role="group" aria-label="Correct the chosen digit">
          <Classes
            classes={classes}
            label={glyphs[chosen].label}
            onPick={(label) => correct(glyphs[chosen], label)}
          />
          <IconButton
            icon={X}
            label="Not a digit"
            onClick={() => correct(glyphs[chosen], NO_GLYPH)}
          />
        </div>
      )}
    </>
  );
}

interface ClassesProps {
  classes: string[];
  label: string;
  onPick: (label: string) => void;
}

function Classes({ classes, label, onPick }: ClassesProps) {
  if (classes.length > MOST_KEYS) {
    return (
      <>
        <LabelSelect name="Class" classes={classes} value={label} onChange={onPick} />
        <button class="button small" onClick={() => onPick(label)}>
          Confirm
        </button>
      </>
    );
  }
  return (
    <>
      {classes.map((name) => (
        <button
          key={name}
          class="button small"
          aria-pressed={name === label}
          onClick={() => onPick(name)}
        >
          {name}
        </button>
      ))}
    </>
  );
}

/** Unlike `scrollIntoView`, this leaves the page where it is. */
export function bringIntoView(scroller: Element, target: DOMRect): void {
  const view = scroller.getBoundingClientRect();
  const shift = (start: number, end: number, from: number, to: number) =>
    start < from || end > to ? (start + end - from - to) / 2 : 0;
  scroller.scrollBy(
    shift(target.left, target.right, view.left, view.right),
    shift(target.top, target.bottom, view.top, view.bottom),
  );
}
