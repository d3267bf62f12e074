import type { Corrections, DatasetView } from "../../bridge/protocol";
import { readFiles, type Data, type Picked } from "../../state/data";

const USUAL_LABELS = { first: "the first column", last: "the last column" };

export function HowRead({ data: { view, pick } }: { data: Data }) {
  const { form, label, label_options, full_scale } = view.how;
  return (
    <details>
      <summary>
        <span>
          How it was read: {label in label_options && `labels from ${label_options[label]}, `}
          values from 0 to {full_scale}
        </span>
      </summary>
      <div class="stack">
        <p class="muted">
          {view.how.name}: {form}.
        </p>
        {pick ? (
          <CorrectionForm pick={pick} view={view} />
        ) : (
          <p class="muted">To read it another way, choose the file again.</p>
        )}
      </div>
    </details>
  );
}

/** What the reader skipped or guessed. */
export function Notes({ notes }: { notes: string[] }) {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </>
  );
}

/** A field left empty is detected again. Without a `view`, the file was refused. */
export function CorrectionForm({ pick, view }: { pick: Picked; view?: DatasetView }) {
  const { corrections } = pick;
  const labels = Object.entries(view?.how.label_options ?? USUAL_LABELS);
  const members = view?.how.members ?? [];

  const submit = (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const text = (name: keyof Corrections) => (fields.get(name) as string | null) || undefined;
    const number = (name: keyof Corrections) => (text(name) ? Number(text(name)) : undefined);
    readFiles(pick.files, {
      label: text("label"),
      member: text("member"),
      side: number("side"),
      full_scale: number("full_scale"),
    });
  };

  return (
    <form class="fields" onSubmit={submit}>
      {members.length > 1 && (
        <Choice
          label="File in the archive"
          name="member"
          options={members.map((member) => [member, member])}
          chosen={corrections.member}
        />
      )}
      {labels.length > 0 && (
        <Choice label="Label column" name="label" options={labels} chosen={corrections.label} />
      )}
      <label class="field">
        Image side
        <input
          name="side"
          type="number"
          min={1}
          placeholder={String(view?.side ?? "detect")}
          defaultValue={corrections.side}
        />
      </label>
      <label class="field">
        Highest value
        <input
          name="full_scale"
          type="number"
          min={0}
          step="any"
          placeholder={String(view?.how.full_scale ?? "detect")}
          defaultValue={corrections.full_scale}
        />
      </label>
      <button class="button small">Read again</button>
    </form>
  );
}

interface ChoiceProps {
  label: string;
  name: keyof Corrections;
  options: [value: string, words: string][];
  chosen?: string;
}

function Choice({ label, name, options, chosen }: ChoiceProps) {
  return (
    <label class="field">
      {label}
      <select name={name}>
        <option value="">detect</option>
        {options.map(([value, words]) => (
          <option key={value} value={value} selected={value === chosen}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
