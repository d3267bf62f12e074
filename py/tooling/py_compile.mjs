// Runs `pyodide py-compile` on a folder of zips, in place. Bytecode belongs to one version of
// Python, so the compiler runs inside the very Pyodide that the page ships.
import { pathToFileURL } from "node:url";

const [pyodideFolder, compilerFolder, zipFolder, optimize] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));

const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: optimize } });
pyodide.mountNodeFS("/compiler", compilerFolder);
pyodide.mountNodeFS("/zips", zipFolder);
try {
  pyodide.runPython(`
import sys
sys.path.append("/compiler")
sys.dont_write_bytecode = False  # the compiler starts faster the next time
from pyodide_build.cli.py_compile import main
main(["/zips", "--silent", "--compression-level=0"], standalone_mode=False)
`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
