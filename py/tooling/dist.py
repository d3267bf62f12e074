"""The build: wheels, bytecode, kernels and sample digits, which Vite then joins with the page."""

import shutil
from functools import partial
from pathlib import Path

from filelock import FileLock

from tooling import bundles, licences, manual, sample
from tooling.cache import step
from tooling.commands import npm_script
from tooling.paths import CACHE, DIST, KERNELS, PY, PYODIDE, REQUIREMENTS, ROOT, WEB

WHEELS = CACHE / "wheels"
RUNTIME = CACHE / "runtime"  # web/ imports its files as "@runtime/…"
HARNESS = CACHE / "harness"
WASM_KERNELS = {f"kernels-{kind}.so": KERNELS / f"wasm-{kind}.so" for kind in ("simd", "relaxed")}


def build_dist() -> Path:
    """Bring dist/ up to date."""

    def make(folder: Path) -> None:
        licences.write_licences(WHEELS, folder)
        manual.write_manual(folder / "manual")
        _vite("production", folder)

    shown = [ROOT / "LICENSE", manual.README, manual.DOCS, PY / "examples", PY / "inkling/network"]
    writers = [Path(licences.__file__), Path(manual.__file__)]
    with FileLock(CACHE / "lock"):
        return step(DIST, [_runtime(), WEB, *shown, *writers], make)


def build_harness() -> Path:
    """The page's Python runtime without the page, for tests and benchmarks."""
    with FileLock(CACHE / "lock"):
        return step(HARNESS, [_runtime(), WEB], partial(_vite, "harness"))


def _runtime() -> Path:
    pins = [REQUIREMENTS / "pyodide.txt", PYODIDE / "package.json"]
    packing = [*pins, Path(bundles.__file__), bundles.COMPILER]
    sample_sources = [*pins, Path(sample.__file__)]
    step(WHEELS, pins, bundles.download_wheels)
    parts = [
        step(CACHE / "libraries", packing, partial(bundles.pack_libraries, WHEELS)),
        step(CACHE / "package", [*packing, PY / "inkling"], partial(bundles.pack_inkling, WHEELS)),
        step(CACHE / "kernels", WASM_KERNELS.values(), _copy_kernels),
        step(CACHE / "sample", sample_sources, partial(sample.write_sample, WHEELS)),
    ]

    def gather(folder: Path) -> None:
        for part in parts:
            shutil.copytree(part, folder, dirs_exist_ok=True)

    return step(RUNTIME, parts, gather)


def _copy_kernels(folder: Path) -> None:
    for name, file in WASM_KERNELS.items():
        shutil.copyfile(file, folder / name)


def _vite(mode: str, folder: Path) -> None:
    npm_script("build", "--mode", mode, env={"INKLING_OUT": str(folder)})
