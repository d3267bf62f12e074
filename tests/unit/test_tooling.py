import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tooling import cache, install
from tooling.commands import BuildError, run
from tooling.dist import RUNTIME, build_dist
from tooling.paths import ROOT, WEB

posix_only = pytest.mark.skipif(os.name != "posix", reason="its stand-ins are POSIX's")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    monkeypatch.setattr(cache, "CACHE", tmp_path / ".cache")
    (tmp_path / ".cache").mkdir()
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.txt").write_text("one")
    return tmp_path


def test_a_step_runs_again_only_when_content_changes_or_its_output_is_gone(project):
    source, runs = project / "src/a.txt", []

    def build():
        cache.step(project / "out", [project / "src"], runs.append)
        return len(runs)

    assert build() == 1
    os.utime(source, (0, 0))
    (project / "src/__pycache__").mkdir()
    (project / "src/__pycache__/a.pyc").touch()
    assert build() == 1
    source.write_text("two")
    assert build() == 2
    source.rename(project / "src/b.txt")
    assert build() == 3
    (project / "out").rmdir()
    assert build() == 4


def test_a_failed_step_keeps_the_old_output_and_is_tried_again(project):
    output, source = project / "out", project / "src/a.txt"

    def copy(folder):
        (folder / "copy.txt").write_text(source.read_text())

    def copy_and_fail(folder):
        copy(folder)
        raise OSError("disk full")

    cache.step(output, [source], copy)
    source.write_text("two")
    with pytest.raises(OSError, match="disk full"):
        cache.step(output, [source], copy_and_fail)
    assert (output / "copy.txt").read_text() == "one"
    cache.step(output, [source], copy)
    assert (output / "copy.txt").read_text() == "two"


def test_a_missing_node_gets_one_line(tmp_path):
    env = {**os.environ, "PATH": str(tmp_path)}
    result = subprocess.run([sys.executable, ROOT / "build.py"], env=env, capture_output=True)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert b"Node.js 20" in line


@pytest.mark.parametrize("folder", ["web", "tests/bench/peers"])
def test_lock_files_name_no_registry(folder):
    assert b'"resolved"' not in (ROOT / folder / "package-lock.json").read_bytes()


def build_py_with_node(script, folder):
    """What build.py says where `node` is this shell script."""
    for program in ("node", "npm"):
        (folder / program).write_text(f"#!/bin/sh\n{script}\n")
        (folder / program).chmod(0o755)
    env = {**os.environ, "PATH": str(folder)}
    result = subprocess.run([sys.executable, ROOT / "build.py"], env=env, capture_output=True)
    assert result.returncode == 1
    (line,) = result.stderr.decode().splitlines()
    return line


@posix_only
@pytest.mark.parametrize("version", ["18.20.8", "20.18.3", "21.0.0", "21.7.3", "22.0.0", "22.11.0"])
def test_a_node_that_vite_does_not_support_gets_one_line(version, tmp_path):
    line = build_py_with_node(f"echo v{version}", tmp_path)
    assert f"Node.js 20.19+ or 22.12+, with npm, not v{version}:" in line


@posix_only
def test_a_node_that_does_not_start_gets_one_line(tmp_path):
    assert "Node.js 20" in build_py_with_node("echo No version is set >&2; exit 126", tmp_path)


def test_the_nodes_that_are_let_in_are_vites(monkeypatch):
    lock = json.loads((WEB / "package-lock.json").read_bytes())
    assert lock["packages"]["node_modules/vite"]["engines"]["node"] == "^20.19.0 || >=22.12.0"
    for version in ("v20.19.0", "v22.12.0", "v23.0.0", "v26.1.0-nightly"):
        monkeypatch.setattr(install, "_output", lambda *command, version=version: version)
        install.check_node()


@pytest.mark.parametrize("other", ["version: {value: 'v24.99.0'}", "arch: {value: 's390x'}"])
def test_node_modules_from_another_node_are_made_again(other, project, monkeypatch):
    package = {"name": "page", "dependencies": {"part": "file:src"}}
    (project / "package.json").write_text(json.dumps(package))
    (project / "src/package.json").write_text('{"name": "part", "version": "1.0.0"}')
    monkeypatch.setenv("npm_config_offline", "true")
    run("npm", "install", "--package-lock-only", cwd=project, quiet=True)
    native = project / "node_modules/.native"

    install.node_packages(project)
    native.touch()
    install.node_packages(project)
    assert native.exists()

    (project / "other.cjs").write_text(f"Object.defineProperties(process, {{{other}}})")
    monkeypatch.setenv("NODE_OPTIONS", f"--require {json.dumps(str(project / 'other.cjs'))}")
    install.node_packages(project)
    assert not native.exists()
    assert (project / "node_modules/part/package.json").exists()


@posix_only
def test_a_venv_is_kept_only_while_it_works_and_is_of_this_python(tmp_path, monkeypatch):
    venv, made = tmp_path / ".venv", []
    monkeypatch.setattr(install, "VENV", venv)
    monkeypatch.setattr(install, "VENV_PYTHON", venv / "bin/python")
    assert install.virtual_environment()
    assert not install.virtual_environment()
    (packages,) = venv.glob("lib/python*/site-packages")
    monkeypatch.setattr(install, "run", lambda *command, quiet: made.append(command[1:]))

    (packages / "other.pth").write_text("import sys; sys.base_prefix = '/another/python'")
    assert install.virtual_environment()
    (packages / "other.pth").unlink()
    assert not install.virtual_environment()

    packages.parent.rename(venv / "lib/python3.1")  # its Python was upgraded in place
    assert install.virtual_environment()
    (venv / "lib/python3.1").rename(packages.parent)
    (venv / "bin/python").unlink()  # its Python is gone
    assert install.virtual_environment()
    assert made == [("-m", "venv", "--clear", venv)] * 3


def test_a_machine_without_halide_gets_one_line(monkeypatch):
    monkeypatch.setattr("sysconfig.get_platform", lambda: "linux-aarch64")
    with pytest.raises(BuildError, match=r"\A.*needs Halide.*\Z"):
        install.kernel_compilers()


def test_the_page_carries_only_the_wasm_kernels():
    libraries = [f.name for f in build_dist().rglob("*") if f.suffix in (".so", ".dll", ".dylib")]
    assert sorted(name.split("-")[1] for name in libraries) == ["relaxed", "simd"]
    with tarfile.open(RUNTIME / "inkling.bin") as bundle:
        beside_kernels = [Path(name).name for name in bundle.getnames() if "/compiled/" in name]
    assert sorted(beside_kernels) == ["__init__.pyc", "manifest.json"]
