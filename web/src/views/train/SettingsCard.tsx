import { signal } from "@preact/signals";
import { Play, RotateCcw, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Plan, SettingsForm } from "../../bridge/protocol";
import { settingsIn } from "../../state/link";
import { canTrain, train } from "../../state/runs/current";
import { form, linkTo, overrides, plan, replaceSettings, setSetting } from "../../state/settings";
import { IconButton } from "../parts/buttons";
import { CopyLink } from "../parts/CopyLink";
import { LayerEditor } from "./LayerEditor";

type Row = SettingsForm["settings"][number];

const FIRST = ["rate", "epochs", "batch", "layers"];
const GROUPS = {
  Network: ["activation", "loss", "networks"],
  "Updating the weights": ["optimizer", "schedule", "momentum"],
  "Against overfitting": ["augment", "elastic", "smoothing", "decay"],
  Data: ["rows", "validation", "pen", "order"],
};

const open = signal(false);

function changed(): { preset?: string; changes: number } {
  const { preset, ...others } = settingsIn(overrides.value);
  return { preset, changes: Object.keys(others).length };
}

/** In the Train card. */
export function SettingsButton() {
  const { changes } = changed();
  const impossible = plan.value?.impossible;
  return (
    <>
      <button
        id="settings-button"
        class="fold"
        aria-expanded={open.value}
        aria-controls="settings"
        onClick={() => (open.value = !open.value)}
      >
        Settings {changes > 0 && <span class="badge">{changes} changed</span>}
      </button>
      {impossible && <p class="note">{impossible}</p>}
    </>
  );
}

export function SettingsCard() {
  return open.value ? <OpenCard /> : null;
}

function OpenCard() {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    card.current?.focus({ preventScroll: true });
    card.current?.querySelector(".first-settings")?.scrollIntoView({ block: "nearest" });
  }, []);
  const close = () => {
    document.getElementById("settings-button")?.focus();
    open.value = false;
  };
  const { preset, changes } = changed();
  return (
    <section
      ref={card}
      id="settings"
      class="card settings-card"
      aria-label="Settings"
      tabIndex={-1}
    >
      <div class="card-head">
        <h2>Settings</h2>
        <div class="card-aside row">
          <button
            class="button small primary"
            aria-label="Train with these settings"
            disabled={!canTrain.value}
            onClick={train}
          >
            <Play /> Train
          </button>
          <IconButton
            icon={RotateCcw}
            label="Reset to the preset"
            disabled={changes === 0}
            onClick={() => replaceSettings(preset ? { preset } : {})}
          />
          <CopyLink href={linkTo(overrides.value)} label="Copy a link to these settings" />
          <IconButton icon={X} label="Close the settings" onClick={close} />
        </div>
      </div>
      {form.value && plan.value ? (
        <Groups form={form.value} plan={plan.value} />
      ) : (
        <p class="muted">Waiting for Python…</p>
      )}
    </section>
  );
}

function Groups({ form, plan }: { form: SettingsForm; plan: Plan }) {
  const fields = (keys: string[]) =>
    keys
      .flatMap((key) => form.settings.filter((row) => row.key === key))
      .map((row) => <Field key={row.key} row={row} plan={plan} />);
  const placed = [FIRST, ...Object.values(GROUPS)].flat();
  const others = form.settings.map(({ key }) => key).filter((key) => !placed.includes(key));
  return (
    <>
      <div class="first-settings">
        <div class="fields">{fields(FIRST)}</div>
        <LayerEditor plan={plan} kinds={form.layers} />
      </div>
      <div class="groups">
        {Object.entries({ ...GROUPS, "The run": others }).map(([title, keys]) => (
          <section key={title} class="fields">
            <h3>{title}</h3>
            {fields(keys)}
          </section>
        ))}
      </div>
    </>
  );
}

function Field({ row, plan }: { row: Row; plan: Plan }) {
  const { key, label, help, choices } = row;
  const problem = plan.problems[key];
  const id = `setting-${key}`;
  // Until it is entered, any rendering would put the plan's value back in its place.
  const [typed, setTyped] = useState<string>();
  const control = {
    id,
    value: typed ?? plan.values[key],
    "aria-describedby": `${id}-help`,
    "aria-invalid": problem !== undefined,
    onChange: (event: Event) => {
      const { value } = event.currentTarget as HTMLInputElement;
      setTyped(undefined);
      setSetting(key, value);
    },
  };
  return (
    <div class={key === "layers" ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      {choices.length > 0 ? (
        <select {...control}>
          {choices.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...control}
          type="text"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onBlur={() => setTyped(undefined)}
        />
      )}
      <small id={`${id}-help`} class={problem && "bad"}>
        {problem ?? help}
      </small>
    </div>
  );
}
