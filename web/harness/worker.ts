import { expose } from "comlink";
import type { PyodideAPI } from "pyodide";
import { loadRuntime } from "../src/worker/runtime";

let pyodide: PyodideAPI;

expose({
  async start() {
    pyodide = await loadRuntime(() => {});
  },

  /** The value of the code's last expression, as JSON. */
  run(code: string): string {
    return pyodide.runPython(`
      import json, pyodide.code
      json.dumps(pyodide.code.eval_code(${JSON.stringify(code)}, globals()), default=lambda a: a.tolist())
    `) as string;
  },

  async put(files: File[]) {
    for (const file of files) {
      pyodide.FS.writeFile(file.name, new Uint8Array(await file.arrayBuffer()));
    }
    pyodide.runPython("import sys; sys.path_importer_cache.clear()");
  },
});
