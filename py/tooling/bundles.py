"""The Python that ships to the browser: trimmed, compiled to bytecode and packed.

A bundle is a gzipped tar of Pyodide's /lib/python3.x, which the worker unpacks while the
interpreter's wasm compiles. Its name doesn't end in .gz, because some servers would unzip it.
"""

import gzip
import io
import json
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from tooling.cache import files_in
from tooling.commands import python, run
from tooling.paths import PY, PYODIDE, REQUIREMENTS

Files = Mapping[str, bytes]

COMPILER = Path(__file__).with_name("py_compile.mjs")
COMPILER_WHEELS = ("pyodide_build", "click", "packaging", "platformdirs", "rich")

# What only a script may import goes into a bundle of its own. Each pattern is the start of a path.
UNUSED_STDLIB = (
    r"(_pyrepl|dbm|email|html|http|multiprocessing|sqlite3|tomllib|unittest|wsgiref|xml|xmlrpc)/",
    r"(_pydatetime|_pyio|bdb|difflib|doctest|ftplib|imaplib|mailbox|modulefinder|optparse)\.py",
    r"(pdb|pickletools|plistlib|poplib|pydoc|smtplib|socketserver|trace|wave)\.py",
    r"encodings/(cp(?!437|1252)|iso|mac_|koi|euc|shift|big5|gb)",
)
UNUSED_NUMPY = (
    r"numpy/(core|doc|f2py|polynomial|testing|_pyinstaller)/",
    r"numpy/(conftest|matlib)\.py",
    r".*(_tests|/_simd|/lapack_lite)\.cpython",
)
NUMPYS_OWN_TESTS = (r".*/(tests|_examples)/",)
UNUSED_INKLING = (
    r"inkling/(cli/|serving\.py|site\.py|sklearn\.py|__main__\.py)",
    r".*\.(so|dylib|dll)$",  # the page downloads the one build of the kernels that it runs
)


def download_wheels(folder: Path) -> None:
    """Fetch the wheels for this Pyodide, and unpack the bytecode compiler beside them."""
    info = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    python(
        *("pip", "download", "--no-deps", "--only-binary=:all:", "--dest", folder),
        *("--platform", f"pyemscripten_{info['abi_version']}_wasm32"),
        *("--python-version", info["python"], "-r", REQUIREMENTS / "pyodide.txt"),
        quiet=True,
    )
    for name in COMPILER_WHEELS:
        with zipfile.ZipFile(wheel(folder, name)) as archive:
            archive.extractall(folder / "compiler")


def wheel(wheels: Path, name: str) -> Path:
    return next(wheels.glob(f"{name}-*.whl"))


def members(archive: Path, pattern: str) -> Files:
    """The files of a zip whose whole name matches."""
    with zipfile.ZipFile(archive) as opened:
        return {n: opened.read(n) for n in opened.namelist() if re.fullmatch(pattern, n)}


def pack_libraries(wheels: Path, folder: Path) -> None:
    """Write python.bin, numpy.bin, onnx.bin and extras.bin."""
    stdlib = members(PYODIDE / "python_stdlib.zip", r".*\.py")
    numpy = _without(members(wheel(wheels, "numpy"), r"numpy/.*\.(py|so)"), NUMPYS_OWN_TESTS)
    # Only ONNX's message classes: the rest of its package needs a library that has no wasm wheel.
    onnx = {
        "onnx/__init__.py": b"",
        **members(wheel(wheels, "onnx"), r"onnx/onnx_ml_pb2\.py"),
        **members(wheel(wheels, "protobuf"), r"google/.*\.py"),
    }
    bundles = {
        "python": _without(stdlib, UNUSED_STDLIB),
        "numpy": _as_packages(_without(numpy, UNUSED_NUMPY)),
        "onnx": _as_packages(onnx),
    }
    packed = {*bundles["python"], *bundles["numpy"]}
    everything = {**stdlib, **_as_packages(numpy)}
    bundles["extras"] = {name: data for name, data in everything.items() if name not in packed}
    _compile_and_pack(bundles, wheels, folder, strip_docstrings=True)


def pack_inkling(wheels: Path, folder: Path) -> None:
    """Write inkling.bin."""
    files = {f.relative_to(PY).as_posix(): f.read_bytes() for f in files_in(PY / "inkling")}
    bundles = {"inkling": _as_packages(_without(files, UNUSED_INKLING))}
    _compile_and_pack(bundles, wheels, folder, strip_docstrings=False)


def _without(files: Files, unused: tuple[str, ...]) -> Files:
    return {name: data for name, data in files.items() if not re.match("|".join(unused), name)}


def _as_packages(files: Files) -> Files:
    return {f"site-packages/{name}": data for name, data in files.items()}


def _compile_and_pack(
    bundles: Mapping[str, Files], wheels: Path, folder: Path, *, strip_docstrings: bool
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, files in bundles.items():
            with zipfile.ZipFile(Path(scratch, f"{name}.zip"), "w") as archive:
                for path, data in files.items():
                    archive.writestr(path, data)
        optimize = "2" if strip_docstrings else "0"
        run("node", COMPILER, PYODIDE, wheels / "compiler", scratch, optimize, quiet=True)
        for name in bundles:
            compiled = members(Path(scratch, f"{name}.zip"), r".*")
            (folder / f"{name}.bin").write_bytes(_gzipped_tar(compiled))


def _gzipped_tar(files: Files) -> bytes:
    """The same files give the same bytes, so returning visitors download only what changed."""
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for name, data in sorted(files.items()):
            if name.endswith(".pyc"):
                data = data[:8] + bytes(4) + data[12:]  # blank the header's source time
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(tar.getvalue(), mtime=0)
