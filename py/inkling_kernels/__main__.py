"""`python -m inkling_kernels FOLDER` writes the two wasm builds."""

import sys
from pathlib import Path

from inkling_kernels.compiler import compile_for_browsers

compile_for_browsers(Path(sys.argv[1]))
