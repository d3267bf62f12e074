import { RotateCcw } from "lucide-preact";
import type { Plan, SettingsForm } from "../../bridge/protocol";
import { settingsIn } from "../../state/link";
import { form, linkTo, overrides, plan, replaceSettings, setSetting } from "../../state/settings";
import { CopyLink } from "../parts/CopyLink";

export function SettingsFold() {
  const { preset, ...changed } = settingsIn(overrides.value);
  const changes = Object.keys(changed).length;
  const now = plan.value;
  return (
    <>
      <details class="settings">
        <summary>Settings {changes > 0 && <span class="badge">{changes} changed</span>}</summary>
        <div class="stack">
          <div class="fields">
            {now && form.value?.settings.map((row) => <Field key={row.key} row={row} plan={now} />)}
          </div>
          <div class="row">
            <button
              class="button small"
              disabled={changes === 0}
              onClick={() => replaceSettings(preset ? { preset } : {})}
            >
              <RotateCcw /> Reset to the preset
            </button>
            <CopyLink href={linkTo(overrides.value)} label="Copy a link to these settings" />
          </div>
        </div>
      </details>
      {now?.impossible && <p class="note">{now.impossible}</p>}
    </>
  );
}

function Field({ row, plan }: { row: SettingsForm["settings"][number]; plan: Plan }) {
  const { key, label, help, choices } = row;
  const problem = plan.problems[key];
  const id = `setting-${key}`;
  const control = {
    id,
    value: plan.values[key],
    "aria-describedby": `${id}-help`,
    "aria-invalid": problem !== undefined,
    onChange: (event: Event) => setSetting(key, (event.currentTarget as HTMLInputElement).value),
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
        />
      )}
      <small id={`${id}-help`} class={problem && "bad"}>
        {problem ?? help}
      </small>
    </div>
  );
}
