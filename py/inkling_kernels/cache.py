"""The native build of the kernels: made on first use, and kept in the user's cache."""

import hashlib
import sys
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from inkling.network import primitives
from inkling.network.fast import chunks


def host_library() -> Path:
    sources = [
        *Path(__file__).parent.glob("*.py"),
        Path(chunks.__file__),
        Path(primitives.__file__),
    ]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources)))
    # Machines of different ages may share one home folder.
    digest.update(repr(np.show_config("dicts")["SIMD Extensions"]).encode())
    library = user_cache_path("inkling") / f"kernels-{digest.hexdigest()[:16]}.so"
    if not library.exists():
        from inkling_kernels.compiler import compile_for_host

        print("Compiling the kernels for this machine, once…", file=sys.stderr)
        compile_for_host(library)
    return library
