// What a script prints, on its way to the page. No timer fires while a script runs, so each line
// goes at once, and only a flood is sent in batches.
import type { PyodideAPI } from "pyodide";
import type { ScriptNews } from "../bridge/protocol";

const MOST_AT_ONCE = 2000;
const MESSAGES_PER_MS = 0.2;

export class Printer {
  readonly #port: MessagePort;
  readonly #decoder = new TextDecoder();
  #held = "";
  #allowance = MOST_AT_ONCE;
  #lastWrite = performance.now();

  constructor(pyodide: PyodideAPI, port: MessagePort) {
    this.#port = port;
    const writer = { write: (bytes: Uint8Array) => this.#write(bytes) };
    pyodide.setStdout(writer);
    pyodide.setStderr(writer);
    pyodide.setStdin({ stdin: () => null });
    pyodide.runPython("import sys; sys.stdout.reconfigure(line_buffering=True)");
  }

  flush(): void {
    if (this.#held)
      this.#port.postMessage({ kind: "printed", text: this.#held } satisfies ScriptNews);
    this.#held = "";
  }

  #write(bytes: Uint8Array): number {
    const now = performance.now();
    const earned = (now - this.#lastWrite) * MESSAGES_PER_MS;
    this.#allowance = Math.min(MOST_AT_ONCE, this.#allowance + earned);
    this.#lastWrite = now;
    this.#held += this.#decoder.decode(bytes, { stream: true });
    if (this.#allowance >= 1) {
      this.#allowance--;
      this.flush();
    }
    return bytes.length;
  }
}
