// Starts Python: Pyodide, NumPy, inkling and the kernels that this browser can run.
import extrasUrl from "@runtime/extras.bin?url";
import inklingUrl from "@runtime/inkling.bin?url";
import relaxedKernelsUrl from "@runtime/kernels-relaxed.so?url";
import plainKernelsUrl from "@runtime/kernels-simd.so?url";
import numpyUrl from "@runtime/numpy.bin?url";
import onnxUrl from "@runtime/onnx.bin?url";
import pythonUrl from "@runtime/python.bin?url";
import { parseTar, type ParsedTarFileItem } from "nanotar";
import { loadPyodide, type LockfileInfo, type PyodideAPI, type PyodideConfig } from "pyodide";
import glueUrl from "pyodide/pyodide.asm.mjs?url";
import wasmUrl from "pyodide/pyodide.asm.wasm?url";
import { download, DownloadError, receive } from "./download";

// From vite.config.ts.
declare const PYODIDE_INFO: LockfileInfo;
declare const START_UP_BYTES: number;

type OnBytes = (count: number) => void;
type Glue = { default: PyodideConfig["createPyodideModule"] };

const LIBRARY = `/lib/python${PYODIDE_INFO.python.split(".", 2).join(".")}`;
const WITHOUT_COPYING = { flags: "w", canOwn: true };
const DOWNLOAD_SHARE = 0.8; // of the progress bar; the rest is Python starting
const UNSUPPORTED =
  "This browser cannot run Inkling, which needs WebAssembly with SIMD. " +
  "Use a current Chrome, Edge, Firefox or Safari.";

/**
 * Python, ready to import numpy and inkling. Progress runs from 0 to 1. A failure is a plain
 * message; after one named "DownloadError", a new worker may succeed.
 */
export async function loadRuntime(onProgress: (share: number) => void): Promise<PyodideAPI> {
  if (!("WebAssembly" in self && "DecompressionStream" in self)) throw new Error(UNSUPPORTED);
  let received = 0;
  let percent = 0;
  const onBytes = (count: number) => {
    received += count;
    const now = Math.floor(100 * DOWNLOAD_SHARE * Math.min(1, received / START_UP_BYTES));
    if (now > percent) onProgress((percent = now) / 100);
  };

  const kernels = loadKernels();
  const bundles = Promise.all(
    [pythonUrl, numpyUrl, inklingUrl].map((url) => loadBundle(url, onBytes)),
  );
  const [pyodide, { name, wasm }] = await Promise.all([
    startPython(bundles, onBytes),
    kernels,
    bundles,
  ]);
  pyodide.FS.writeFile(`/lib/${name}`, wasm);
  pyodide.runPython(`import os; os.environ["INKLING_KERNELS"] = "/lib/${name}"`);
  onProgress(1);
  return pyodide;
}

/** Make `onnx.onnx_ml_pb2` importable. Only an export needs it. */
export async function loadOnnx(pyodide: PyodideAPI): Promise<void> {
  if (pyodide.FS.analyzePath(`${LIBRARY}/site-packages/onnx`).exists) return;
  install(pyodide.FS, await loadBundle(onnxUrl));
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
}

/** All that a script may import: the rest of NumPy and of the standard library, and ONNX. */
export async function loadExtras(pyodide: PyodideAPI): Promise<void> {
  install(pyodide.FS, await loadBundle(extrasUrl));
  await loadOnnx(pyodide);
}

async function startPython(bundles: Promise<ParsedTarFileItem[][]>, onBytes: OnBytes) {
  const wasmFailure = watchWasm(onBytes);
  const glue = (import(/* @vite-ignore */ glueUrl) as Promise<Glue>).catch(() => {
    throw new DownloadError(glueUrl, "the connection failed");
  });
  const started = loadPyodide({
    indexURL: new URL(".", wasmUrl).href,
    createPyodideModule: async (settings) => (await glue).default!(settings),
    lockFileContents: { info: PYODIDE_INFO, packages: {} },
    stdLibURL: "data:,", // the standard library is one of the bundles
    env: { PYTHONPATH: LIBRARY },
    fsInit: async (fs) => install(fs, (await bundles).flat()),
  });
  return Promise.race([started, wasmFailure]).catch((cause: Error) => {
    if (cause instanceof DownloadError) throw cause;
    throw new Error(`This browser could not start Python (${cause.message}).`);
  });
}

/**
 * Rejects if Pyodide's wasm fails to download or compile. Pyodide only logs that and then waits
 * for ever, and has no option to hand it the wasm, so this listens in on its one call.
 */
function watchWasm(onBytes: OnBytes): Promise<never> {
  const instantiateStreaming = WebAssembly.instantiateStreaming;

  async function instantiate(request: Promise<Response>, imports?: WebAssembly.Imports) {
    const copy = request.then((response) => response.clone());
    const arrived = receive(wasmUrl, copy, (chunk) => onBytes(chunk.length));
    // Streaming compiles during the download, but refuses a server's wrong media type.
    const compiled = request.then(async (response) =>
      response.headers.get("Content-Type") === "application/wasm"
        ? instantiateStreaming(response, imports)
        : WebAssembly.instantiate(await response.arrayBuffer(), imports),
    );
    compiled.catch(() => {}); // a failed download is the better explanation, so it goes first
    await arrived;
    return compiled;
  }

  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      WebAssembly.instantiateStreaming = instantiateStreaming;
      const instance = instantiate(Promise.resolve(source), imports);
      instance.catch(reject);
      return instance;
    };
  });
}

/** The faster kernels where the browser knows relaxed SIMD. Safari doesn't. */
async function loadKernels() {
  const builds = { "kernels-relaxed.so": relaxedKernelsUrl, "kernels-simd.so": plainKernelsUrl };
  for (const [name, url] of Object.entries(builds)) {
    const wasm = new Uint8Array(await (await download(url)).arrayBuffer());
    if (WebAssembly.validate(wasm)) return { name, wasm };
  }
  throw new Error(UNSUPPORTED);
}

async function loadBundle(url: string, onBytes?: OnBytes): Promise<ParsedTarFileItem[]> {
  const { readable, writable } = new DecompressionStream("gzip");
  const gunzip = writable.getWriter();
  const damaged = () => {
    throw new DownloadError(url, "it arrived damaged");
  };
  const arrived = receive(url, fetch(url), (chunk) => {
    onBytes?.(chunk.length);
    gunzip.write(chunk).catch(() => {}); // the reading end reports it
  });
  const [tar] = await Promise.all([
    new Response(readable).arrayBuffer().catch(damaged),
    arrived.then(() => gunzip.close().catch(damaged)),
  ]);
  return parseTar(tar);
}

function install(fs: PyodideAPI["FS"], files: ParsedTarFileItem[]): void {
  const folders = new Set(files.map(({ name }) => name.slice(0, name.lastIndexOf("/") + 1)));
  for (const folder of folders) fs.mkdirTree(`${LIBRARY}/${folder}`);
  for (const { name, data } of files)
    fs.writeFile(`${LIBRARY}/${name}`, data ?? "", WITHOUT_COPYING);
}
