"""Students' scripts, as a script's worker runs them."""

import builtins
import csv
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from page_driver import DASH, LOADED, POLE, UPRIGHT, Upload
from toy_data import toy_dataset

import inkling
from inkling.data.writing import training_csv
from inkling.network import layers
from inkling.training import audience

EXAMPLES = Path(inkling.__file__).parents[1] / "examples"
TRAIN = 'import inkling\nmodel = inkling.train("train.csv", preset="plain", epochs=3'
SWISH = """
import inkling, numpy as np
class Swish(inkling.Layer):
    def forward(self, x):
        self.x, self.gate = x, 0.5 + 0.5 * np.tanh(x / 2)
        return x * self.gate
    def backward(self, dy):
        return dy * self.gate * (1 + self.x * (1 - self.gate))
"""


def as_a_scripts_worker(page, folder, monkeypatch):
    """A script has its Python to itself, so what it changes there is put back after the test."""
    monkeypatch.chdir(folder)
    for owner, name in [(audience, "current"), (sys, "argv"), (builtins, "input")]:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    page.news = []
    page.bridge.session.tell = page.news.append
    page.run = lambda source: page.ask("scripts.run", "mine.py", source)
    page.ask("scripts.give_data", None)
    return page


@pytest.fixture
def host(page, tmp_path, monkeypatch):
    return as_a_scripts_worker(page, tmp_path, monkeypatch)


def ask_everything(page):
    page.ask("copying.layer_scripts", Path(layers.__file__).read_text("utf-8"))
    page.ask("scripts.turn_data", UPRIGHT)
    page.ask("scripts.give_data", Upload(training_csv(toy_dataset())))
    page.ask("scripts.give_file", "models/kept.npz", Upload(b"kept"))
    page.run(TRAIN + ")\ninkling.save(model, 'model.npz')\n1 / 0")
    page.run(SWISH + TRAIN + ", activation=Swish)")


def told(host, kind):
    return [news for news in host.news if news["kind"] == kind]


def test_train_csv_is_the_data_as_it_is_shown(host):
    host.ask("scripts.turn_data", UPRIGHT | {"transposed": True})
    host.ask("scripts.give_data", None)
    with Path("train.csv").open() as file:
        rows = list(csv.DictReader(file))
    dataset = toy_dataset()
    assert [row["label"] for row in rows] == [dataset.classes[n] for n in dataset.labels]
    assert [int(rows[7][f"pixel{n}"]) for n in range(144)] == dataset.images[7].T.ravel().tolist()


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("x = 1\ndef f():\n    return x / 0\nf()", 3, "ZeroDivisionError"),
        ("x = 1\nif x\n    pass", 2, "SyntaxError"),
        ("import json\n\njson.loads('{')", 3, "JSONDecodeError"),
        ("import inkling\ninkling.train('train.csv', rate=-1)", 2, "rate must be"),
        ("\nimport no_such_plots", 2, "The page has NumPy"),
        ("input('Name?')", 1, "can't wait for typing"),
        ("def f(): f()\nf()", 1, "RecursionError"),
        ("import sys; sys.exit(3)", None, "status 3"),
        ("import inkling\ninkling.use(lambda image: [1, 2])", 2, "must return 3 numbers"),
        ("import inkling\ninkling.use([1, 2, 3])", 2, "without calling it"),
    ],
)
def test_an_error_names_the_students_line_and_no_other(host, source, line, words):
    failure = host.run(source)["failure"]
    assert (failure["line"], words in failure["text"]) == (line, True)
    assert failure["text"].count("File ") == failure["text"].count('File "mine.py"') < 15
    assert host.news[-1] == {"kind": "over"}


def test_a_script_is_the_main_module_and_its_files_are_offered(host, capsys):
    host.ask("scripts.give_file", "models/kept.npz", Upload(b"kept"))
    result = host.run("print(__name__)\nopen('out.txt', 'w').write('hi')\nraise SystemExit")
    assert capsys.readouterr().out == "__main__\n"
    assert result == {
        "failure": None,
        "answerer": None,
        "files": [{"name": "out.txt", "file": b"hi"}],
    }


