import { Download, FilePlus2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import {
  copyLayer,
  EXAMPLES,
  LAYERS_FILE,
  layerScripts,
  showExample,
  showSource,
} from "../../state/code/reading";
import {
  LONGEST_SCRIPT_NAME,
  NEW_SCRIPT,
  renameScript,
  script,
  show,
} from "../../state/code/scripts";
import { download } from "../../state/download";
import { attempt } from "../../state/notices";
import { SOURCE_FILES } from "../../state/source";
import { find, stored } from "../../storage/store";
import { DeleteButton, IconButton } from "../parts/buttons";

/** Choosing, naming and keeping the file in the editor. */
export function Files({ children }: { children: ComponentChildren }) {
  const { id, name, source, readOnly } = script.value;
  const save = () => download(new Blob([source], { type: "text/x-python" }), name);
  return (
    <div class="row code-files">
      <Chooser />
      {!readOnly && (
        <input
          key={id ?? name}
          type="text"
          aria-label="The script's name"
          defaultValue={name}
          maxLength={LONGEST_SCRIPT_NAME}
          onChange={({ currentTarget: field }) => {
            renameScript(field.value);
            field.value = script.peek().name;
          }}
        />
      )}
      {readOnly && name === LAYERS_FILE && <LayerCopier />}
      <span class="code-tools">
        {children}
        <IconButton icon={FilePlus2} label="New script" onClick={() => show(NEW_SCRIPT)} />
        <IconButton icon={Download} label={`Download ${name}`} onClick={save} />
        <DeleteButton what={name} store="scripts" records={id ? [{ id }] : []} disabled={!id} />
      </span>
    </div>
  );
}

function Chooser() {
  const { id, name, readOnly } = script.value;
  const choose = (key: string) => {
    const own = find("scripts", key);
    if (own) show(own);
    else if (key in EXAMPLES) attempt(() => showExample(key));
    else if (SOURCE_FILES.includes(key)) attempt(() => showSource(key));
  };
  const fresh = !id && !readOnly && !(name in EXAMPLES);
  return (
    <select
      aria-label="File to show"
      value={id ?? name}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <optgroup label="Your scripts">
        {fresh && <option value={name}>A new script</option>}
        {stored.scripts.value.map((one) => (
          <option key={one.id} value={one.id}>
            {one.name}
          </option>
        ))}
      </optgroup>
      <optgroup label="Examples">
        {Object.entries(EXAMPLES).map(([file, title]) => (
          <option key={file} value={file}>
            {title}
          </option>
        ))}
      </optgroup>
      <optgroup label="The network's own source">
        {SOURCE_FILES.map((file) => (
          <option key={file}>{file}</option>
        ))}
      </optgroup>
    </select>
  );
}

function LayerCopier() {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        copyLayer(event.currentTarget.querySelector("select")?.value ?? "");
      }}
    >
      <select aria-label="Layer to copy">
        {layerScripts.value.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <button class="button small" disabled={layerScripts.value.length === 0}>
        Copy it out to edit
      </button>
    </form>
  );
}
