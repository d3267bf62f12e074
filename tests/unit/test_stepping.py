"""One training step on a copy, and its record."""

import linecache
import sys
from pathlib import Path

import numpy as np
import pytest
from test_bridge_inside import RECIPE, SUBJECT
from test_inside import IMAGE, Columns, Cube, evaluated
from toy_data import EVERY_LAYER, toy_dataset, toy_model

import inkling
from inkling.models.sums import field_of
from inkling.network import network
from inkling.presets import PRESETS
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run
from inkling.training.gradients import steepest_weights, way_back
from inkling.training.stepping import Stepper


class Gain(inkling.Layer):
    def parameter_shapes(self, shape):
        return {"gain": shape[-1]}

    def initialise(self, rng):
        self.gain[:] = 1

    def forward(self, x):
        self.x = x
        return x * self.gain

    def backward(self, dy):
        self.dgain = (dy * self.x).reshape(-1, len(self.gain)).sum(axis=0)
        return dy * self.gain


@pytest.fixture(scope="module")
def model():
    return toy_model(layers=EVERY_LAYER, activation="tanh", epochs=1)


def lines_of(excerpt, numbers):
    file = Path(network.__file__).with_name(excerpt["file"])
    return [linecache.getline(str(file), number).strip() for number in numbers]


def test_steps_lower_the_loss_of_a_copy_and_leave_the_model_alone(model):
    values, tracer = model.network.values.copy(), sys.gettrace()
    stepper = Stepper(model, 0, IMAGE, label=1)
    steps = [stepper.step() for _ in range(3)]
    losses = [step.loss.result[0] for step in steps]
    assert losses[0] > losses[1] > losses[2]
    assert [step.loss_after for step in steps[:2]] == losses[1:]
    assert np.array_equal(model.network.values, values)
    assert sys.gettrace() is tracer


def test_without_dropout_the_guess_is_the_models_own():
    model = toy_model(layers="conv4x3-norm-dense8-norm", epochs=1)
    step = Stepper(model, 0, IMAGE, label=1).step()
    logits = model.network.logits(IMAGE[None])[0]
    assert step.columns[-1].output.ravel() == pytest.approx(logits, abs=1e-4)
    assert all(weight.gradient for weight in steepest_weights(step))
    assert step.gradients[0].output.any()  # a run would skip the pixels' gradient


def test_the_gradient_predicts_the_loss_and_each_weight_moves_against_it(model):
    step = Stepper(model, 0, IMAGE, label=1, rate=1e-4).step()
    gradients = np.concatenate([g.ravel() for one in step.forward for g in one.gradients.values()])
    gain = step.loss.result[0] - step.loss_after
    assert gain == pytest.approx(1e-4 * gradients @ gradients, rel=0.03)
    weights = steepest_weights(step)
    assert len(weights) == 7
    for weight in weights:
        assert weight.after == pytest.approx(weight.before - 1e-4 * weight.gradient, abs=2e-7)
        assert weight.after != weight.before


def test_the_way_back_adds_up_to_the_weights_gradient(model):
    step = Stepper(model, 0, IMAGE, label=1).step()
    for column in step.columns[1:]:
        _, operations = way_back(step, column.number)
        for operation in filter(lambda one: one.formula, operations):
            assert evaluated(operation) == pytest.approx(operation.value, rel=1e-4)
        if weight := next((w for w in steepest_weights(step) if w.column == column.number), None):
            assert operations[-1].name.startswith(f"d{weight.name}")
            assert operations[-1].value == weight.gradient


def test_a_weights_wire_joins_the_two_units_that_it_multiplies(model):
    step = Stepper(model, 0, IMAGE, label=1).step()
    wired = [weight for weight in steepest_weights(step) if weight.wire]
    assert [weight.layer[:4] for weight in wired] == ["conv", "conv", "dens", "dens"]
    for weight in wired:
        source, target, share = weight.wire
        field = field_of(step.columns[weight.column], target)
        place = [field.source(at) for at in range(field.inputs.size)].index(source)
        assert field.weights.flat[place] == weight.before
        assert share == np.sign(weight.gradient)


def test_the_lines_shown_are_those_that_ran(page, model):
    page.bridge.session.model = model
    step = page.ask("stepping.first", SUBJECT, RECIPE)
    calls = {"guess": ".forward(", "loss": "= loss(", "gradient": ".backward(", "update": ".step("}
    assert list(dict.fromkeys(moment["phase"] for moment in step["moments"])) == list(calls)
    ran = {}
    for moment in step["moments"]:
        assert calls[moment["phase"]] in lines_of(step["loop"], [moment["line"]])[0]
        for excerpt in moment["excerpts"]:
            first, last = lines_of(excerpt, [excerpt["first"], excerpt["last"] + 1])
            assert f"def {excerpt['name'].split('.')[-1]}(" in first or first == "@property"
            assert last == ""
            ran[excerpt["name"]] = "\n".join(lines_of(excerpt, excerpt["ran"]))
    assert "self.dweights = " in ran["Dense.backward"]
    assert "parameters -= " in ran["SGD.step"]
    assert "self.mask" in ran["Dropout.forward"]
    assert "self.remember" not in ran["BatchNorm.forward"]
    assert len(step["notes"]) == 2


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_stepped_with_either_optimiser(page, preset):
    dataset = toy_dataset(60, side=28)
    settings = resolve({"preset": preset, "epochs": 0.3, "networks": 1, "cores": 1})
    page.bridge.session.model = finish(Run(dataset, settings).steps())
    subject = SUBJECT | {"image": dataset.images[0].tobytes()}
    for options in ({}, {"optimizer": "adamw"}, {"untrained": True}):
        step = page.ask("stepping.first", subject, RECIPE | options)
        assert step["loss_after"] < step["loss"]


@pytest.mark.parametrize("layers", ["none", "pool-drop20-dense4", [Gain, "conv2x3", Columns]])
def test_any_layers_can_be_stepped_and_a_users_show_their_own_lines(page, layers):
    page.bridge.session.model = toy_model(layers=layers, activation=Cube, epochs=0.1, rate=1e-4)
    step = page.ask("stepping.first", SUBJECT, RECIPE)
    assert step["loss_after"] < step["loss"]
    if not isinstance(layers, str):
        texts = {e["name"]: e["text"] for moment in step["moments"] for e in moment["excerpts"]}
        assert "return dy * 3 * self.x**2" in texts["Cube.backward"]
        assert step["weights"][0]["name"] == "gain[0]"