def test_a_scripts_run_is_reported_and_the_page_can_finish_it_from_a_checkpoint(host):
    assert host.run(TRAIN + ")")["answerer"] is None
    [begun], [trained] = told(host, "begun"), told(host, "trained")
    assert begun["overrides"] == {"preset": "plain", "epochs": "3"}
    assert (begun["resumable"], begun["data"]["file"]) == (True, None)
    checkpoint = b"".join(told(host, "progressed")[0]["checkpoint"]["pieces"])
    host.ask("runs.resume", "run", LOADED, Upload(checkpoint))
    host.ask("runs.train", "run")
    assert host.ask("runs.model", "run", True)["file"] == trained["file"]


def test_a_run_on_other_data_brings_that_data_along(host):
    host.run(
        "import inkling\ndata = inkling.read('train.csv').take(slice(90))\n"
        "inkling.train(data, preset='plain', epochs=1)"
    )
    data = told(host, "begun")[0]["data"]
    stored = {"orientation": data["orientation"], "file": Upload(b"".join(data["file"]["pieces"]))}
    checkpoint = Upload(b"".join(told(host, "progressed")[0]["checkpoint"]["pieces"]))
    assert host.ask("runs.resume", "run", stored, checkpoint)["total_samples"] < 90


def test_a_model_that_is_put_on_the_pad_can_be_downloaded(host):
    answerer = host.run(TRAIN + ")\ninkling.use(model)")["answerer"]
    assert answerer["file"] == told(host, "trained")[0]["file"]


def test_a_model_with_its_own_layers_answers_in_its_scripts_worker(host):
    answerer = host.run(SWISH + TRAIN + ", activation=Swish)")["answerer"]
    assert (answerer["run"], answerer["facts"]["own_layers"]) == (1, ["Swish"])
    assert not told(host, "begun")[0]["resumable"]
    assert host.ask("scoring.validation", UPRIGHT)["measured"]["share"] > 0.9


def test_a_function_answers_the_pad_and_its_error_names_its_line(host):
    result = host.run(
        "import inkling\nbroken = False\ndef tall_or_wide(image):\n    assert not broken\n"
        "    return [image.sum(axis=0).max(), image.sum(axis=1).max(), 0]\n"
        "inkling.use(tall_or_wide)"
    )
    assert (result["answerer"]["name"], result["answerer"]["file"]) == ("tall_or_wide", None)
    assert (host.answer(POLE)[0], host.answer(DASH)[0]) == ("a", "b")
    assert "A function of yours" in host.outcome("inside.evidence", {"network": 0})["message"]
    sys.modules["__main__"].broken = True
    refusal = host.outcome("drawing.strokes", None, POLE, True)
    assert "Line 4 of mine.py failed" in refusal["message"]


@pytest.mark.parametrize("turn", [lambda s: s, lambda s: s / 1e7, lambda s: s == s.max()])
def test_scores_on_any_scale_give_the_same_answers_with_confidence(turn):
    dataset = toy_dataset()
    means = np.array([dataset.images[dataset.labels == n].mean(axis=0) for n in range(3)])
    model = inkling.use(lambda image: turn(-((means - image) ** 2).sum(axis=(1, 2))), dataset)
    results = inkling.evaluate(model, dataset)
    assert results.accuracy > 0.95
    assert np.median(results.probabilities.max(axis=1)) > 0.9


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_does_what_it_says(host, example, capsys):
    source = example.read_text("utf-8")
    result, printed = host.run(source), capsys.readouterr().out
    assert result["failure"] is None
    if example.stem == "gradient_check":
        assert "dx is wrong" in printed
        host.run(source.replace("dy * 2 *", "dy * 3 *"))
        assert capsys.readouterr().out.endswith("Right!\n")
    else:
        assert result["answerer"] is not None
        assert inkling.evaluate(host.bridge.session.model, toy_dataset(seed=9)).accuracy > 0.9


def test_every_layer_can_be_copied_out_checked_and_trained(host, capsys):
    copies = host.ask("copying.layer_scripts", Path(layers.__file__).read_text("utf-8"))
    assert {"Dense", "Convolution", "BatchNorm", "ReLU"} < {copy["name"] for copy in copies}
    for copy in copies:
        result = host.run(copy["script"])
        assert result["failure"] is None, result["failure"]["text"]
        assert result["answerer"]["facts"]["own_layers"] == [f"My{copy['name']}"]
        assert "The gradient is right: True" in capsys.readouterr().out
