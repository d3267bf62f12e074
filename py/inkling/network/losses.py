"""A loss is one number for how wrong a batch of logits is. Backpropagation starts at its slope.

Each takes logits and targets, and gives the mean loss and its gradient with respect to the logits.
"""

from collections.abc import Callable

import numpy as np

from inkling.arrays import Floats
from inkling.network.layers import Activation

Loss = Callable[[Floats, Floats], tuple[float, Floats]]


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=1, keepdims=True)  # at most 0, so exp can't overflow
    result: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return result


class SoftmaxCrossEntropy:
    """Minus the log of the probability given to the target. Its slope is probability − target."""

    def __call__(self, logits: Floats, targets: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(logits)
        loss = -float(np.vdot(targets, log_probabilities))
        dlogits = np.exp(log_probabilities) - targets
        return loss / len(logits), dlogits / np.float32(len(logits))


class SquaredError:
    """Half the squared distance from the outputs to the target. Its slope is output − target."""

    def __init__(self, activation: Activation | None = None) -> None:
        self.activation = activation  # turns the logits into the outputs

    def __call__(self, logits: Floats, targets: Floats) -> tuple[float, Floats]:
        outputs = self.activation.forward(logits) if self.activation else logits
        error = outputs - targets
        doutputs = error / len(logits)
        dlogits = self.activation.backward(doutputs) if self.activation else doutputs
        return float(np.vdot(error, doutputs)) / 2, dlogits


def target_table(classes: int, smoothing: float) -> Floats:
    """Row i is the target for class i. The last row, for "none of them", favours no class."""
    one_hot = np.eye(classes + 1, classes)
    one_hot[-1] = 1 / classes
    return ((1 - smoothing) * one_hot + smoothing / classes).astype(np.float32)
