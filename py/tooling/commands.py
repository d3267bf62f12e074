"""Running other programs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tooling.paths import PY, ROOT, VENV_PYTHON, WEB


class BuildError(Exception):
    """A step cannot go on. The message is one line, and is shown without a traceback."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(
    *command: str | Path,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    quiet: bool = False,
) -> None:
    """Run a program. A quiet one shows its output only if it fails."""
    words = [str(word) for word in command]
    program = shutil.which(words[0])  # also finds npm.cmd on Windows
    if program is None:
        raise BuildError(f"{words[0]} is needed, but is not on PATH.")
    result = subprocess.run(
        [program, *words[1:]],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(PY), **(env or {})},
        stdout=subprocess.PIPE if quiet else None,
        stderr=subprocess.STDOUT if quiet else None,
    )
    if result.returncode != 0:
        sys.stderr.buffer.write(result.stdout or b"")
        raise BuildError(f"This failed: {' '.join([Path(program).name, *words[1:]])}")


def python(module: str, *arguments: str | Path, quiet: bool = False) -> None:
    """Run a module in the project's virtual environment."""
    run(VENV_PYTHON, "-m", module, *arguments, quiet=quiet)


def npm_script(name: str, *arguments: str, env: Mapping[str, str] | None = None) -> None:
    """Run one of the scripts in web/package.json."""
    run("npm", "run", name, "--", *arguments, cwd=WEB, env=env, quiet=True)
