"""Installing what a verb needs. This runs before .venv exists: standard library only."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

from tooling.cache import when_changed
from tooling.commands import BuildError, python, run, say
from tooling.paths import REQUIREMENTS, VENV, VENV_PYTHON, WEB

OLDEST_NODE = (20, 19)  # what Vite needs


def check_node() -> None:
    wanted = "Inkling's build needs Node.js {}.{} or newer, with npm".format(*OLDEST_NODE)
    node = shutil.which("node")
    if node is None or shutil.which("npm") is None:
        raise BuildError(f"{wanted}: https://nodejs.org/")
    version = subprocess.check_output([node, "--version"], text=True).strip()
    if tuple(map(int, version.removeprefix("v").split(".")[:2])) < OLDEST_NODE:
        raise BuildError(f"{wanted}, not {version}: https://nodejs.org/")


def python_packages(group: str) -> None:
    """Make .venv hold the packages of requirements/<group>.txt."""

    def install() -> None:
        say(f"Installing the Python packages for {group}")
        python("pip", "install", "-r", REQUIREMENTS / f"{group}.txt", quiet=True)

    if not VENV_PYTHON.exists():
        if importlib.util.find_spec("ensurepip") is None:
            raise BuildError("Python's venv module is needed: sudo apt install python3-venv")
        run(sys.executable, "-m", "venv", "--clear", VENV, quiet=True)
    when_changed(VENV / f"{group}.stamp", [REQUIREMENTS], install)


def kernel_compilers() -> None:
    """Add Halide and Zig to .venv, on the machines that Halide has a wheel for."""
    try:
        python_packages("kernels")
    except BuildError:
        raise BuildError(
            "Halide could not be installed. It has wheels for Python 3.11 to 3.13, "
            "on x86-64 Linux and Windows and on macOS."
        ) from None


def node_packages(folder: Path = WEB) -> None:
    """Make a folder's node_modules match its lock file."""

    def install() -> None:
        say(f"Installing the npm packages for {folder.name}")
        run("npm", "install", "--no-save", "--include=dev", cwd=folder, quiet=True)

    lists = [folder / "package.json", folder / "package-lock.json"]
    when_changed(folder / "node_modules" / ".stamp", lists, install)
