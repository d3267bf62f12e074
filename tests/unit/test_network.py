import numpy as np
import pytest
from toy_data import EVERY_LAYER

from inkling.architecture import plan
from inkling.network import Network
from inkling.network.layers import BatchNorm, Dropout
from inkling.network.losses import LOSSES, SoftmaxCrossEntropy, target_table
from inkling.network.optimizers import SGD, AdamW, one_cycle
from inkling.network.primitives import Primitives


def make(layers, activation="relu", side=11):
    network = Network(plan(layers, side, 4), activation, Primitives(), np.float64)
    network.initialise(np.random.default_rng(0))
    return network


@pytest.mark.parametrize("loss_name", LOSSES)
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize(
    "layers", ["none", "dense5-dense4", "conv2x3-conv3x4", "conv2x2-pool-conv3x2-pool", EVERY_LAYER]
)
def test_gradients_match_finite_differences(layers, activation, loss_name):
    network, rng = make(layers, activation), np.random.default_rng(1)
    network.parameters += rng.normal(0, 0.1, network.parameters.shape)  # off ReLU's kink
    x, targets = rng.random((5, 11, 11, 1)), target_table(4, 0.1)[[0, 1, 2, 3, -1]].astype(float)
    targets /= targets.sum(1, keepdims=True)
    loss = LOSSES[loss_name](network)

    def evaluate():
        for layer in network.layers:
            if isinstance(layer, Dropout):
                layer.rng = np.random.default_rng(2)
        return loss(network.forward(x, training=True), targets)

    network.backward(evaluate()[1])
    for layer in network.trainable:
        for values, gradient in ((layer.weights, layer.dweights), (layer.bias, layer.dbias)):
            for index in rng.permutation(values.size)[:6]:
                original, losses = values.flat[index], []
                for step in (1e-6, -1e-6):
                    values.flat[index] = original + step
                    losses.append(evaluate()[0])
                values.flat[index] = original
                slope = (losses[0] - losses[1]) / 2e-6
                assert gradient.flat[index] == pytest.approx(slope, rel=1e-4, abs=1e-7)


def test_convolution_and_pooling_match_plain_loops():
    network = make("conv2x3-pool", side=7)
    layer, x = network.layers[0], np.random.default_rng(1).random((1, 7, 7, 1))
    layer.bias[:] = [0.5, -0.5]
    pooled = layer.forward(x, training=False)
    assert pooled.shape == (1, 2, 2, 2)
    for row, column, channel in np.ndindex(2, 2, 2):
        sums = [
            (x[0, top : top + 3, left : left + 3] * layer.weights[..., channel]).sum()
            for top in (2 * row, 2 * row + 1)
            for left in (2 * column, 2 * column + 1)
        ]
        assert pooled[0, row, column, channel] == pytest.approx(max(sums) + layer.bias[channel])


def test_cross_entropy_does_not_overflow():
    scores, targets = np.array([[1e30, 0, 0, -1e30]]), np.array([[0.0, 1, 0, 0]])
    loss, gradient = SoftmaxCrossEntropy(make("none"))(scores, targets)
    assert loss == pytest.approx(1e30)
    assert gradient.tolist() == [[1, -1, 0, 0]]


def test_label_smoothing_spreads_its_share_over_all_classes():
    table = target_table(4, 0.2)
    assert table[1] == pytest.approx([0.05, 0.85, 0.05, 0.05])
    assert table[-1] == pytest.approx([0.25] * 4)


def test_batch_norm_answers_a_lone_sample_from_the_batches_it_saw():
    layer = next(layer for layer in make("dense3-norm").layers if isinstance(layer, BatchNorm))
    rng = np.random.default_rng(1)
    for _ in range(50):
        layer.forward(rng.normal(5, 2, (256, 3)), training=True)
    y = layer.forward(np.array([[5.0, 7, 1]]), training=False)
    assert y[0] == pytest.approx([0, 1, -2], abs=0.15)


def test_dropout_keeps_the_mean_and_rests_outside_training():
    layer, x = make("drop25").layers[0], np.ones((200, 11, 11, 1))
    y = layer.forward(x, training=True)
    assert (y == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)
    assert layer.forward(x, training=False) is x


def test_adamw_follows_the_textbook():
    network, rng = make("none"), np.random.default_rng(1)
    optimizer, expected, mean, square = AdamW(network, 0.8, 0.1), network.parameters.copy(), 0, 0
    for number in (1, 2, 3):
        gradient = network.gradients[:] = rng.uniform(0.5, 1, len(expected))
        optimizer.step(0.01, number)
        mean, square = 0.8 * mean + 0.2 * gradient, 0.95 * square + 0.05 * gradient**2
        direction = mean / (1 - 0.8**number) / np.sqrt(square / (1 - 0.95**number))
        expected -= 0.01 * (direction + 0.1 * expected)
    assert network.parameters == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("momentum", "distance"), [(0, 0.2), (0.5, 0.25)])
def test_sgd_carries_its_momentum(momentum, distance):
    network = make("none")
    optimizer, start = SGD(network, momentum), network.parameters.copy()
    network.gradients[:] = 1
    for number in (1, 2):
        optimizer.step(0.1, number)
    assert start - network.parameters == pytest.approx(distance)


def test_one_cycle_rises_then_falls_to_zero():
    shares = np.array([one_cycle(progress) for progress in np.linspace(0, 1, 101)])
    peak = shares.argmax()
    assert (0 < shares[0] < 0.1, shares[peak], shares[-1]) == (True, 1, 0)
    assert (np.diff(shares[: peak + 1]) > 0).all()
    assert (np.diff(shares[peak:]) <= 0).all()
