import { Contrast, FlipHorizontal2 } from "lucide-preact";
import type { Corrections, HowRead as How, Orientation } from "../../bridge/protocol";
import type { Picked } from "../../state/data";
import { withControls } from "../../state/remedies";
import { plural } from "../parts/format";

const USUAL_LABELS = { first: "the first column", last: "the last column" };
const TREATMENTS: [string, string][] = [
  ["true", "writing, to crop"],
  ["false", "photos, to scale"],
];
const MOST_UNREAD_SHOWN = 1000;

interface FormProps {
  pick: Picked;
  /** Without these, the file was refused. */
  how?: How;
  side?: number;
  onRead: (files: File[], corrections: Corrections) => void;
}

export function HowRead({
  pick,
  how,
  ...rest
}: Omit<FormProps, "pick"> & { how: How; pick?: Picked }) {
  const { form, label, label_options, lowest, full_scale } = how;
  const facts = [
    label !== "none" && `labels from ${label_options[label] ?? label}`,
    how.cropped === undefined &&
      `values from ${+lowest.toPrecision(4)} to ${+full_scale.toPrecision(5)}`,
  ];
  return (
    <details>
      <summary>
        <span>How it was read: {facts.filter(Boolean).join(", ") || form}</span>
      </summary>
      <div class="stack">
        <p class="muted">
          {how.name}: {form}.
        </p>
        {pick ? (
          <CorrectionForm pick={pick} how={how} {...rest} />
        ) : (
          <p class="muted">To read it another way, choose the file again.</p>
        )}
      </div>
    </details>
  );
}

/** What the reader skipped or guessed. */
export function Notes({ notes, unread = [] }: { notes: string[]; unread?: string[] }) {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="note">
          {withControls(note)}
        </p>
      ))}
      {unread.length > 0 && (
        <details open={unread.length <= 3}>
          <summary>The {plural(unread.length, "picture")} left out</summary>
          <ul class="unread scroll muted" tabIndex={0} aria-label="Pictures left out">
            {unread.slice(0, MOST_UNREAD_SHOWN).map((cause, index) => (
              <li key={index}>{cause}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

export function TurnButtons(props: Orientation & { onTurn: (turn: Partial<Orientation>) => void }) {
  const { transposed, dark_on_light, onTurn } = props;
  return (
    <div class="row">
      <button
        class="button small"
        aria-pressed={transposed}
        title="For images that lie on their side, mirrored, as EMNIST's do"
        onClick={() => onTurn({ transposed: !transposed })}
      >
        <FlipHorizontal2 /> Transpose
      </button>
      <button
        class="button small"
        aria-pressed={dark_on_light}
        title="For a file in which ink is the low values"
        onClick={() => onTurn({ dark_on_light: !dark_on_light })}
      >
        <Contrast /> Invert
      </button>
    </div>
  );
}

/** A field left empty is detected again. What Transpose and Invert have set is kept. */
export function CorrectionForm({ pick, how, side, onRead }: FormProps) {
  const { corrections } = pick;
  const labels = Object.entries(how?.label_options ?? USUAL_LABELS);
  const members = how?.members ?? [];
  const arePictures = how?.cropped !== undefined;

  const submit = (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const text = (name: keyof Corrections) => (fields.get(name) as string | null) || undefined;
    const number = (name: keyof Corrections) => (text(name) ? Number(text(name)) : undefined);
    onRead(pick.files, {
      ...pick.corrections,
      label: text("label"),
      member: text("member"),
      side: number("side"),
      full_scale: number("full_scale"),
      lowest: number("lowest"),
      crop: text("crop") === undefined ? undefined : text("crop") === "true",
    });
  };
  const numberField = (label: string, name: "side" | "lowest" | "full_scale", found?: number) => (
    <label class="field">
      {label}
      <input
        name={name}
        type="number"
        step={name === "side" ? 1 : "any"}
        placeholder={String(found ?? "detect")}
        defaultValue={corrections[name]}
      />
    </label>
  );

  return (
    <form key={pick.files} class="fields" onSubmit={submit}>
      {members.length > 1 && (
        <Choice
          label="Read only"
          name="member"
          options={members.map((member) => [member, member])}
          chosen={corrections.member}
        />
      )}
      {labels.length > 0 && (
        <Choice label="Labels from" name="label" options={labels} chosen={corrections.label} />
      )}
      {numberField("Image side", "side", side)}
      {arePictures ? (
        <Choice
          label="Pictures are"
          name="crop"
          options={TREATMENTS}
          chosen={corrections.crop?.toString()}
        />
      ) : (
        <>
          {numberField("Lowest value", "lowest", how?.lowest)}
          {numberField("Highest value", "full_scale", how?.full_scale)}
        </>
      )}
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
