"""Other people's programs for the tests: installed where that can be done, or else a skip."""

import shutil

import pytest

from tooling.browsers import install_from_debian
from tooling.cache import when_changed
from tooling.commands import run
from tooling.paths import CACHE

PREFIXES = CACHE / "programs"


def debian_program(name, package):
    if not shutil.which(name) and not install_from_debian(package):
        pytest.skip(f"needs {name}, from Debian's {package}")
    return shutil.which(name)


def conda_prefix(*packages, platform=None):
    """A folder that holds these packages of conda-forge, for this machine or another."""
    if not shutil.which("micromamba"):
        pytest.skip(f"needs micromamba, to install {packages[0]} from conda-forge")
    prefix = PREFIXES / f"{packages[0].replace('=', '-')}-{platform or 'here'}"

    def create():
        shutil.rmtree(prefix, ignore_errors=True)
        source = ["--override-channels", "--channel", "conda-forge"]
        foreign = ["--platform", platform, "--no-pyc"] if platform else []
        place = ["--yes", "--prefix", prefix]
        run("micromamba", "create", *place, *source, *foreign, *packages, quiet=True)

    when_changed(prefix / "stamp", [], create, tool=" ".join(packages))
    return prefix
