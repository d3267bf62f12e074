// Lines of the real source. Those that ran stand out from those that didn't.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Excerpt } from "../../../bridge/protocol";
import { sourceOf } from "../../../state/source";

/** Null if the file would not load. */
const files = signal<Partial<Record<string, string[] | null>>>({});

function load(file: string): void {
  const keep = (lines: string[] | null) => (files.value = { ...files.peek(), [file]: lines });
  sourceOf(file).then(
    (text) => keep(text.split("\n")),
    () => keep(null),
  );
}

interface Props {
  excerpt: Excerpt;
  /** Only these lines, of which `current` is at work. */
  only?: number[];
  current?: number;
}

export function Source({ excerpt, only, current }: Props) {
  const { name, file, first, last, ran, text } = excerpt;
  useEffect(() => {
    if (text === undefined && !files.peek()[file]) load(file);
  }, [excerpt]);

  const whole = files.value[file];
  const lines = text ? text.trimEnd().split("\n") : whole?.slice(first - 1, last);
  const shown = (lines ?? [])
    .map((line, index) => ({ line, number: first + index }))
    .filter(({ line, number }) => (only ? only.includes(number) : line.trim() !== ""));
  const indent = Math.min(...shown.map(({ line }) => line.search(/\S/)));
  return (
    <figure class={only ? "source outline" : "source"}>
      <figcaption>
        <b>{name}</b> {file}
      </figcaption>
      {(text === "" || whole === null) && <p class="muted">Its source could not be read.</p>}
      <ol>
        {shown.map(({ line, number }) => {
          const [code, comment] = line.slice(indent).split(/((?<!\S)# .*)/);
          return (
            <li
              key={number}
              data-line={number}
              class={number === current ? "current" : ran.includes(number) ? "ran" : undefined}
            >
              <code>
                {code}
                {comment && <i>{comment}</i>}
              </code>
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
