"""Choosing and loading the compiled kernels, and doing without them."""

import gc
import os
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from numpy._core import _multiarray_umath

import inkling
from inkling.network.fast import compiled, library
from tooling.paths import KERNELS, PY

OLD_X86 = {"SSE41": True, "AVX2": False, "FMA3": False, "X86_V3": False}
NEW_X86 = dict.fromkeys(OLD_X86, True)
NUMPY_2_0 = dict.fromkeys(("SSE41", "AVX2", "FMA3", "F16C"), True)
ARM = {"ASIMD": True}


@pytest.fixture
def kernels():
    found = library.find_library()
    if found is None:
        pytest.skip("there are no kernels for this machine")
    return found


@pytest.fixture
def first_look(monkeypatch):
    """`find_library` as it is in a new process."""
    monkeypatch.delenv("INKLING_KERNELS", raising=False)
    library._load.cache_clear()
    yield library.find_library
    library._load.cache_clear()


def pretend(monkeypatch, platform, features):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(_multiarray_umath, "__cpu_features__", features)


@pytest.mark.parametrize(
    ("platform", "features", "file"),
    [
        ("linux", NEW_X86, "linux-x86-64-avx2.so"),
        ("linux", {**NEW_X86, "AVX512_SKX": True}, "linux-x86-64-avx512.so"),
        ("linux", {**OLD_X86, "AVX512_SKX": True}, "linux-x86-64-baseline.so"),
        ("win32", {**NEW_X86, "AVX512_SKX": True}, "windows-x86-64-avx512.dll"),
        ("linux", OLD_X86, "linux-x86-64-baseline.so"),
        ("linux", {**NEW_X86, "X86_V3": False}, "linux-x86-64-baseline.so"),
        ("linux", NUMPY_2_0, "linux-x86-64-avx2.so"),
        ("linux", {**NUMPY_2_0, "AVX2": False}, "linux-x86-64-baseline.so"),
        ("linux", ARM, "linux-arm64.so"),
        ("darwin", ARM, "macos-arm64.dylib"),
        ("win32", NEW_X86, "windows-x86-64-avx2.dll"),
        ("win32", OLD_X86, "windows-x86-64-baseline.dll"),
        ("emscripten", {}, "wasm-simd.so"),
    ],
)
def test_each_machine_gets_its_build(platform, features, file, first_look, monkeypatch):
    pretend(monkeypatch, platform, features)
    assert compiled.choose_file() == KERNELS / file


@pytest.mark.parametrize(
    ("platform", "features"),
    [("darwin", NEW_X86), ("win32", ARM), ("freebsd14", NEW_X86), ("linux", {"VSX": True})],
)
def test_other_machines_are_told_once(platform, features, first_look, monkeypatch, capsys):
    pretend(monkeypatch, platform, features)
    assert (first_look(), first_look()) == (None, None)
    assert capsys.readouterr() == (
        "",
        "Using plain NumPy, which is slower. "
        "No fast kernels: there is no build for this system and CPU.\n",
    )


def test_a_named_build_must_suit_the_cpu(first_look, monkeypatch):
    monkeypatch.setenv("INKLING_KERNELS", str(KERNELS / "linux-x86-64-baseline.so"))
    pretend(monkeypatch, "linux", NEW_X86)
    assert compiled.choose_file().name == "linux-x86-64-baseline.so"
    monkeypatch.setenv("INKLING_KERNELS", str(KERNELS / "linux-x86-64-avx2.so"))
    pretend(monkeypatch, "linux", OLD_X86)
    with pytest.raises(ValueError, match="another machine"):
        compiled.choose_file()


