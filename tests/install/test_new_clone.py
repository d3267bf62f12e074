"""The README's commands in a new clone of the last commit, as its Python and Node change."""

import os
import re
import subprocess
import threading
import urllib.request

import pytest
from programs import conda_prefix

from tooling.paths import ROOT

pytestmark = [pytest.mark.full, pytest.mark.skipif(os.name != "posix", reason="needs POSIX")]


def build_py(clone, python, node, *arguments):
    programs = [conda_prefix(f"python={python}") / "bin", conda_prefix(f"nodejs={node}") / "bin"]
    env = {**os.environ, "PATH": os.pathsep.join(map(str, [*programs, os.environ["PATH"]]))}
    env.pop("PYTHONPATH", None)
    command = ["python3", "build.py", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=clone, env=env, text=True, **pipes)


def finish(process):
    output, _ = process.communicate(timeout=900)
    return process.returncode, output


def visit(server):
    """What it said until it gave its address, and the page that is there."""
    deadline = threading.Timer(900, server.kill)
    deadline.start()
    try:
        said = ""
        for line in server.stdout:
            said += line
            if url := re.search(r"http://127\.0\.0\.1:\d+/", line):
                return said, urllib.request.urlopen(url[0], timeout=60).read()
        pytest.fail(said)
    finally:
        deadline.cancel()
        server.terminate()
        server.communicate()


@pytest.fixture
def clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path], check=True)
    return tmp_path


def test_serve_and_test_work_on_the_oldest_python_and_then_the_newest(clone):
    for python, node in [("3.11", "22.12"), ("3.14", "24")]:
        said, page = visit(build_py(clone, python, node, "serve", "--no-browser", "--port", "0"))
        assert b"Inkling" in page
        assert "Installing the npm packages" in said

        status, said = finish(build_py(clone, python, node, "test", "-q", "-k", "kernel"))
        assert status == 0, said
        (packages,) = clone.glob(".venv/lib/python*/site-packages")
        assert packages.parent.name == f"python{python}"
        assert not [*packages.glob("halide*"), *packages.glob("ziglang*")]


def test_a_real_node_that_vite_does_not_support_gets_one_line(clone):
    status, said = finish(build_py(clone, "3.11", "22.11", "serve"))
    (line,) = said.splitlines()
    assert status == 1
    assert "not v22.11" in line
