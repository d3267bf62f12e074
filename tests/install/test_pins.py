"""What `build.py test` installs is all pinned, and needs no compiler on any supported machine."""

import importlib.metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tooling.commands import python
from tooling.paths import REQUIREMENTS

LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
MACOS = {"sys_platform": "darwin", "platform_system": "Darwin", "os_name": "posix"}
WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}
GLIBCS = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
MACHINES = {
    "linux-x86-64": (LINUX, [f"{glibc}_x86_64" for glibc in GLIBCS]),
    "linux-arm64": (LINUX, [f"{glibc}_aarch64" for glibc in GLIBCS]),
    "macos-arm64": (MACOS, ["macosx_14_0_arm64"]),
    "windows-x86-64": (WINDOWS, ["win_amd64"]),
}
every_machine = pytest.mark.parametrize("machine", MACHINES)
oldest_and_newest_python = pytest.mark.parametrize("version", ["3.11", "3.14"])


def wanted(lines, machine, version):
    """The requirements that apply there, by name."""
    markers = {**MACHINES[machine][0], "python_version": version, "extra": ""}
    markers["python_full_version"] = f"{version}.0"
    return {
        canonicalize_name(each.name): each
        for each in map(Requirement, lines)
        if each.marker is None or each.marker.evaluate(markers)
    }


def pins(machine, version):
    text = "".join((REQUIREMENTS / f"{group}.txt").read_text() for group in ("build", "test"))
    return wanted([line for line in text.splitlines() if line[:1].isalnum()], machine, version)


@every_machine
@oldest_and_newest_python
def test_whatever_a_pin_needs_is_pinned(machine, version):
    pinned = pins(machine, version)
    installed = [
        d for d in importlib.metadata.distributions() if canonicalize_name(d.name) in pinned
    ]
    needed = wanted([line for each in installed for line in each.requires or []], machine, version)
    assert "pluggy" in needed
    assert needed.keys() - pinned.keys() == set()


@pytest.mark.full
@every_machine
@oldest_and_newest_python
def test_every_pin_has_a_wheel(machine, version, tmp_path):
    # pip would weigh the markers for this machine, so it gets the pins without them.
    exact = [f"{name}{pin.specifier}" for name, pin in pins(machine, version).items()]
    platforms = [f"--platform={tag}" for tag in MACHINES[machine][1]]
    python(
        *("pip", "download", "--no-deps", "--only-binary=:all:", "--dest", tmp_path),
        *("--python-version", version, *platforms, *exact),
        quiet=True,
    )
    assert len(list(tmp_path.glob("*.whl"))) == len(exact)
