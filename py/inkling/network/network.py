"""A network is a list of layers. Training repeats `train_step`."""

import math
import os
from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from inkling.arrays import Floats, Pixels, Shape
from inkling.network import fast
from inkling.network.inputs import Scale
from inkling.network.layer import Layer
from inkling.network.layers import Weighted
from inkling.network.losses import Loss
from inkling.network.optimizers import Optimizer
from inkling.network.stage import Runnable, allocate, follow

INFERENCE_BATCH = 64
INFERENCE_NUMBERS = 1_000_000  # in all the layers' outputs; a larger batch only overflows the cache
FLOPS_PER_STEP = 300_000_000


def train_step(
    network: "Network",
    loss: Loss,
    optimizer: Optimizer,
    x: Floats,
    targets: Floats,
    rate: float,
    number: int,
) -> float:
    """Learn from one batch, and give its loss."""
    logits = network.forward(x, training=True)  # guess
    value, dlogits = loss(logits, targets)  # how should each logit change?
    network.backward(dlogits)  # so how should each parameter change?
    optimizer.step(network.parameters, network.gradients, rate, number)  # change them, a little
    return value


class Network:
    def __init__(self, layers: Sequence[Layer], shape: Shape, kernels: bool = True) -> None:
        """The network works on copies of the layers. Its input has this shape."""
        self.stages = follow(layers, shape)
        self.layers = [stage.layer for stage in self.stages]
        # All that is learnt lies in one array, the parameters first: one call updates them all.
        self.values, self.parameters, self.gradients = allocate(self.stages)
        self.accelerator = fast.Accelerator(kernels)
        self.family = os.urandom(8)  # networks that share it differ only in their values
        self._running: dict[bool, list[Runnable]] = {}
        self._scale: Scale | None = None
        self._busy = Lock()  # threads that ask one network would overwrite each other's arrays

    def forward(self, x: Floats, training: bool = False) -> Floats:
        """A logit per class for each sample. The next call may overwrite the result."""
        if training not in self._running:  # a layer gives way only to a stand-in that equals it
            self._running[training] = self.accelerator.layers(self.stages, training)
        for layer in self._running[training]:
            x = layer.forward(x, training)
        return x

    def backward(self, dy: Floats) -> None:
        """Fill `gradients`, given the gradient of the loss with respect to the last logits."""
        for layer in reversed(self._running[True]):
            dy = layer.backward(dy)
            if layer.first_to_learn:
                break

    def initialise(self, rng: "np.random.Generator") -> None:
        """Draw the first weights, scaled so that a signal keeps its size from layer to layer."""
        scale, before = 1.0, None
        for stage in self.stages:
            stage.initialise(rng)
            if isinstance(stage.layer, Weighted):
                stage.layer.weights *= scale
            if before and before.activated:
                scale = stage.layer.weight_scale
            before = stage.layer

    def seed(self, rng: "np.random.Generator") -> None:
        """Give the layers the generator that they draw from in training."""
        for layer in self.layers:
            layer.rng = rng

    def logits(self, images: Pixels) -> Floats:
        """For any number of upright images."""
        logits = np.empty((len(images), *self.stages[-1].output), np.float32)
        size = self._inference_batch
        with self._busy:
            self._scale = self._scale or self.accelerator.stand_in(Scale())
            for start in range(0, len(images), size):
                logits[start : start + size] = self.forward(self._scale(images[start:][:size]))
        return logits

    def trace(self, images: Pixels) -> list[Floats]:
        """Every layer's output, from the plain layers: stand-ins skip some."""
        outputs = [Scale()(images)]
        with self._busy:
            for stage in self.stages:
                outputs.append(stage.forward(outputs[-1], training=False))
        return outputs[1:]

    @cached_property
    def _inference_batch(self) -> int:
        fitting = INFERENCE_NUMBERS // sum(math.prod(stage.output) for stage in self.stages)
        return min(INFERENCE_BATCH, self.rows_per_step, 1 << int(math.log2(max(fitting, 1))))

    @cached_property
    def rows_per_step(self) -> int:
        """How many images to score between pauses: a power of two, so batches come out even."""
        rows = max(1, FLOPS_PER_STEP // self.flops)
        return min(512, 1 << int(math.log2(rows)))

    @property
    def flops(self) -> int:
        """Of the matrix products for one image. Even a network without any does some work."""
        return max(1, sum(stage.flops for stage in self.stages))

    @property
    def blueprint(self) -> list[Layer]:
        """The layers as they were given."""
        return [stage.blueprint for stage in self.stages]

    def state(self) -> dict[str, Floats]:
        """Live views of `values`, by name. Only layers that have some are numbered."""
        having = [stage.arrays for stage in self.stages if stage.arrays]
        return {
            f"layer{number}.{name}": array
            for number, arrays in enumerate(having)
            for name, array in arrays.items()
        }

    def copy(self) -> "Network":
        """The same network, with memory of its own."""
        twin = _rebuilt(*self.__reduce__()[1])
        twin.family = self.family
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickled one by one, the layers' arrays would no longer be views of `values`.
        shape = self.stages[0].input
        return _rebuilt, (self.blueprint, shape, self.accelerator.wanted, self.values)


def _rebuilt(layers: list[Layer], shape: Shape, kernels: bool, values: Floats) -> Network:
    network = Network(layers, shape, kernels)
    network.values[:] = values
    return network
