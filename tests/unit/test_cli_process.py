"""The command as a process among others: signals, pipes, links and streams that fail."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest
from picture_files import encoded, written
from table_forms import Form, names_of
from toy_data import toy_dataset, toy_model

import inkling
from tooling.paths import PY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")

TRAIN = "train train.csv --layers dense16 --epochs 4 --batch 16 --augment 0"
PREDICT = "predict toy.npz train.csv"
# Sends itself signals once training is under way, so that no test has to wait or guess.
SIGNALLED = """
import os, sys, time
from inkling.__main__ import start
from inkling.training import Run
steps = Run.steps
def signalled(run):
    job = steps(run)
    while not run.samples:
        yield next(job)
    {}
    yield 0
    return (yield from job)
Run.steps = signalled
start()
"""


@pytest.fixture(scope="module")
def model():
    return toy_model()


@pytest.fixture
def shell(model, tmp_path):
    """Runs a line in which `inkling` is the command, or else the given script."""
    inkling.save(model, tmp_path / "toy.npz")
    data = toy_dataset()
    (tmp_path / "train.csv").write_bytes(Form().write(data.images, names_of(data))[1])

    def shell(line, script="from inkling.__main__ import start; start()", unbuffered="", **streams):
        env = {"PYTHONPATH": str(PY), "PYTHONUNBUFFERED": unbuffered, "SCRIPT": script}
        return subprocess.run(
            ["sh", "-c", f'inkling() {{ "$0" -c "$SCRIPT" "$@"; }}; {line}', sys.executable],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
            cwd=tmp_path,
            env=os.environ | env,
            text=True,
            timeout=60,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # under nohup too
        )

    return shell


def failure(done):
    assert done.returncode == 1
    return re.fullmatch("inkling: error: (.*)\n", done.stderr)[1]


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [PREDICT, f"{PREDICT} --json", "train --help"])
def test_a_short_write_is_an_error(shell, command, unbuffered):
    done = shell(f"ulimit -f 1; inkling {command} > out", unbuffered=unbuffered)
    assert failure(done) == "Standard output: File too large."


def test_a_reader_that_has_left_gets_no_message(shell):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(f"inkling {PREDICT}", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize(
    ("streams", "status"),
    [(">&-", 1), (">/dev/full", 1), ("2>&-", 0), ("2>/dev/full", 0), ("<&- >&- 2>&-", 1)],
)
def test_a_stream_that_fails_loses_no_model(shell, tmp_path, streams, status):
    done = shell(f"inkling {TRAIN} --json {streams}")
    assert done.returncode == status
    assert inkling.load(tmp_path / "model.npz").accuracy > 0.9
    if status == 0:
        assert json.loads(done.stdout)["output"] == "model.npz"
    elif "2>" not in streams:
        assert done.stderr.splitlines()[-1].startswith("inkling: error: Standard output: ")


@pytest.mark.parametrize(
    ("signs", "streams"),
    [
        ([signal.SIGTERM], ""),
        ([signal.SIGINT, signal.SIGINT], ""),
        ([signal.SIGHUP, signal.SIGHUP], ">/dev/full 2>&1"),
    ],
)
def test_a_signal_keeps_the_model(shell, tmp_path, signs, streams):
    sending = "; ".join(f"os.kill(os.getpid(), {int(sign)})" for sign in signs)
    done = shell(f"inkling {TRAIN} {streams}", SIGNALLED.format(sending))
    assert done.returncode == 128 + signs[0]
    assert 0 < len(inkling.load(tmp_path / "model.npz").row_hashes) < 280


def test_a_second_ctrl_c_gives_up(shell, tmp_path):
    twice = "os.kill(os.getpid(), 2); time.sleep(0.3); os.kill(os.getpid(), 2)"
    done = shell(f"inkling {TRAIN}", SIGNALLED.format(twice))
    assert (done.returncode, (tmp_path / "model.npz").exists()) == (130, False)


def test_under_nohup_a_hangup_changes_nothing(shell):
    done = shell(
        f"trap '' HUP; inkling {TRAIN} --json", SIGNALLED.format("os.kill(os.getpid(), 1)")
    )
    assert done.returncode == 0, done.stderr
    assert not json.loads(done.stdout)["stopped"]


@pytest.mark.parametrize("module", ["argparse", "numpy"])
def test_an_early_ctrl_c_is_quiet(shell, module):
    script = (
        "import os, sys; from inkling.__main__ import start;"
        f"sys.addaudithook(lambda event, a: event == 'import' and a[0] == {module!r}"
        " and os.kill(os.getpid(), 2)); start()"
    )
    done = shell(f"inkling {TRAIN}", script)
    assert (done.returncode, done.stderr) == (130, "")


def test_standard_output_by_name_is_appended_to_and_holds_only_the_file(shell, tmp_path):
    shell(f"echo before > log; inkling {PREDICT} --json -o /dev/stdout >> log; echo after >> log")
    lines = (tmp_path / "log").read_text().splitlines()
    assert lines[:3] + lines[301:] == ["before", "ImageId,Label", "1,a", "300,c", "after"]


def test_a_write_protected_file_is_refused_before_the_work(shell, model, tmp_path):
    done = shell(f"echo precious > kept; chmod a-w kept; inkling {TRAIN} -o kept")
    assert failure(done) == "kept: The file is write-protected."
    with pytest.raises(PermissionError):
        inkling.save(model, tmp_path / "kept")
    assert (tmp_path / "kept").read_text() == "precious\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{TRAIN} -o loop", "loop: Too many levels of symbolic links"),
        (f"{TRAIN} -o loop/model.npz", "Too many levels of symbolic links"),
        ("inspect loop", "loop: Too many levels of symbolic links"),
        ("inspect set", "is a link to a folder that holds it"),
    ],
)
def test_a_loop_of_links_is_named(shell, command, cause):
    links = "ln -s loop loop; mkdir -p set/a; ln -s .. set/a/up; ln -s .. set/a/again"
    assert cause in failure(shell(f"{links}; inkling {command}"))


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_picture_can_be_piped_in(shell, model, tmp_path, name):
    (tmp_path / "a.png").write_bytes(encoded(written("roof", (90, 90), (20, 20), 50)))
    (reading,) = json.loads(shell(f"cat a.png | inkling predict toy.npz {name} --json").stdout)
    assert reading["file"] == name
    assert reading["label"] == inkling.read_picture(model, tmp_path / "a.png").label


def test_data_and_models_can_be_piped_in(shell):
    assert json.loads(shell("cat train.csv | inkling inspect - --json").stdout)["rows"] == 300
    assert json.loads(shell("cat toy.npz | inkling inspect - --json").stdout)["side"] == 12


def test_the_api_reads_a_pipe_too(shell):
    script = "import inkling; print(len(inkling.read('/dev/stdin')))"
    assert shell("cat train.csv | inkling", script).stdout == "300\n"
