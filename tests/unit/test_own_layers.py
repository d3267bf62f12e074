"""Layers that users write."""

import pickle

import numpy as np
import onnxruntime
import pytest
from toy_data import toy_dataset

import inkling
from inkling.models.onnx_export import to_onnx
from inkling.network.fast.layers import FastLayer
from inkling.network.layers import ReLU

DATA, UNSEEN = toy_dataset(), toy_dataset(60, seed=1)
SMALL = {"epochs": 4, "batch": 16, "augment": 0}


class Swish(inkling.Layer):
    def forward(self, x):
        self.x, self.gate = x, 1 / (1 + np.exp(-x))
        return x * self.gate

    def backward(self, dy):
        return dy * self.gate * (1 + self.x * (1 - self.gate))


class ExportableSwish(Swish):
    def to_onnx(self, graph):
        x = graph.last
        graph.add("Sigmoid")
        graph.add("Mul", x)


class Leaky(inkling.Layer):
    """Takes an argument, and works in place."""

    def __init__(self, slope):
        self.slope = slope

    def forward(self, x):
        self.negative = x < 0
        x[self.negative] *= self.slope
        return x

    def backward(self, dy):
        dy[self.negative] *= self.slope
        return dy


class Gain(inkling.Layer):
    def parameter_shapes(self, shape):
        return {"gain": shape[-1]}

    def initialise(self, rng):
        self.gain = np.ones(self.gain.shape)

    def forward(self, x):
        self.x = x
        return x * self.gain

    def backward(self, dy):
        self.dgain = (dy * self.x).reshape(-1, len(self.gain)).sum(axis=0)
        return dy * self.gain


class RowMeans(inkling.Layer):
    """Changes the shape, gives doubles, and has a fixed array of its own."""

    def __init__(self):
        self.signs = np.random.default_rng().choice([-1.0, 1.0], 4)

    def forward(self, x):
        self.shape = x.shape
        return x.mean(axis=2) * self.signs

    def backward(self, dy):
        return np.broadcast_to((dy * self.signs)[:, :, None] / self.shape[2], self.shape)


class Apply(Swish):
    def __init__(self, function):
        self.function = function

    def forward(self, x):
        return super().forward(self.function(x))


def altered(kind, **methods):
    return type("Mine", (kind,), methods)


def answers(model):
    return inkling.predict(model, UNSEEN).probabilities


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({"activation": Swish}, [Swish]),
        ({"activation": Leaky(0.3), "layers": "dense9"}, [Leaky]),
        ({"layers": ["conv4x3", "pool", Gain(), "dense16", Gain]}, [Swish, Gain]),
        ({"layers": ["conv4x3", RowMeans, "norm-dense8"]}, [RowMeans]),
        ({"layers": ["dense8", Apply(np.positive)]}, [Apply(np.positive)]),
    ],
)
def test_it_learns_and_comes_back_from_a_file_and_a_pickle(settings, given, tmp_path):
    model = inkling.train(DATA, **SMALL, **settings)
    assert inkling.evaluate(model, UNSEEN).accuracy > 0.9
    inkling.save(model, tmp_path / "model.npz")
    loaded = inkling.load(tmp_path / "model.npz", layers=given)
    assert np.array_equal(answers(loaded), answers(model))
    assert np.array_equal(answers(pickle.loads(pickle.dumps(model))), answers(model))
    assert inkling.evaluate(inkling.train(DATA, start=loaded), UNSEEN).accuracy > 0.9


def test_its_parameters_are_trained_and_its_neighbours_stay_fast():
    given = Gain()
    model = inkling.train(DATA, layers=["conv4x3", "pool", given, "dense16"], **SMALL)
    network = model.network
    assert model.settings.layers == "conv4x3-pool-Gain-dense16"
    assert 0.01 < np.abs(network.layers[3].gain - 1).max() < 1
    assert vars(given) == {}
    running = network.accelerator.layers(network.stages, training=True)
    assert [str(step.layer) for step in running if not isinstance(step, FastLayer)] == ["Gain"]


