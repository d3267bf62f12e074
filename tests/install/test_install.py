"""Installing the package into a new environment, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import urllib.request
import venv
import zipfile
from pathlib import Path

import pytest

from inkling import __version__
from inkling.network.fast.compiled import choose_file
from inkling_kernels.builds import BUILDS
from tooling.dist import RUNTIME, build_dist
from tooling.paths import ROOT
from tooling.visit import SEVEN, Visit

pytestmark = pytest.mark.full

GIT_URL = ROOT.as_uri().replace("file://", "git+file://localhost")  # older pips insist on a host
FOR_THE_TESTS = ("filelock", "hypothesis", "onnxruntime", "playwright", "pytest", "selenium")
AT_THE_FLOORS = ("api", "cli", "frames", "sklearn", "results", "training", "reader_*", "ink_*")
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


class Environment:
    def __init__(self, folder):
        venv.create(folder / "venv", with_pip=True)
        self.folder = folder
        self.scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder / "venv"}))

    def start(self, program, *arguments, alone=True):
        """`alone` leaves nothing but the environment itself on PATH: no Node, no git."""
        env = {**OUTSIDE, "PATH": str(self.scripts)} if alone else OUTSIDE
        command = [shutil.which(program, path=self.scripts), *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, env=env, stdout=subprocess.PIPE, text=True
        )

    def run(self, *command, alone=True):
        process = self.start(*command, alone=alone)
        output, _ = process.communicate()
        assert process.returncode == 0, output
        return output


def check_the_page_and_the_command_line(environment, browser):
    build_dist()
    sample = RUNTIME / "sample.npz"
    loaded = "from inkling.network.fast.library import find_library; print(find_library().path)"
    assert Path(environment.run("python", "-c", loaded)).is_relative_to(environment.folder)
    environment.run("inkling", "train", sample, "--epochs", "2", "-o", "model.npz")
    report = json.loads(environment.run("inkling", "evaluate", "model.npz", sample, "--json"))
    assert report["accuracy"] > 0.9
    environment.run("inkling", "export", "model.npz", "-o", "model.onnx")

    with environment.start("inkling", "serve", "--port", "0", "--no-browser") as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            assert b"Pyodide" in urllib.request.urlopen(f"{url}licenses.txt").read()
            with browser.new_context() as context:
                assert Visit(context.new_page(), url).open().draw(SEVEN) == "7"
        finally:
            server.terminate()


def test_the_wheel_needs_nothing_but_python(tmp_path, browser):
    subprocess.run([sys.executable, ROOT / "build.py", "wheel", "-o", tmp_path], check=True)
    (wheel,) = tmp_path.glob("inkling-*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"inkling/py.typed", "inkling/static/sw.js"} <= set(names)
    kernels = {Path(name).name for name in names if "/compiled/" in name}
    assert kernels == {"__init__.py", "manifest.json", *(build.file for build in BUILDS)}
    assert not [name for name in names if name.startswith(("tooling", "inkling_kernels"))]

    environment = Environment(tmp_path)
    environment.run("pip", "install", wheel)
    check_the_page_and_the_command_line(environment, browser)


def test_a_git_url_builds_the_page_in_a_new_clone(tmp_path, browser):
    environment = Environment(tmp_path)
    # Earlier versions had this extra, and their users' scripts still ask for it.
    installed = environment.run("pip", "install", f"inkling[fast] @ {GIT_URL}", alone=False)
    assert "halide" not in installed.splitlines()[-1]
    check_the_page_and_the_command_line(environment, browser)


@pytest.mark.skipif(os.name != "posix", reason="links git into the environment")
@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the floors have no wheels for this Python")
def test_without_node_it_installs_beside_its_floors_and_passes_its_tests_there(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    ranges = [*project["dependencies"], *project["optional-dependencies"]["notebook"]]
    floors = [one.partition(",")[0].replace(">=", "==") for one in ranges]
    pins = (ROOT / "requirements/test.txt").read_text().splitlines()
    tools = [pin for pin in pins if pin.partition("==")[0] in FOR_THE_TESTS]
    environment = Environment(tmp_path)
    environment.run("pip", "install", "--only-binary=:all:", *floors, *tools)
    for program in ("git", "git-upload-pack"):
        (environment.scripts / program).symlink_to(shutil.which(program))
    installed = environment.run("pip", "install", f"inkling[notebook] @ {GIT_URL}")
    assert installed.split("Successfully installed")[-1].split() == [f"inkling-{__version__}"]

    serve = [environment.scripts / "inkling", "serve", "--port", "0", "--no-browser"]
    refusal = subprocess.run(serve, env=OUTSIDE, capture_output=True, text=True, timeout=60)
    assert (refusal.returncode, "without a current Node.js" in refusal.stderr) == (1, True)
    build = "from inkling.network.fast.compiled import choose_file; print(choose_file().name)"
    assert environment.run("python", "-c", build).strip() == choose_file().name

    tests = [path for name in AT_THE_FLOORS for path in ROOT.glob(f"tests/unit/test_{name}.py")]
    environment.run("pytest", "-q", "-p", "no:cacheprovider", *tests)
