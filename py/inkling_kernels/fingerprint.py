"""A digest of what the kernels are made from. It tells without Halide that they are stale."""

import ast
import hashlib
import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).parent
PINS = SOURCE.parents[1] / "requirements" / "kernels.txt"


def fingerprint(folder: Path = SOURCE) -> str:
    sources = [file.read_text(encoding="utf-8") for file in sorted(folder.glob("*.py"))]
    borrowed = [text for source in sources for text in _borrowed(source)]
    pins = [line for line in PINS.read_text(encoding="utf-8").splitlines() if "==" in line]
    return hashlib.sha256("\0".join([*sources, *borrowed, *pins]).encode()).hexdigest()


def _borrowed(source: str) -> Iterator[str]:
    """What a file imports from `inkling`. The rest of the package is free to change."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "inkling":
            module = importlib.import_module(str(node.module))
            for value in (getattr(module, alias.name) for alias in node.names):
                is_code = callable(value) or inspect.ismodule(value)
                yield inspect.getsource(value) if is_code else repr(value)
