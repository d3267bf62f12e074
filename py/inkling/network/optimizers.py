"""An optimiser turns gradients into a step downhill. A schedule says how long the step is."""

import math
from collections.abc import Callable

import numpy as np

from inkling.arrays import Floats
from inkling.network.fast.buffers import zeros
from inkling.network.network import Network


def _like_parameters(network: Network) -> Floats:
    return zeros(network.parameters.shape, network.parameters.dtype)


class SGD:
    """Step against the gradient. With momentum, a share of the last step carries on."""

    def __init__(self, network: Network, momentum: float = 0, decay: float = 0) -> None:
        self._network, self._momentum, self._decay = network, momentum, decay
        self.memory = {"velocity": _like_parameters(network)}
        self._knobs = np.zeros(3, network.parameters.dtype)

    def step(self, rate: float, number: int) -> None:
        network = self._network
        self._knobs[:] = rate, 1 - rate * self._decay, self._momentum
        velocity = self.memory["velocity"]
        network.ops.sgd(self._knobs, network.gradients, velocity, network.parameters)


class AdamW:
    """Step by each gradient's recent mean over its recent size, so all weights move alike."""

    SQUARE_DECAY = 0.95

    def __init__(self, network: Network, momentum: float = 0.8, decay: float = 0) -> None:
        self._network, self._momentum, self._decay = network, momentum, decay
        # Decaying sums of the gradients, and of their squares
        self.memory = {"mean": _like_parameters(network), "square": _like_parameters(network)}
        self._knobs = np.zeros(4, network.parameters.dtype)

    def step(self, rate: float, number: int) -> None:
        """Take the step with this number, counted from 1."""
        network = self._network
        # Dividing each sum by the total of its weights makes it an average.
        mean_weight, square_weight = (
            (1 - decay**number) / (1 - decay) for decay in (self._momentum, self.SQUARE_DECAY)
        )
        length = rate * math.sqrt(square_weight) / mean_weight
        self._knobs[:] = length, 1 - rate * self._decay, self._momentum, self.SQUARE_DECAY
        mean, square = self.memory.values()
        network.ops.adamw(self._knobs, network.gradients, mean, square, network.parameters)


OPTIMIZERS: dict[str, type[SGD] | type[AdamW]] = {"sgd": SGD, "adamw": AdamW}

WARM_UP = 0.15


def one_cycle(progress: float) -> float:
    """Rise from near zero to the full rate, then fall in a straight line to zero."""
    return min(0.04 + progress / WARM_UP, 1, (1 - progress) / (1 - WARM_UP))


# Each maps the share of the run that is done to a share of the learning rate.
SCHEDULES: dict[str, Callable[[float], float]] = {"onecycle": one_cycle, "constant": lambda _: 1}
