"""The kernels of other machines, run in emulators against their NumPy definitions."""

import os
import subprocess
import sys
import sysconfig

import pytest
from numpy._core._multiarray_umath import __cpu_features__
from programs import PREFIXES, conda_prefix, debian_program

from tooling.cache import when_changed
from tooling.commands import python
from tooling.paths import KERNELS, PY, REQUIREMENTS, ROOT

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sysconfig.get_platform() != "linux-x86_64", reason="needs x86-64 Linux"),
]

PYTHON = "python=3.11"
WITHOUT_AVX = ("Nehalem", "Haswell,-xsave")
WHICH = "from inkling.network.fast.library import find_library; print(find_library().path.name)"


def packages_for(platform):
    """A folder with the pinned NumPy for that machine's Python."""
    folder, pins = PREFIXES / f"numpy-{platform}", REQUIREMENTS / "build.txt"

    def install():
        machine = ["--platform", platform, "--python-version", PYTHON.removeprefix("python=")]
        place = ["--target", folder, "--upgrade", "--no-compile", "--only-binary=:all:"]
        python("pip", "install", *machine, *place, "--constraint", pins, "numpy", quiet=True)

    when_changed(folder / "stamp", [pins], install)
    return folder


def output(*command, packages=(), separator=os.pathsep, **env):
    path = separator.join(map(str, [PY, ROOT / "tests", *packages]))
    result = subprocess.run(
        command,
        env={**os.environ, "PYTHONPATH": path, **env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


def check_build(file, *interpreter, **options):
    assert output(*interpreter, "-c", WHICH, **options) == file
    output(*interpreter, "-m", "kernel_cases", **options)


def on_x86(cpu):
    if cpu in WITHOUT_AVX and "OPENBLAS_CORETYPE" in os.environ:
        pytest.skip("OPENBLAS_CORETYPE forces BLAS code on NumPy that this CPU may not run")
    return debian_program("qemu-x86_64", "qemu-user"), "-cpu", cpu, sys.executable


def test_linux_on_the_oldest_64_bit_arm():
    qemu = debian_program("qemu-aarch64", "qemu-user")
    prefix = conda_prefix(PYTHON, "sysroot_linux-aarch64=2.28", platform="linux-aarch64")
    machine = ["-cpu", "cortex-a53", "-L", prefix / "aarch64-conda-linux-gnu/sysroot"]
    packages = [packages_for("manylinux_2_28_aarch64")]
    check_build("linux-arm64.so", qemu, *machine, prefix / "bin/python", packages=packages)


@pytest.mark.parametrize(("cpu", "build"), [("Nehalem", "baseline"), ("Haswell", "avx2")])
def test_linux_on_the_oldest_x86_for_each_build(cpu, build):
    check_build(f"linux-x86-64-{build}.so", *on_x86(cpu))


@pytest.mark.parametrize("lacking", ["avx2", "fma", "bmi2", "movbe", "xsave"])
def test_a_cpu_that_lacks_any_part_of_a_haswell_gets_the_baseline(lacking):
    assert output(*on_x86(f"Haswell,-{lacking}"), "-c", WHICH) == "linux-x86-64-baseline.so"


@pytest.mark.parametrize("build", ["avx512", "avx2", "baseline"])
def test_musl_links_the_linux_builds(build):
    loader = debian_program("/lib/ld-musl-x86_64.so.1", "musl")
    # With its libc loaded, as in Python. A missing symbol or library is an error.
    needs = output(loader, "--preload", "libc.so", "--list", KERNELS / f"linux-x86-64-{build}.so")
    assert all(loader in line for line in needs.splitlines())


@pytest.mark.parametrize("build", ["avx512", "avx2", "baseline"])
def test_windows_under_wine(build):
    if build == "avx512" and not __cpu_features__["AVX512_SKX"]:
        pytest.skip("Wine runs it on this CPU, which has no AVX-512")
    wine = debian_program("wine", "wine")
    prefix = conda_prefix(PYTHON, platform="win-64")
    file = f"windows-x86-64-{build}.dll"
    check_build(
        file,
        *(wine, prefix / "python.exe"),
        packages=[packages_for("win_amd64")],
        separator=";",
        # NumPy for Windows can't be told to overlook AVX-512.
        INKLING_KERNELS=str(KERNELS / file) if build == "avx2" else "",
        NPY_DISABLE_CPU_FEATURES="X86_V3" if build == "baseline" else "",
        WINEPREFIX=str(PREFIXES / "wine"),
        WINEDEBUG="-all",
        # Wine's own C runtime lacks functions that NumPy calls, so Microsoft's is used.
        WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d",
    )