def test_threads_that_start_together_are_told_once(first_look, monkeypatch, capsys):
    together = threading.Barrier(2)

    def fail_once_both_are_here():
        together.wait(timeout=0.2)
        raise OSError("no")

    monkeypatch.setattr(library, "choose_file", fail_once_both_are_here)
    threads = [threading.Thread(target=first_look) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_having_no_stderr_is_no_error(first_look, monkeypatch, capsys):
    monkeypatch.setenv("INKLING_KERNELS", "nowhere")
    monkeypatch.setattr(sys, "stderr", None)
    assert first_look() is None
    assert capsys.readouterr().out == ""


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A script that loads a good model, and prints its accuracy."""
    folder = tmp_path_factory.mktemp("job")
    labels = np.arange(64) % 2
    images = np.zeros((64, 8, 8), np.uint8)
    images[np.arange(64), labels * 4, :] = 255 - np.arange(64)[:, None]
    np.savez(folder / "data.npz", x_train=images, y_train=labels)
    model = inkling.train(images, labels, layers="dense32", epochs=30, augment=0, pen=0)
    inkling.save(model, folder / "model.npz")
    script = "print(inkling.evaluate(inkling.load(sys.argv[1]), sys.argv[2]).accuracy)"
    return "-c", f"import inkling, sys; {script}", folder / "model.npz", folder / "data.npz"


@pytest.fixture
def installed(tmp_path, kernels):
    """The place of this machine's build in a copy of the package."""
    shutil.copytree(PY / "inkling", tmp_path / "inkling")
    return tmp_path / kernels.path.relative_to(PY)


def complaints(job, folder, *before, **env):
    result = subprocess.run(
        [*before, sys.executable, *job],
        env={**os.environ, "PYTHONPATH": str(folder), **env},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    assert float(result.stdout) == 1
    return result.stderr.splitlines()


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


MISHAPS = {
    "missing": Path.unlink,
    "cut short": lambda file: os.truncate(file, 6000),  # which crashes the system's loader
    "changed": flip_a_bit,
    "no manifest": lambda file: file.with_name(compiled.MANIFEST).unlink(),
    "bad manifest": lambda file: file.with_name(compiled.MANIFEST).write_text("[]"),
}


def test_kernels_that_load_say_nothing(installed, job, tmp_path):
    assert complaints(job, tmp_path) == []


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_spoilt_install_gets_one_line_and_its_answers(mishap, installed, job, tmp_path):
    MISHAPS[mishap](installed)
    (line,) = complaints(job, tmp_path)
    assert line.startswith("Using plain NumPy")


@pytest.mark.parametrize("named", ["no\nwhere.so", PY, __file__], ids=["nothing", "folder", "text"])
def test_a_bad_setting_gets_one_line_and_its_answers(named, job):
    (line,) = complaints(job, PY, INKLING_KERNELS=str(named))
    assert line.startswith("Using plain NumPy")


def test_a_mount_that_runs_no_code_gets_one_line_and_its_answers(kernels, job, tmp_path):
    script = 'mount -t tmpfs -o noexec none "$0" && cp -r "$1" "$0" && shift && exec "$@"'
    shell = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mounted = [*shell, script, tmp_path, PY / "inkling"]
    if not shutil.which("unshare") or subprocess.call([*mounted, "true"]) != 0:
        pytest.skip("this user can't make a private mount")
    (line,) = complaints(job, tmp_path, *mounted)
    assert line.startswith("Using plain NumPy")
    assert kernels.path.name in line


def test_a_call_keeps_its_arrays_alive_and_no_longer(kernels):
    x, y = np.float32([-1, 2, -3]), np.zeros(3, np.float32)
    call, alive = kernels.bind("relu", x, y), weakref.ref(x)
    del x
    gc.collect()
    call()
    assert alive() is not None
    assert y.tolist() == [0, 2, 0]
    del call
    assert alive() is None


@pytest.mark.parametrize(
    ("array", "error"),
    [
        (np.zeros(4), TypeError),
        (np.zeros(4, ">f4"), TypeError),
        (np.zeros(8, np.float32)[::2], ValueError),
        (np.zeros((1,) * (library.MOST_AXES + 1), np.float32), ValueError),
    ],
)
def test_arrays_that_a_kernel_would_misread_are_refused(array, error, kernels):
    with pytest.raises(error):
        kernels.bind("relu", array, array)