def test_working_in_place_spoils_no_neighbour():
    def forward(self, x):
        return Leaky.forward(self, x.copy())

    first, second = (
        inkling.train(DATA, layers=["dense8", layer], activation="tanh", **SMALL)
        for layer in (Leaky(0.1), altered(Leaky, forward=forward)(0.1))
    )
    assert np.array_equal(answers(first), answers(second))


def test_a_file_holds_no_code_and_says_what_it_needs(tmp_path):
    path = tmp_path / "model.npz"
    inkling.save(inkling.train(DATA, layers=[Apply(np.positive)], **SMALL), path)
    assert b"p\0\0\0o\0\0\0s" + b"\0\0\0i\0\0\0t" not in path.read_bytes()
    with pytest.raises(inkling.InklingError, match=r"load\(path, layers=\[Apply\]\)"):
        inkling.load(path)
    with pytest.raises(inkling.InklingError, match=r"can't hold Apply's function.*Apply\(…\)"):
        inkling.load(path, layers=[Apply])


@pytest.mark.parametrize(
    "kind", [Swish, altered(ReLU, forward=lambda self, x: ReLU.forward(self, x) + 1)]
)
def test_onnx_refuses_a_layer_that_it_cannot_express(kind, tmp_path):
    model = inkling.train(DATA, activation=kind, **SMALL)
    with pytest.raises(inkling.InklingError, match=f"can't express the layer {kind.__name__}"):
        inkling.export_onnx(model, tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_onnx_takes_a_layer_that_gives_its_form():
    model = inkling.train(DATA, activation=ExportableSwish, **SMALL)
    pixels = UNSEEN.images[:, None].astype(np.float32)
    (found,) = onnxruntime.InferenceSession(to_onnx(model)).run(None, {"pixels": pixels})
    assert found == pytest.approx(answers(model), abs=1e-4)


def own_weights(self):
    self.gain = np.ones(1)


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (np.tanh, "“tanh” is not a subclass of inkling.Layer"),
        (Leaky, r"give Leaky\(…\) with its arguments"),
        (altered(inkling.Layer, forward=Swish.forward), "Mine has no method backward"),
        (altered(Swish, forward=lambda self, x: None), "Mine.forward must return an array"),
        (altered(Swish, backward=lambda self, dy: dy[0]), "Mine.backward must return an array"),
        (altered(Gain, backward=lambda self, dy: dy), "must set self.dgain"),
        (
            altered(Gain, __init__=own_weights, parameter_shapes=lambda self, shape: {}),
            "learns self.gain, which would be neither trained nor saved",
        ),
    ],
)
def test_a_mistake_in_a_layer_is_named(layer, cause):
    with pytest.raises(inkling.InklingError, match=cause):
        inkling.train(DATA, layers=["dense8", layer], **SMALL)


def in_single_precision(self, x):
    return Swish.forward(self, x.astype(np.float32))


@pytest.mark.parametrize(
    "layer", [Swish, Leaky(0.1), Gain, altered(Swish, forward=in_single_precision)]
)
def test_a_right_derivative_passes_the_check(layer, capsys):
    assert inkling.check_gradients(layer) is True
    assert capsys.readouterr().out == ""


def test_the_check_takes_a_shape():
    assert inkling.check_gradients(RowMeans, shape=(3, 5, 4))


def test_a_wrong_derivative_is_shown_where_it_is_wrong(capsys):
    def without_the_slope(self, dy):
        return dy * ~self.negative

    assert inkling.check_gradients(altered(Leaky, backward=without_the_slope)(0.01)) is False
    heading, *places = capsys.readouterr().out.splitlines()
    assert heading.startswith("Mine: dx is wrong")
    assert places
    assert all("] = -" in place and "backward gives" in place for place in places)

    def doubled(self, dy):
        dx = Gain.backward(self, dy)
        self.dgain *= 2
        return dx

    assert not inkling.check_gradients(altered(Gain, backward=doubled))
    assert capsys.readouterr().out.startswith("Mine: dgain is wrong in 2 ")
