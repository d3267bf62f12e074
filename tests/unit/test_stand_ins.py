"""The NumPy that a student reads is what runs: an edit takes effect, and the user is told."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model, toy_run

import inkling
from inkling.network import inputs, layers, losses, optimizers
from inkling.network.fast.layers import FastLayer
from inkling.network.layers import BatchNorm, Convolution, Dense, Dropout, MaxPool, ReLU

BRIEF = {"layers": EVERY_LAYER, "epochs": 0.25, "rate": 0.002}


def scaled(owner, method, factor):
    original = getattr(owner, method)
    return owner, method, lambda self, *arguments: original(self, *arguments) * np.float32(factor)


def timid_step(self, parameters, gradients, rate, number):
    parameters -= rate * np.sign(gradients)


def clipped(self, x):
    self.x = x
    return np.clip(x, 0, 6)


EDITS = {
    "ReLU": [(ReLU, "forward", clipped), (ReLU, "backward", lambda self, dy: dy)],
    "Dense": [scaled(Dense, "forward", 1.01), scaled(Dense, "backward", 0.9)],
    "Convolution": [scaled(Convolution, "forward", 0.5), scaled(Convolution, "backward", -1)],
    "MaxPool": [scaled(MaxPool, "backward", 2)],
    "BatchNorm": [(layers, "NORM_EPSILON", 1e-3), scaled(BatchNorm, "backward", 0.5)],
    "Dropout": [(Dropout, "backward", lambda self, dy: dy)],
    "AdamW": [(optimizers.AdamW, "step", timid_step), (optimizers, "ADAM_EPSILON", 1e-4)],
    "SoftmaxCrossEntropy": [(losses, "log_softmax", lambda logits: np.tanh(logits) - 2)],
    "Warp": [scaled(inputs.Warp, "__call__", 0.5)],
}


def gradients_after_a_step(**settings):
    run = toy_run(**BRIEF | settings)
    steps = run.steps()
    while not run.samples:
        next(steps)
    return np.concatenate([run.learners.memories[0][0][0], run.live_model().network.values])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("optimizer", ["adamw", "sgd"])
def test_as_shipped_every_stand_in_runs(activation, optimizer):
    network = toy_model(**BRIEF, activation=activation, optimizer=optimizer).network
    for training in (False, True):
        running = network.accelerator.layers(network.stages, training)
        assert [str(step.layer) for step in running if not isinstance(step, FastLayer)] == ["pad1"]
        assert sum(len(getattr(step, "layers", ())) == 3 for step in running) == 1


@pytest.mark.parametrize(("name", "edit"), [(n, edit) for n in EDITS for edit in EDITS[n]])
def test_an_edit_takes_effect_and_is_told(monkeypatch, name, edit):
    settings = {"optimizer": "adamw" if name == "AdamW" else "sgd"}
    gradients_after_a_step(**settings)  # so that there is a verdict to go stale
    monkeypatch.setattr(*edit)
    with pytest.warns(UserWarning, match="its NumPy code runs") as told:
        edited = gradients_after_a_step(**settings)
    assert {str(note.message).split()[0] for note in told} == {name}
    close = np.isclose(edited, gradients_after_a_step(**settings, kernels=0), atol=1e-5, rtol=1e-3)
    assert close.mean() > 0.99  # Adam turns the rounding of a zero gradient into a step


def test_a_broken_edit_shows_its_own_error(monkeypatch):
    monkeypatch.setattr(Dense, "forward", lambda self, x: x.missing)
    with pytest.warns(UserWarning, match="Dense"), pytest.raises(AttributeError, match="missing"):
        toy_model()


def test_editing_the_source_file_changes_what_the_command_line_trains(tmp_path):
    package = shutil.copytree(Path(inkling.__file__).parent, tmp_path / "inkling")
    source, data = package / "network/layers.py", toy_dataset()
    source.write_text(source.read_text("utf-8").replace("np.maximum(x, 0)", "0 * x"), "utf-8")
    np.savez(tmp_path / "data.npz", x=data.images, y=data.labels)
    done = subprocess.run(
        [sys.executable, "-m", "inkling", "train", "data.npz", "--epochs", "2"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    _, told, error = done.stderr.splitlines()
    assert told.startswith("ReLU differs from its fast kernel")
    assert "no better than chance" in error
