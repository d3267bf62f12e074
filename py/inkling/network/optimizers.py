"""An optimiser turns gradients into a step downhill. A schedule says how long the step is."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from inkling.arrays import Floats

ADAM_EPSILON = 1e-8
SQUARE_DECAY = 0.95
# Keeps an optimiser's sums from decaying into subnormal numbers, which CPUs are slow at.
GRADIENT_FLOOR = 1e-15
WARM_UP = 0.15


class Optimizer(Protocol):
    memory: dict[str, Floats]  # what it carries from step to step: a number per parameter

    def step(self, parameters: Floats, gradients: Floats, rate: float, number: int) -> None:
        """Change the parameters in place. Steps are numbered from 1."""


class SGD:
    """Step against the gradient. With momentum, a share of the last step carries on."""

    def __init__(self, size: int, momentum: float = 0, decay: float = 0) -> None:
        self.momentum, self.decay = momentum, decay
        self.memory = {"velocity": np.zeros(size, np.float32)}

    def coefficients(self, rate: float, number: int) -> tuple[float, ...]:
        return rate, 1 - rate * self.decay, self.momentum

    def step(self, parameters: Floats, gradients: Floats, rate: float, number: int) -> None:
        length, shrink, momentum = self.coefficients(rate, number)
        velocity = self.memory["velocity"]
        velocity *= momentum
        velocity += gradients + GRADIENT_FLOOR
        parameters *= shrink
        parameters -= length * velocity


class AdamW:
    """Step by each gradient's recent mean over its recent size, so all weights move alike."""

    def __init__(self, size: int, momentum: float = 0.8, decay: float = 0) -> None:
        self.momentum, self.decay = momentum, decay
        # Decaying sums of the gradients, and of their squares
        self.memory = {name: np.zeros(size, np.float32) for name in ("mean", "square")}

    def coefficients(self, rate: float, number: int) -> tuple[float, ...]:
        # Dividing each sum by the total of its weights makes it an average.
        mean_total = (1 - self.momentum**number) / (1 - self.momentum)
        square_total = (1 - SQUARE_DECAY**number) / (1 - SQUARE_DECAY)
        length = rate * math.sqrt(square_total) / mean_total
        return length, 1 - rate * self.decay, self.momentum, SQUARE_DECAY

    def step(self, parameters: Floats, gradients: Floats, rate: float, number: int) -> None:
        length, shrink, mean_decay, square_decay = self.coefficients(rate, number)
        mean, square = self.memory["mean"], self.memory["square"]
        gradients = gradients + GRADIENT_FLOOR
        mean *= mean_decay
        mean += gradients
        square *= square_decay
        square += gradients * gradients
        parameters *= shrink
        parameters -= length * mean / (np.sqrt(square) + ADAM_EPSILON)


OPTIMIZERS: dict[str, type[SGD] | type[AdamW]] = {"sgd": SGD, "adamw": AdamW}


def one_cycle(progress: float) -> float:
    """Rise from near zero to the full rate, then fall in a straight line to zero."""
    return min(0.04 + progress / WARM_UP, 1, (1 - progress) / (1 - WARM_UP))


# Each maps the share of the run that is done to a share of the learning rate.
SCHEDULES: dict[str, Callable[[float], float]] = {"onecycle": one_cycle, "constant": lambda _: 1}
