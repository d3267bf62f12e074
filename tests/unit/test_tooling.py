import os
import subprocess
import sys

import pytest

from tooling import cache
from tooling.paths import ROOT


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
