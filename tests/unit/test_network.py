import numpy as np
import pytest
from toy_data import EVERY_LAYER

from inkling import check_gradients
from inkling.network.architecture import kinds
from inkling.network.layers import Logistic, Tanh
from inkling.network.losses import SoftmaxCrossEntropy, SquaredError, target_table
from inkling.network.network import Network
from inkling.network.optimizers import SGD, AdamW, one_cycle
from inkling.network.stage import allocate
from inkling.settings import resolve

EVERY_KIND = [*kinds(), *kinds(activations=True)]
LOSSES = [SoftmaxCrossEntropy(), *map(SquaredError, [None, Tanh(), Logistic()])]


def make(layers, activation="relu", side=11):
    """Plain, and in double precision."""
    blueprint = resolve({"layers": layers, "activation": activation}).blueprint(4)
    network = Network(blueprint, (side, side, 1), kernels=False)
    network.values, network.parameters, network.gradients = allocate(network.stages, np.float64)
    network.initialise(np.random.default_rng(0))
    return network


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_each_layers_backward_is_the_derivative_of_its_forward(kind):
    assert check_gradients(kind)


def test_the_test_network_has_every_layer():
    assert {type(layer) for layer in make(EVERY_LAYER).layers} >= set(kinds())


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("layers", ["none", "pool-dense5-dense4", "conv2x3-conv3x4", EVERY_LAYER])
def test_a_networks_gradients_match_finite_differences(layers, activation, loss):
    network, rng = make(layers, activation), np.random.default_rng(1)
    network.parameters += rng.normal(0, 0.1, network.parameters.shape)  # off ReLU's kink
    x, targets = rng.random((5, 11, 11, 1)), target_table(4, 0.1)[[0, 1, 2, 3, -1]].astype(float)
    targets /= targets.sum(1, keepdims=True)

    def evaluate():
        network.seed(np.random.default_rng(2))
        return loss(network.forward(x, training=True), targets)

    network.backward(evaluate()[1])
    for stage in network.stages:
        for name, gradient in stage.gradients.items():
            values = stage.arrays[name]
            for index in rng.permutation(values.size)[:4]:
                original, losses = values.flat[index], []
                for step in (1e-6, -1e-6):
                    values.flat[index] = original + step
                    losses.append(evaluate()[0])
                values.flat[index] = original
                slope = (losses[0] - losses[1]) / 2e-6
                assert gradient.flat[index] == pytest.approx(slope, rel=1e-4, abs=1e-7)


def test_convolution_and_pooling_match_plain_loops():
    convolution, _, pool, _ = make("conv2x3-pool", side=7).layers
    x = np.random.default_rng(1).random((1, 7, 7, 1))
    convolution.bias[:] = bias = [0.5, -0.5]
    pooled = pool.forward(convolution.forward(x))
    assert pooled.shape == (1, 2, 2, 2)
    for row, column, channel in np.ndindex(2, 2, 2):
        sums = [
            (x[0, top : top + 3, left : left + 3] * convolution.weights[..., channel]).sum()
            for top in (2 * row, 2 * row + 1)
            for left in (2 * column, 2 * column + 1)
        ]
        assert pooled[0, row, column, channel] == pytest.approx(max(sums) + bias[channel])


def test_padding_keeps_a_convolutions_size():
    pad, convolution, *_ = make("pad1-conv2x3").stages
    assert convolution.output == (11, 11, 2)
    framed = pad.forward(np.ones((1, 11, 11, 1)), training=False)
    assert framed.sum() == framed[:, 1:-1, 1:-1].sum() == 121


def test_cross_entropy_does_not_overflow():
    logits, targets = np.array([[1e30, 0, 0, -1e30]]), np.array([[0.0, 1, 0, 0]])
    loss, gradient = SoftmaxCrossEntropy()(logits, targets)
    assert loss == pytest.approx(1e30)
    assert gradient.tolist() == [[1, -1, 0, 0]]


def test_label_smoothing_spreads_its_share_over_all_classes():
    table = target_table(4, 0.2)
    assert table[1] == pytest.approx([0.05, 0.85, 0.05, 0.05])
    assert table[-1] == pytest.approx([0.25] * 4)


def test_batch_norm_answers_a_lone_sample_from_the_batches_it_saw():
    norm, rng = make("dense3-norm").stages[2], np.random.default_rng(1)
    for _ in range(50):
        norm.forward(rng.normal(5, 2, (256, 3)), training=True)
    y = norm.forward(np.array([[5.0, 7, 1]]), training=False)
    assert y[0] == pytest.approx([0, 1, -2], abs=0.15)


def test_dropout_keeps_the_mean_and_rests_outside_training():
    dropout, x = make("drop25").stages[0], np.ones((200, 11, 11, 1))
    y = dropout.forward(x, training=True)
    assert (y == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)
    assert np.array_equal(dropout.forward(x, training=False), x)


def test_adamw_follows_the_textbook():
    rng = np.random.default_rng(1)
    parameters = rng.normal(size=50)
    optimizer, expected, mean, square = AdamW(50, 0.8, 0.1), parameters.copy(), 0, 0
    for number in (1, 2, 3):
        gradient = rng.uniform(0.5, 1, 50)
        optimizer.step(parameters, gradient, 0.01, number)
        mean, square = 0.8 * mean + 0.2 * gradient, 0.95 * square + 0.05 * gradient**2
        direction = mean / (1 - 0.8**number) / np.sqrt(square / (1 - 0.95**number))
        expected -= 0.01 * (direction + 0.1 * expected)
    assert parameters == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("momentum", "distance"), [(0, 0.2), (0.5, 0.25)])
def test_sgd_carries_its_momentum(momentum, distance):
    optimizer, parameters = SGD(3, momentum), np.zeros(3)
    for number in (1, 2):
        optimizer.step(parameters, np.ones(3), 0.1, number)
    assert -parameters == pytest.approx(distance)


def test_one_cycle_rises_then_falls_to_zero():
    shares = np.array([one_cycle(progress) for progress in np.linspace(0, 1, 101)])
    peak = shares.argmax()
    assert (0 < shares[0] < 0.1, shares[peak], shares[-1]) == (True, 1, 0)
    assert (np.diff(shares[: peak + 1]) > 0).all()
    assert (np.diff(shares[peak:]) <= 0).all()
