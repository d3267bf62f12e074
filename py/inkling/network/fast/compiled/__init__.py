"""The compiled kernels, which `python3 build.py kernels` writes, and the choice among them."""

import json
import os
import sys
import zlib
from pathlib import Path

FOLDER = Path(__file__).parent
MANIFEST = "manifest.json"


def choose_file() -> Path:
    """The build to load, or an error that says why there is none.

    The page names its build in INKLING_KERNELS. Loading a file that is cut short, or is meant for
    another CPU or another version, could crash Python, so it must be one that the manifest lists.
    """
    checksums = _runnable_builds()
    if not checksums:
        raise LookupError("there is no build for this system and CPU")
    file = Path(os.environ.get("INKLING_KERNELS") or FOLDER / next(iter(checksums))).absolute()
    if not file.is_file():
        raise FileNotFoundError(f"there is no file {file}")
    if zlib.crc32(file.read_bytes()) not in checksums.values():
        raise ValueError(f"{file} is damaged, or is for another machine or version")
    return file


def _runnable_builds() -> dict[str, int]:
    """Their names and checksums, the preferred one first."""
    # NumPy has asked the CPU what it can do, and the system whether it keeps the wide registers.
    from numpy._core._multiarray_umath import __cpu_features__ as reported

    # Older NumPys don't name the level. No CPU has AVX2, FMA and F16C without the rest of it.
    features = {"X86_V3": reported.get("F16C"), **reported}
    return {
        name: build["crc32"]
        for name, build in json.loads((FOLDER / MANIFEST).read_bytes())["builds"].items()
        if build["platform"] == sys.platform and all(map(features.get, build["needs"]))
    }
