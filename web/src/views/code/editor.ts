// CodeMirror, set up for Python. This module is fetched when the Code tab is first shown.
import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

export interface Actions {
  onEdit: (source: string) => void;
  onRun: () => void;
}

const fromOutside = Annotation.define<true>();
const markFailure = StateEffect.define<number | undefined>();

/** The line that an error names. The mark goes with the next edit. */
const failedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((one) => one.is(markFailure));
    if (!effect) return docChanged ? Decoration.none : marks;
    const line = effect.value;
    if (!line) return Decoration.none;
    const { from } = newDoc.line(Math.min(line, newDoc.lines));
    return Decoration.set(Decoration.line({ class: "failed-line" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warm)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], fontWeight: "700" },
]);

export class Editor {
  readonly #view: EditorView;
  readonly #actions: Actions;

  constructor(parent: HTMLElement, actions: Actions) {
    this.#actions = actions;
    this.#view = new EditorView({ parent });
  }

  /** Another file, with an undo history of its own. */
  open(source: string, readOnly: boolean): void {
    const { onEdit, onRun } = this.#actions;
    const run = () => (readOnly || onRun(), true);
    const extensions = [
      basicSetup,
      EditorView.lineWrapping,
      python(),
      indentUnit.of("    "),
      syntaxHighlighting(colours),
      failedLine,
      Prec.high(keymap.of([{ key: "Mod-Enter", run }, indentWithTab])),
      // CodeMirror would paste a dropped file in, even a train.csv. The page takes it instead.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => !!dataTransfer?.files.length }),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({
        "aria-label": "Python source. Esc and then Tab leaves the editor",
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const typed = docChanged && !transactions.some((one) => one.annotation(fromOutside));
        if (typed) onEdit(state.doc.toString());
      }),
    ];
    this.#view.setState(EditorState.create({ doc: source, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** The same file, as another tab has edited it. Only what differs is replaced. */
  follow(source: string): void {
    const shown = this.#view.state.doc.toString();
    if (shown === source) return;
    const shorter = Math.min(shown.length, source.length);
    let [same, sameAtEnd] = [0, 0];
    while (same < shorter && shown[same] === source[same]) same++;
    while (same + sameAtEnd < shorter && shown.at(~sameAtEnd) === source.at(~sameAtEnd))
      sameAtEnd++;
    const insert = source.slice(same, source.length - sameAtEnd);
    this.#view.dispatch({
      changes: { from: same, to: shown.length - sameAtEnd, insert },
      annotations: fromOutside.of(true),
    });
  }

  markFailure(line: number | undefined): void {
    this.#view.dispatch({ effects: markFailure.of(line) });
    if (!line) return;
    const { doc } = this.#view.state;
    const { top } = this.#view.lineBlockAt(doc.line(Math.min(line, doc.lines)).from);
    // Only the editor scrolls: the page stays on the error's text.
    this.#view.scrollDOM.scrollTop = top - this.#view.scrollDOM.clientHeight / 2;
  }

  destroy(): void {
    this.#view.destroy();
  }
}
