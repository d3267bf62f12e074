"""A loss is one number for how wrong a batch of scores is. Backpropagation starts at its slope.

Each takes scores and targets, and gives the mean loss and its gradient with respect to the scores.
"""

import numpy as np

from inkling.arrays import Floats
from inkling.network.fast.buffers import BatchBuffer
from inkling.network.layers import Activation
from inkling.network.network import Network


class SoftmaxCrossEntropy:
    """Minus the log of the probability given to the target. Its slope is probability − target."""

    TEMPERATURE = 1.0  # turns scores into fair probabilities, until a run has fitted its own

    def __init__(self, network: Network) -> None:
        self._ops = network.ops
        self._dscores = BatchBuffer(network.output.output, network.parameters.dtype)
        self._loss = np.zeros(1, network.parameters.dtype)

    def __call__(self, scores: Floats, targets: Floats) -> tuple[float, Floats]:
        dscores = self._dscores[len(scores)]
        self._ops.softmax_cross_entropy(scores, targets, dscores, self._loss)
        return self._loss.item(), dscores


class SquaredError:
    """Half the squared distance from the outputs to the target. Its slope is output − target."""

    TEMPERATURE = 0.25

    def __init__(self, network: Network) -> None:
        shape, dtype = network.output.output, network.parameters.dtype
        self._error = BatchBuffer(shape, dtype)
        # ReLU has no slope below zero, so an output that fell there could never come back.
        bounded = network.activation != "relu"
        self._bend = Activation(network.ops, shape, dtype, network.activation) if bounded else None

    def outputs(self, scores: Floats) -> Floats:
        return self._bend.forward(scores, training=False) if self._bend else scores

    def __call__(self, scores: Floats, targets: Floats) -> tuple[float, Floats]:
        count = len(scores)
        error = np.subtract(self.outputs(scores), targets, self._error[count])
        loss = float(np.vdot(error, error)) / (2 * count)
        if count > 1:
            error /= count
        return loss, self._bend.backward(error) if self._bend else error


LOSSES: dict[str, type[SoftmaxCrossEntropy] | type[SquaredError]] = {
    "softmax": SoftmaxCrossEntropy,
    "squared": SquaredError,
}


def target_table(classes: int, smoothing: float) -> Floats:
    """Row i is the target for class i. The last row, for "none of them", favours no class."""
    one_hot = np.eye(classes + 1, classes)
    one_hot[-1] = 1 / classes
    return ((1 - smoothing) * one_hot + smoothing / classes).astype(np.float32)
