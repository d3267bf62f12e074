"""`python -m inkling_kernels FOLDER` writes every build of the kernels, and their manifest."""

import json
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from inkling.network.fast.compiled import MANIFEST
from inkling_kernels.builds import BUILDS
from inkling_kernels.compiler import compile_library
from inkling_kernels.fingerprint import fingerprint


def write_builds(folder: Path) -> None:
    # Halide numbers its names through a process, so each build gets a new one, to come out alike.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        libraries = list(pool.map(compile_library, BUILDS))
    entries = {}
    for build, library in zip(BUILDS, libraries, strict=True):
        (folder / build.file).write_bytes(library)
        checksum = zlib.crc32(library)
        entries[build.file] = {"platform": build.platform, "needs": build.needs, "crc32": checksum}
    manifest = json.dumps({"source": fingerprint(), "builds": entries}, indent=2)
    (folder / MANIFEST).write_text(f"{manifest}\n", newline="\n")


if __name__ == "__main__":
    write_builds(Path(sys.argv[1]))
