import io
import json
import os
import re
import signal
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import onnx
import pytest
from picture_files import encoded, written
from PIL import Image
from table_forms import Form, names_of
from toy_data import toy_dataset, toy_model

import inkling
from inkling.cli.arguments import VERBS
from inkling.cli.main import main
from inkling.cli.reports import of_pictures
from inkling.cli.terminal import progress_bar
from inkling.settings import TABLE
from inkling.training import Run

SMALL = "--layers dense16 --epochs 4 --batch 16 --augment 0"
HOLDOUT = toy_dataset(rows=42, seed=1)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and pipes")


@pytest.fixture(scope="module")
def files():
    training, labels = toy_dataset(), names_of(HOLDOUT)
    labels[1] = "a"  # one wrong label, to get one wrong answer
    return toy_model(), {
        "train.csv": Form().write(training.images, names_of(training))[1],
        "holdout.csv": Form().write(HOLDOUT.images, labels)[1],
        "test.csv": Form().write(HOLDOUT.images, None)[1],
    }


@pytest.fixture
def run(files, tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder with the three files and toy.npz."""
    monkeypatch.chdir(tmp_path)
    inkling.save(files[0], "toy.npz")
    for name, data in files[1].items():
        Path(name).write_bytes(data)

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as end:
            status = end.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def test_help_and_version(run):
    assert run("--version").out == f"inkling {inkling.__version__}\n"
    for verb in VERBS:
        assert f"examples:\n  inkling {verb}" in run(f"{verb} --help").out
    assert all(f"--{key} " in run("train --help").out for key in TABLE)


def test_inspect(run):
    assert "Classes     a (100), b (100), c (100)\n" in run("inspect train.csv").out
    found = json.loads(run("inspect test.csv --json --transposed --no-dark-on-light").out)
    assert (found["rows"], found["classes"], found["read_as"]["transposed"]) == (42, {}, True)
    assert json.loads(run("inspect toy.npz --json").out)["classes"] == ["a", "b", "c"]


def test_the_readers_notes_are_messages(run):
    Path("titled.csv").write_text("My digits\n" + Path("test.csv").read_text())
    assert run("inspect titled.csv").err == "titled.csv: Skipped 1 line of text above the table.\n"


def test_train_writes_the_model_that_the_api_trains(run):
    done = run(f"train train.csv {SMALL} --seed 5 --json")
    model = inkling.load("model.npz")
    same = inkling.train("train.csv", layers="dense16", epochs=4, batch=16, augment=0, seed=5)
    assert (model.probabilities(HOLDOUT.images) == same.probabilities(HOLDOUT.images)).all()
    assert json.loads(done.out)["accuracy"] == model.accuracy
    assert "Wrote model.npz." in done.err
    assert "\r" not in done.err


def test_train_gives_the_accuracy_with_its_count_or_as_not_measured(run):
    assert "accuracy 100% (20 rows, 95% interval 83–100%)" in run(f"train train.csv {SMALL}").out
    assert json.loads(run("inspect model.npz --json").out)["validation"]["rows"] == 20
    assert "accuracy not measured" in run(f"train train.csv {SMALL} --validation 0 -o all.npz").out
    assert json.loads(run("inspect all.npz --json").out)["accuracy"] is None


def test_train_goes_on_from_a_model(run):
    assert run("train holdout.csv --start toy.npz -o more.npz").status == 0
    before, after = inkling.load("toy.npz"), inkling.load("more.npz")
    assert after.settings.layers == before.settings.layers
    assert len(after.row_hashes) > len(before.row_hashes)


def test_a_collapsed_run_leaves_the_model_before_it(run):
    before = Path("toy.npz").read_bytes()
    done = run(f"train train.csv {SMALL} --layers dense4-dense4 --rate 3 -o toy.npz")
    assert (done.status, "no better than chance" in done.err) == (1, True)
    assert Path("toy.npz").read_bytes() == before


@pytest.mark.parametrize(("at_sample", "kept"), [(0, False), (160, True)])
def test_ctrl_c_keeps_the_model_so_far(run, monkeypatch, at_sample, kept):
    steps, signalled, handler = Run.steps, [], signal.getsignal(signal.SIGINT)

    def interrupted(self):
        for share in steps(self):
            if self.samples >= at_sample and not signalled:
                signalled.append(self.samples)
                signal.raise_signal(signal.SIGINT)
            yield share

    monkeypatch.setattr(Run, "steps", interrupted)
    done = run(f"train train.csv {SMALL} --json")
    assert (done.status, Path("model.npz").exists()) == (130, kept)
    if kept:
        assert json.loads(done.out)["samples"] == signalled[0] < 300
        assert inkling.load("model.npz").classes == ("a", "b", "c")
    assert signal.getsignal(signal.SIGINT) is handler


def test_evaluate(run):
    done = run("evaluate toy.npz holdout.csv -o report.csv")
    assert done.out.startswith("Accuracy 98% (41 of 42 rows, 95% interval 87–100%)\n")
    assert "trained on" not in done.err
    assert Path("report.csv").read_text().splitlines()[2].startswith("2,b,a,1,2,")
    assert json.loads(run("evaluate toy.npz holdout.csv --json").out)["confusion"][0] == [14, 1, 0]
    assert re.search(r"trained on 2\d\d of these rows", run("evaluate toy.npz train.csv").err)


def test_evaluate_rows_prints_the_classic_report(run):
    lines = run("evaluate toy.npz holdout.csv --rows").out.splitlines()
    assert lines[:2] == ["Result a Expected a Status 1/1", "Result b Expected a Status 1/2"]
    assert lines[41:] == ["Result c Expected c Status 41/42", "Efficiency 97.6"]
    wrong = run("evaluate toy.npz holdout.csv --rows --wrong").out.splitlines()
    assert wrong == [lines[1], lines[-1]]


def test_predict(run):
    rows = [f"{row},{label}\n" for row, label in enumerate(names_of(HOLDOUT), 1)]
    assert run("predict toy.npz test.csv").out == "ImageId,Label\n" + "".join(rows)
    assert run("predict toy.npz test.csv -o submission.csv").out == ""
    assert Path("submission.csv").read_text() == "ImageId,Label\n" + "".join(rows)
    assert json.loads(run("predict toy.npz test.csv --json").out)[1]["label"] == "b"


def test_predict_pictures(run):
    picture = Image.new("L", (60, 60), "white")
    picture.save("blank.png")
    picture.paste(0, (10, 25, 50, 32))
    picture.save("=bar.png")
    label = inkling.read_picture(inkling.load("toy.npz"), "=bar.png").label
    assert run("predict toy.npz =bar.png").out.startswith(f"=bar.png: {label}")
    run("predict toy.npz =bar.png -o answers.csv")
    assert Path("answers.csv").read_text().startswith(f"file,label,sure\n'=bar.png,{label},")
    Path("cut.png").write_bytes(Path("=bar.png").read_bytes()[:60])
    assert "cut.png is damaged" in run("predict toy.npz cut.png").err
    assert "error: blank.png: " in run("predict toy.npz blank.png").err


def test_one_bad_picture_does_not_end_the_batch(run):
    Path("a.png").write_bytes(encoded(written("roof", (90, 90), (20, 20), 50)))
    Path("cut.png").write_bytes(Path("a.png").read_bytes()[:60])
    done = run("predict toy.npz cut.png gone.png a.png --json")
    assert (done.status, [one["file"] for one in json.loads(done.out)]) == (1, ["a.png"])
    assert re.fullmatch("cut.png is damaged.*\ngone.png: No such.*\n.*2 of the 3 .*\n", done.err)


def test_a_reading_of_several_lines_is_indented():
    reading = SimpleNamespace(label="12 3\n45", sure=False, left_out=[])
    assert of_pictures([("a.png", reading)]).lines == ["a.png: (unsure)\n  12 3\n  45"]


def test_a_folder_of_pictures_is_data_for_every_verb(run):
    for row, (image, label) in enumerate(zip(HOLDOUT.images, names_of(HOLDOUT), strict=True)):
        Path("set", label).mkdir(parents=True, exist_ok=True)
        Path("set", label, f"{row}.png").write_bytes(encoded(image))
    Path("set/a/bad.png").write_text("bad")
    done = run("evaluate toy.npz set")
    assert (done.out.startswith("Accuracy 100% (42"), "set/a/bad.png" in done.err) == (True, True)
    assert run("predict toy.npz set").out.startswith("id,label\na/0.png,a\na/3.png,a\n")
    assert json.loads(run("merge train.csv set --json").out)["rows"] == 342
    assert json.loads(run("inspect merged.csv --json").out)["classes"] == dict.fromkeys("abc", 114)


def test_suspects_and_clean(run, monkeypatch):
    monkeypatch.setattr("inkling.training.suspects.LEAST_SAMPLES", 0)
    run("merge holdout.csv -o a.csv")
    run("merge a.csv train.csv -o all.csv")
    run("suspects all.csv -o suspects.csv")
    header, first = Path("suspects.csv").read_text().splitlines()[:2]
    assert (header, first[:6]) == ("row,label,answer,confidence", "2,a,b,")
    Path("kept.csv").write_text(f"{header}\n{first}\n3,c,,\n".replace(",", ";"), "utf-8-sig")
    run("clean all.csv --suspects kept.csv")
    assert names_of(inkling.read("cleaned.csv"))[:3] == ["a", "b", "a"]
    dropped = run("clean all.csv --suspects kept.csv --drop -o fewer.csv --json")
    assert json.loads(dropped.out)["rows"] == 340
    assert "of other data" in run("clean train.csv --suspects kept.csv -o no.csv").err


def test_remedies_are_given_as_flags(run):
    Path("dark.csv").write_bytes(Form().write(~HOLDOUT.images, None)[1])
    done = run("predict toy.npz dark.csv")
    assert done.out == run("predict toy.npz test.csv").out
    assert "If that is wrong, give --dark-on-light or --no-dark-on-light." in done.err


def test_combine(run):
    run(f"train train.csv {SMALL}")
    assert run("combine toy.npz model.npz").status == 0
    assert "2 networks of" in run("inspect combined.npz").out
    assert run("evaluate combined.npz holdout.csv --cores 2").out.startswith("Accuracy 98%")


def test_export(run):
    assert run("export toy.npz").status == 0
    onnx.checker.check_model("toy.onnx")


def test_site_and_serve(run, page_folder):
    run("site --model toy.npz")
    with zipfile.ZipFile("inkling-site.zip") as archive:
        assert inkling.load(archive.extract("starter.npz")).classes == ("a", "b", "c")
    assert "not an Inkling model" in run("site --model train.csv -o other.zip").err
    assert "Port 70000 cannot be used" in run("serve --port 70000 --no-browser").err


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("train", 2, "required: FILE"),
        ("train train.csv --epoch 1", 2, "unrecognized arguments"),
        ("train train.csv --batch 0", 1, "batch must be a whole number from 1"),
        ("train nowhere.csv", 1, "nowhere.csv: No such file"),
        ("train test.csv", 1, "has no labels"),
        ("train toy.npz", 1, "an Inkling model, not data"),
        ("train train.csv -o ./train.csv", 1, "is an input"),
        ("train train.csv --start toy.npz -o toy.npz", 1, "is an input"),
        ("train train.csv -o .", 1, "is a folder"),
        ("train train.csv -o no/model.npz", 1, "folder is missing"),
        ("evaluate toy.npz test.csv", 1, "has no labels"),
        ("predict test.csv toy.npz", 1, "test.csv: This is not an Inkling model"),
        ("predict toy.npz test.csv -o toy.npz", 1, "is an input"),
        ("export toy.npz -o toy.npz", 1, "is an input"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(run, line, status, expected):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = run(line)
    assert (done.status, done.out) == (status, "")
    assert re.fullmatch(f"inkling: error: .*{expected}.*\n", done.err)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_only_a_named_output_is_replaced(run):
    Path("model.npz").write_text("precious")
    assert "model.npz exists" in run(f"train train.csv {SMALL}").err
    assert run(f"train train.csv {SMALL} -o model.npz").status == 0


@posix_only
def test_an_input_is_safe_under_another_name(run):
    Path("link.csv").symlink_to("test.csv")
    assert "is an input" in run("predict toy.npz test.csv -o link.csv").err


@pytest.mark.parametrize("terminal", [False, True])
def test_only_a_terminal_gets_a_progress_bar(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    with progress_bar("Training") as progress:
        progress(0.5)
    assert ("Training" in screen.getvalue()) == terminal
