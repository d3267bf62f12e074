"""The committed kernels are what their source makes."""

import json
import re
import shutil
import zlib

import pytest

from inkling.network.fast import chunks
from inkling.network.fast.compiled import MANIFEST
from inkling_kernels.builds import BUILDS
from inkling_kernels.fingerprint import SOURCE, fingerprint
from tooling import install
from tooling.commands import BuildError, python
from tooling.paths import KERNELS

REMAKE = "Run `python3 build.py kernels`, and commit what it writes."


def manifest():
    return json.loads((KERNELS / MANIFEST).read_bytes())


def checksums(folder):
    files = (file for file in folder.iterdir() if file.suffix in (".so", ".dylib", ".dll"))
    return {file.name: zlib.crc32(file.read_bytes()) for file in files}


def test_the_source_has_not_changed_since_they_were_made():
    assert manifest()["source"] == fingerprint(), REMAKE


def test_the_files_are_those_of_the_manifest():
    listed = {name: build["crc32"] for name, build in manifest()["builds"].items()}
    assert checksums(KERNELS) == listed, REMAKE


def test_an_edit_or_a_borrowed_constant_changes_the_fingerprint(tmp_path, monkeypatch):
    copy = shutil.copytree(SOURCE, tmp_path / "source")
    original = fingerprint()
    assert fingerprint(copy) == original
    with (copy / "parts.py").open("a") as parts:
        parts.write("LIMIT = 1\n")
    assert fingerprint(copy) != original
    monkeypatch.setattr(chunks, "LANES", (4, 1))
    assert fingerprint() != original


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.file)
def test_a_library_names_no_folder_of_its_maker_and_no_libc(build):
    content = (KERNELS / build.file).read_bytes()
    assert re.findall(rb"/(?:tmp|home|root|Users|var)/|site-packages|\w:\\\w{4}", content) == []
    assert re.findall(rb"libc\.|libm\.|GLIBC|ld-linux|vcruntime", content) == []


@pytest.mark.full
def test_halide_makes_the_same_bytes_again(tmp_path):
    try:
        install.kernel_compilers()
    except BuildError as reason:
        pytest.skip(str(reason))
    python("inkling_kernels", tmp_path)
    assert checksums(tmp_path) == checksums(KERNELS), REMAKE
    assert json.loads((tmp_path / MANIFEST).read_bytes()) == manifest(), REMAKE
