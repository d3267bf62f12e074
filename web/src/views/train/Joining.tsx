import { X } from "lucide-preact";
import { data, dataClasses } from "../../state/data";
import { drawingsJoin, settingsIn, whatLinkLacks } from "../../state/link";
import { overrides, replaceSettings, setSetting } from "../../state/settings";
import { drawingsFor } from "../../state/teaching";
import { IconButton } from "../parts/buttons";
import { plural } from "../parts/format";

/** What decides a run besides its settings and its file. */
export function Joining() {
  const now = overrides.value;
  const loaded = data.value;
  const fitting = drawingsFor(loaded?.view.side, dataClasses.value);
  const lacks = whatLinkLacks(now, loaded?.record.orientation);
  const dismiss = () =>
    replaceSettings({ ...settingsIn(now), ...(!drawingsJoin(now) && { drawings: "0" }) });
  return (
    <>
      {fitting.length > 0 && (
        <label class="row muted">
          <input
            type="checkbox"
            checked={drawingsJoin(now)}
            onChange={({ currentTarget: box }) => setSetting("drawings", box.checked ? "" : "0")}
          />
          Train on my {plural(fitting.length, "drawing")} too
        </label>
      )}
      {lacks.length > 0 && (
        <div class="note row spread">
          <p>{lacks.join(" ")}</p>
          <IconButton icon={X} label="Dismiss what the link lacks" onClick={dismiss} />
        </div>
      )}
    </>
  );
}
