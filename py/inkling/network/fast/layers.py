"""Stand-ins for the layers. Each says which kernels do a plain class's work, and nothing more."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

import numpy as np

from inkling.arrays import Array, Floats
from inkling.network import layers as plain
from inkling.network.buffers import BatchBuffer, lasting, zeros
from inkling.network.fast.library import Call, Library
from inkling.network.fast.plans import Plan, Plans
from inkling.network.fast.products import Products
from inkling.network.layer import Layer
from inkling.network.layers import by_channel
from inkling.network.stage import Stage


@dataclass
class Batch:
    """The arrays that the kernels are bound to, for one size of batch, and the bound calls."""

    x: Array
    y: Array
    forward: list[Call] = field(default_factory=list)
    backward: list[Call] = field(default_factory=list)
    dy: Array = field(init=False)
    dx: Array = field(init=False)
    kept: Array = field(init=False)  # what going forward leaves for going back


class FastLayer:
    """Serves either training or inference: its plans depend on which."""

    # The runs of plain layers that it can stand in for, by the tokens of a small example
    examples: ClassVar[tuple[str, ...]]

    def __init__(self, library: Library, stages: Sequence[Stage]) -> None:
        self.library, self.products = library, Products(library)
        self.layer: Any = stages[0].layer
        self.layers: list[Layer] = [stage.layer for stage in stages]
        self.gradients, self.first_to_learn = stages[0].gradients, stages[0].first_to_learn
        self._y, self._dx = BatchBuffer(stages[-1].output), BatchBuffer(stages[0].input)
        self._batches: Plans[Batch] = Plans()

    def forward(self, x: Floats, training: bool) -> Floats:
        batch = self._batches.get(len(x))
        if batch is None:
            batch = Batch(lasting(x), self._y[len(x)])
            batch.forward = list(self.plan_forward(batch, training))
            self._batches.add(len(x), batch)
        elif x is not batch.x:
            batch.x[...] = x
        for call in batch.forward:
            call()
        return batch.y

    def backward(self, dy: Floats) -> Floats:
        batch = self._batches[len(dy)]
        if not batch.backward:
            batch.dy, batch.dx = lasting(dy), self._dx[0 if self.first_to_learn else len(dy)]
            batch.backward = list(self.plan_backward(batch))
        elif dy is not batch.dy:
            batch.dy[...] = dy
        for call in batch.backward:
            call()
        return batch.dx

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        raise NotImplementedError

    def plan_backward(self, batch: Batch) -> Plan:
        """The first layer to learn leaves dx out."""
        raise NotImplementedError

    def flat(self, kernel: str, *arrays: Array) -> Call:
        return self.library.bind(kernel, *map(np.ravel, arrays))

    def across_channels(self, kernel: str, *arrays: Array) -> Call:
        views = (by_channel(array) if array.ndim > 2 else array for array in arrays)
        return self.library.bind(f"{kernel}{self.library.lanes(arrays[0].shape[-1])}", *views)

    def bias_gradient(self, dy: Array) -> Call:
        return self.across_channels("column_sums", dy, self.gradients["bias"])


class FastDense(FastLayer):
    examples = ("dense5",)

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        return self.products.dense(batch.x, self.layer.weights, self.layer.bias, batch.y)

    def plan_backward(self, batch: Batch) -> Plan:
        yield from self.products.dense_weight_gradient(batch.x, batch.dy, self.gradients["weights"])
        yield self.bias_gradient(batch.dy)
        if not self.first_to_learn:
            yield from self.products.dense_input_gradient(batch.dy, self.layer.weights, batch.dx)


class FastConvolution(FastLayer):
    examples = ("conv4x3",)

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        return self.products.convolve(batch.x, self.layer.weights, self.layer.bias, batch.y)

    def plan_backward(self, batch: Batch) -> Plan:
        dweights = self.gradients["weights"]
        yield from self.products.convolve_filter_gradient(batch.x, batch.dy, dweights)
        yield self.bias_gradient(batch.dy)
        if not self.first_to_learn:
            yield from self.products.convolve_input_gradient(batch.dy, self.layer.weights, batch.dx)


class FastPooledConvolution(FastLayer):
    """Pools first, which changes nothing if the activation keeps the order of its inputs.

    The full-size image is never written, and going back only the winners' patches need any work.
    """

    examples = ("conv4x3-relu-pool", "conv4x3-tanh-pool", "conv4x3-logistic-pool")

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        batch.kept, pooled = zeros(batch.y.shape, np.int32), zeros(batch.y.shape)
        layer = self.layer
        yield from self.products.convolve_pool(
            batch.x, layer.weights, layer.bias, pooled, batch.kept
        )
        yield self.flat(self.layers[1].token, pooled, batch.y)

    def plan_backward(self, batch: Batch) -> Plan:
        dy = zeros(batch.dy.shape)
        yield self.flat(f"{self.layers[1].token}_gradient", batch.y, batch.dy, dy)
        yield self.bias_gradient(dy)
        yield from self.products.convolve_pool_gradients(
            batch.x, self.layer.weights, batch.kept, dy, self.gradients["weights"], batch.dx
        )


class FastMaxPool(FastLayer):
    examples = ("pool",)

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        batch.kept, lanes = zeros(batch.y.shape, np.int32), self.library.lanes(batch.x.shape[-1])
        yield self.library.bind(f"pool{lanes}", batch.x, batch.y, batch.kept)

    def plan_backward(self, batch: Batch) -> Plan:
        lanes = self.library.lanes(batch.x.shape[-1])
        yield self.library.bind(f"pool_gradient{lanes}", batch.dy, batch.kept, batch.dx)


class FastBatchNorm(FastLayer):
    examples = ("norm",)

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        layer: plain.BatchNorm = self.layer
        moments = batch.kept = zeros(layer.moments.shape) if training else layer.moments
        if training:
            yield self.across_channels("moments", batch.x, *moments)
            yield partial(layer.remember, moments, len(batch.x))
        yield self.across_channels(
            "normalise", batch.x, moments, layer.weights, layer.bias, batch.y
        )

    def plan_backward(self, batch: Batch) -> Plan:
        x, moments, dy, (dweights, dbias) = batch.x, batch.kept, batch.dy, self.gradients.values()
        yield self.across_channels("normalise_gain_gradient", x, moments, dy, dweights)
        yield self.bias_gradient(dy)
        if not self.first_to_learn:
            inputs = x, moments, self.layer.weights, dy, dweights, dbias
            yield self.across_channels("normalise_input_gradient", *inputs, batch.dx)


class FastDropout(FastLayer):
    examples = ("drop25",)

    def forward(self, x: Floats, training: bool) -> Floats:
        return super().forward(x, training) if training else x

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        layer, noise = self.layer, zeros(batch.x.shape, np.uint8)
        batch.kept = noise
        yield lambda: np.copyto(noise, layer.noise(noise.shape))
        yield self._drop(batch.x, noise, batch.y)

    def plan_backward(self, batch: Batch) -> Plan:
        yield self._drop(batch.dy, batch.kept, batch.dx)

    def _drop(self, x: Array, noise: Array, y: Array) -> Call:
        return self.flat("drop", x, noise, np.array([self.layer.threshold], np.float32), y)


class FastActivation(FastLayer):
    examples = ("relu", "tanh", "logistic")

    def plan_forward(self, batch: Batch, training: bool) -> Plan:
        yield self.flat(self.layer.token, batch.x, batch.y)

    def plan_backward(self, batch: Batch) -> Plan:
        yield self.flat(f"{self.layer.token}_gradient", batch.y, batch.dy, batch.dx)


# Those for several layers come first.
FAST_LAYERS: tuple[type[FastLayer], ...] = (
    *(FastPooledConvolution, FastConvolution, FastDense),
    *(FastMaxPool, FastBatchNorm, FastDropout, FastActivation),
)
