"""Installing what a verb needs. This runs before .venv exists: standard library only."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tooling.cache import when_changed
from tooling.commands import BuildError, python, run, say
from tooling.paths import REQUIREMENTS, VENV, VENV_PYTHON, WEB

HALIDE_PLATFORMS = r"linux-x86_64|win-amd64|macosx-.*"
# Vite's `engines`: the oldest release of each line that it runs on. Any later line will do too.
OLDEST_NODES = {20: 19, 22: 12}
WHICH_NODE = "[process.version, process.platform, process.arch].join(' ')"
# An environment has no pip once the Python that it links to has been replaced by a later one.
WHICH_PYTHON = (
    "import os, pip, sys, sysconfig;"
    "print(ascii([os.path.realpath(sys.base_prefix), sysconfig.get_config_var('EXT_SUFFIX')]))"
)


def check_node() -> None:
    releases = " or ".join(f"{major}.{minor}+" for major, minor in OLDEST_NODES.items())
    wanted = f"Inkling's build needs Node.js {releases}, with npm"
    found = re.match(r"v(\d+)\.(\d+)\S*", _output("node", "--version"))
    if found is None or shutil.which("npm") is None:
        raise BuildError(f"{wanted}: https://nodejs.org/")
    major, minor = map(int, found.groups())
    if major <= max(OLDEST_NODES) and minor < OLDEST_NODES.get(major, sys.maxsize):
        raise BuildError(f"{wanted}, not {found[0]}: https://nodejs.org/")


def virtual_environment() -> bool:
    """Make .venv anew, unless it works and is of this very Python. True if it is new."""
    this_python = [os.path.realpath(sys.base_prefix), sysconfig.get_config_var("EXT_SUFFIX")]
    if _output(VENV_PYTHON, "-I", "-c", WHICH_PYTHON) == ascii(this_python):
        return False
    if importlib.util.find_spec("ensurepip") is None:
        raise BuildError("Python's venv module is needed: sudo apt install python3-venv")
    if VENV.exists():
        say("Making .venv again: it is broken, or belongs to another Python")
    if VENV.is_symlink():  # what it points to is not ours to clear
        VENV.unlink()
    run(sys.executable, "-m", "venv", "--clear", VENV, quiet=True)
    return True


def python_packages(group: str) -> None:
    """Make .venv hold the packages of requirements/<group>.txt."""

    def install() -> None:
        say(f"Installing the Python packages for {group}")
        python("pip", "install", "-r", REQUIREMENTS / f"{group}.txt", quiet=True)

    when_changed(VENV / f"{group}.stamp", [REQUIREMENTS], install)


def kernel_compilers() -> None:
    """Add Halide and Zig to .venv, or say in one line that Halide has no wheel for this machine."""
    if sys.version_info >= (3, 14) or not re.fullmatch(HALIDE_PLATFORMS, sysconfig.get_platform()):
        raise BuildError(
            "Compiling the kernels needs Halide, which has wheels only for Python 3.11 to 3.13, "
            "on macOS and on x86-64 Linux and Windows."
        )
    python_packages("kernels")


def node_packages(folder: Path = WEB) -> None:
    """Make a folder's node_modules match its lock file and this Node: some packages are native."""

    def install() -> None:
        say(f"Installing the npm packages for {folder.name}")
        run("npm", "ci", "--include=dev", cwd=folder, quiet=True)  # empties node_modules first

    lists = [folder / "package.json", folder / "package-lock.json"]
    node = _output("node", "--print", WHICH_NODE)
    when_changed(folder / "node_modules" / ".stamp", lists, install, tool=node)


def _output(program: str | Path, *arguments: str) -> str:
    """What a program prints, or nothing if it is missing or fails."""
    command = [shutil.which(str(program)) or program, *arguments]
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return ""
