import pickle

import numpy as np
import pytest
from toy_data import toy_dataset

from inkling import classic
from inkling.classic import NeuralNetwork
from inkling.errors import InklingError

XOR, ANSWERS = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.mark.parametrize(("layers", "activation"), [([2, 2, 1], "tanh"), ([2, 4, 1], "logistic")])
def test_it_learns_xor(layers, activation):
    network = NeuralNetwork(layers, activation, seed=0)
    network.train(XOR, ANSWERS)
    assert [network.predict(row)[0] for row in XOR] == pytest.approx(ANSWERS, abs=0.2)


@pytest.mark.parametrize("layers", [[144, 3], [144, 10, 10, 3]])
@pytest.mark.parametrize("scale", [1, 255])
def test_it_learns_number_strings_raw_or_scaled(layers, scale):
    dataset = toy_dataset(60)
    rows = (dataset.images.reshape(60, -1) / scale).astype(str).tolist()
    network = NeuralNetwork(layers, "tanh", seed=0)
    network.train(rows, np.eye(3)[dataset.labels].tolist(), lrate=0.02, epochs=1500)
    assert [network.predict(row).argmax() for row in rows] == dataset.labels.tolist()


def test_a_pickled_network_goes_on_learning():
    network = NeuralNetwork([2, 4, 1], "tanh", seed=0)
    network.train(XOR, ANSWERS, epochs=10)
    twin = pickle.loads(pickle.dumps(network))
    for learner in (network, twin):
        learner.train(XOR, ANSWERS, epochs=500)
    assert np.array_equal(twin.predict(XOR), network.predict(XOR))


def test_the_weights_are_the_ones_it_uses():
    network = NeuralNetwork([2, 3, 1])
    assert [matrix.shape for matrix in network.weights] == [(3, 3), (4, 1)]
    network.weights = [np.zeros((3, 3)), [[1], [1], [1], [0.5]]]
    assert network.predict([1, 1]) == pytest.approx([classic.logistic(2)])


def test_the_activation_and_its_derivative_can_be_set():
    network = NeuralNetwork([2, 8, 1], "logistic", seed=0)
    assert network.activation is classic.logistic
    network.activation = lambda x: np.where(x > 0, x, 0.1 * x)
    first, second = network.weights
    assert network.predict([1, 0]) == pytest.approx(
        network.activation(network.activation(first[0] + first[2]) @ second[:-1] + second[-1])
    )
    network.activation_derivative = np.zeros_like
    network.train(XOR, ANSWERS, epochs=20)
    assert network.weights[0] == pytest.approx(first, abs=1e-9)
    network.activation_derivative = lambda x: np.where(x > 0, 1, 0.1)
    network.train(XOR, ANSWERS, lrate=0.05, epochs=3000)
    assert network.predict(XOR)[:, 0] == pytest.approx(ANSWERS, abs=0.05)


@pytest.mark.parametrize("name", ["logistic", "tanh"])
def test_a_derivative_is_the_slope_at_the_input(name):
    function, x = getattr(classic, name), np.array([-800, -2, 0, 0.5, 800])
    slopes = (function(x + 1e-6) - function(x - 1e-6)) / 2e-6
    assert getattr(classic, f"{name}_derivative")(x) == pytest.approx(slopes, abs=1e-8)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: NeuralNetwork([2, 1], "relu"), "logistic or tanh"),
        (lambda: NeuralNetwork([2]), "two or more"),
        (lambda: NeuralNetwork([3, 1]).train(XOR, ANSWERS), "rows of 3 numbers"),
        (lambda: NeuralNetwork([2, 1]).train(XOR, [0, 1]), "each of the 4 rows"),
        (lambda: NeuralNetwork([2, 1]).predict(["1", "label"]), "label"),
    ],
)
def test_misuse_is_named(misuse, cause):
    with pytest.raises(InklingError, match=cause):
        misuse()
