// What there is to read in the Code tab, besides the user's scripts. Each is fetched when chosen.
import { signal } from "@preact/signals";
import { ask } from "../../bridge/python";
import { whenReady } from "../runtime";
import { sourceOf } from "../source";
import { addScript, show } from "./scripts";

const loaders = import.meta.glob<string>("../../../../py/examples/*.py", {
  query: "?raw",
  import: "default",
});

export const EXAMPLES = {
  "backpropagation.py": "Backpropagation from scratch",
  "own_activation.py": "Your own activation",
  "own_layer.py": "Your own layer",
  "gradient_check.py": "A gradient check",
};
export const LAYERS_FILE = "layers.py";

/** Each built-in layer as a script of its own, once layers.py has been shown. */
export const layerScripts = signal<{ name: string; script: string }[]>([]);

export async function showExample(name: string): Promise<void> {
  show({ name, source: await loaders[`../../../../py/examples/${name}`]() });
}

export async function showSource(name: string): Promise<void> {
  const source = await sourceOf(name);
  show({ name, source, readOnly: true });
  if (name !== LAYERS_FILE) return;
  await whenReady();
  layerScripts.value = await ask("copying.layer_scripts", source);
}

export function copyLayer(name: string): void {
  const layer = layerScripts.peek().find((one) => one.name === name);
  if (layer) addScript(`my_${name.toLowerCase()}.py`, layer.script);
}
