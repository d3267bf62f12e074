// The scripts that the browser keeps, the examples, and which of them the editor shows.
import { computed, signal } from "@preact/signals";
import { edit, put, type Change } from "../../storage/changes";
import { askOnceForPersistence } from "../../storage/persistence";
import { newId } from "../../storage/records";
import { find, stored, write } from "../../storage/store";
import { change } from "../change";
import { showTab } from "../tabs";

const MOST_BYTES = 1_000_000;
export const LONGEST_SCRIPT_NAME = 80;

/** Without an id, it is not stored until it is edited. The network's source is only read. */
export interface Shown {
  id?: string;
  name: string;
  source: string;
  readOnly?: boolean;
}

export const NEW_SCRIPT: Shown = {
  name: "script.py",
  source: `import inkling

model = inkling.train("train.csv", preset="plain", layers="dense64")
print(model)
`,
};

const chosen = signal<Shown>();
/** A script that was stored by its first edit is still the file that the editor had open. */
const storedFrom = new Map<string, string>();
/** A picked file is being read. Run waits for it. */
export const opening = signal(false);

/** It follows what is stored, so another tab's edits show here. At first it is the newest. */
export const script = computed<Shown>(() => {
  if (chosen.value && !chosen.value.id) return chosen.value;
  return find("scripts", chosen.value?.id) ?? stored.scripts.value.at(-1) ?? NEW_SCRIPT;
});

/** Changes whenever the editor is to show another file. */
export const opened = computed(() => {
  const { id, name } = script.value;
  return id ? (storedFrom.get(id) ?? id) : `${name} ${storedFrom.size}`;
});

export function show(next: Shown): void {
  change(() => (chosen.value = next));
}

/** Store a new script, and show it. */
export function addScript(name: string, source: string, id = newId()): void {
  const record = { id, name: unused(name), created: Date.now(), source };
  change(() => {
    keep(put("scripts", record));
    chosen.value = record;
  });
  askOnceForPersistence();
}

/** Every keystroke is stored, so that nothing is lost to a crash or a closed tab. */
export function editScript(source: string): void {
  const shown = script.peek();
  if (shown.id) {
    chosen.value = shown;
    keep(edit("scripts", shown.id, { source }));
  } else {
    const id = newId();
    storedFrom.set(id, opened.peek());
    addScript(shown.name, source, id);
  }
}

export function renameScript(typed: string): void {
  const { id, name: before, source } = script.peek();
  const name = `${typed.trim().replace(/\.py$/i, "")}.py`;
  if (name === ".py" || name === before) return;
  if (id) keep(edit("scripts", id, { name: unused(name) }));
  else addScript(name, source);
}

/** A file that is stored already, unchanged, is only shown. */
export async function openScript(file: File): Promise<void> {
  showTab("code");
  if (file.size > MOST_BYTES) {
    throw new Error(`${file.name} is too large for a script: the limit is 1 MB.`);
  }
  change(() => (opening.value = true));
  try {
    take(file, (await file.text()).replace(/\r\n?/g, "\n"));
  } finally {
    change(() => (opening.value = false));
  }
}

function take(file: File, source: string): void {
  if (source.includes("\0")) {
    throw new Error(`${file.name} is not Python source. A script is a text file, in UTF-8.`);
  }
  const stem = (name: string) => name.replace(/(-\d+)?(\.\w+)?$/, "");
  const same = stored.scripts
    .peek()
    .find((one) => one.source === source && stem(one.name) === stem(file.name));
  if (same) show(same);
  else addScript(file.name.slice(-LONGEST_SCRIPT_NAME), source);
}

/** For the moment that storing takes, the browser asks before it leaves the page. */
function keep(edited: Change): void {
  const hold = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", hold);
  void write(edited).then(() => removeEventListener("beforeunload", hold));
}

function unused(name: string): string {
  const taken = new Set(stored.scripts.peek().map((one) => one.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/(\.\w+)?$/, `-${number}$1`);
  return free;
}
