import { Combine as CombineIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import { combineModels, modelChanges } from "../../../state/models";
import { attempt } from "../../../state/notices";
import { stored } from "../../../storage/store";

export function Combine() {
  const [open, setOpen] = useState(false);
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const models = stored.models.value;
  if (models.length < 2) return null;
  const chosen = models.filter(({ id }) => ticked[id]);
  const combine = async () => {
    await combineModels(chosen);
    setTicked({});
  };
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Combine models into one that votes</summary>
      {open && (
        <div class="stack">
          <ul class="list scroll" aria-label="Models to combine">
            {models.toReversed().map(({ id, name }) => (
              <li key={id}>
                <label class="row grow">
                  <input
                    type="checkbox"
                    checked={ticked[id] ?? false}
                    onChange={(event) =>
                      setTicked({ ...ticked, [id]: event.currentTarget.checked })
                    }
                  />
                  <span class="clip">{name}</span>
                </label>
              </li>
            ))}
          </ul>
          <div class="row">
            <button
              class="button"
              disabled={chosen.length < 2 || modelChanges.busy.value}
              onClick={() => attempt(combine)}
            >
              <CombineIcon /> Combine
            </button>
            <span class="muted">They need the same classes and image size.</span>
          </div>
        </div>
      )}
    </details>
  );
}
