"""The layers, each with its derivative beside its forward step.

`forward` turns a batch x into y. Backpropagation then hands the layer dy, which says how the loss
changes with each number in y. By the chain rule, `backward` turns it into the same for each of the
layer's parameters, and for x. That dx is the dy of the layer before.

This is the code that runs: change it, and the network changes. `layer.py` explains each method.
"""

# NumPy's annotations lose track of an array's type in arithmetic.
# mypy: disable-error-code="no-any-return"

import math
from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkling.arrays import Array, Floats, Shape
from inkling.network.layer import Graph, Layer

NORM_EPSILON = 1e-5
NORM_MEMORY = 640  # the running moments forget a batch after about this many samples


class Weighted(Layer):
    """Each output is a weighted sum of inputs, plus a bias."""

    activated = True
    weights: Floats
    bias: Floats

    def initialise(self, rng: "np.random.Generator") -> None:
        # The more inputs a sum has, the smaller its weights, so that a signal keeps its size.
        bound = math.sqrt(3 / math.prod(self.weights.shape[:-1]))
        self.weights[...] = rng.uniform(-bound, bound, self.weights.shape)


class Dense(Weighted):
    """Every input feeds every neuron."""

    token, title = "dense{neurons}", "Dense"

    def __init__(self, neurons: int = 64) -> None:
        self.neurons = neurons

    def output_shape(self, shape: Shape) -> Shape:
        return (self.neurons,)

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weights": (math.prod(shape), self.neurons), "bias": (self.neurons,)}

    def forward(self, x: Floats) -> Floats:
        self.x = x
        return x.reshape(len(x), -1) @ self.weights + self.bias

    def backward(self, dy: Floats) -> Floats:
        # A weight matters as much as its input was large. The bias was added to every sample.
        self.dweights = self.x.reshape(len(dy), -1).T @ dy
        self.dbias = dy.sum(axis=0)
        if not self.needs_dx:
            return np.zeros_like(self.x)
        # The gradient flows back along the weights that carried the signal.
        return (dy @ self.weights.T).reshape(self.x.shape)

    def to_onnx(self, graph: Graph) -> None:
        graph.flatten()
        graph.add("Gemm", self.weights, self.bias)


class Convolution(Weighted):
    """One small dense layer, slid over every patch of the image."""

    token, title, needs_image = "conv{filters}x{size}", "Convolution", True

    def __init__(self, filters: int = 16, size: int = 3) -> None:
        self.filters, self.size = filters, size

    def output_shape(self, shape: Shape) -> Shape:
        height, width, _ = shape
        return height - self.size + 1, width - self.size + 1, self.filters

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weights": (self.size, self.size, shape[-1], self.filters), "bias": (self.filters,)}

    def forward(self, x: Floats) -> Floats:
        self.x = x
        return np.tensordot(patches(x, self.size), self.weights, axes=3) + self.bias

    def backward(self, dy: Floats) -> Floats:
        # As in Dense, with every patch counting as a sample.
        everywhere = (0, 1, 2)
        self.dweights = np.tensordot(patches(self.x, self.size), dy, (everywhere, everywhere))
        self.dbias = dy.sum(axis=everywhere)
        dx, (_, height, width, _) = np.zeros_like(self.x), dy.shape
        if not self.needs_dx:
            return dx
        # Patches overlap, so a pixel collects a gradient from every patch that it was in.
        for i, j in np.ndindex(self.size, self.size):
            dx[:, i : i + height, j : j + width] += np.tensordot(dy, self.weights[i, j].T, axes=1)
        return dx

    def to_onnx(self, graph: Graph) -> None:
        graph.add("Conv", self.weights.transpose(3, 2, 0, 1), self.bias)


class MaxPool(Layer):
    """Keep the largest number of each 2 × 2 block."""

    token, title, needs_image = "pool", "Max pool", True

    def output_shape(self, shape: Shape) -> Shape:
        height, width, channels = shape
        return height // 2, width // 2, channels

    def forward(self, x: Floats) -> Floats:
        self.x = x
        self.y: Floats = reduce(np.maximum, corners(x))
        return self.y

    def backward(self, dy: Floats) -> Floats:
        # Only the winner of a block reached the output, so it gets the whole gradient.
        dx = np.zeros_like(self.x)
        for corner, dcorner in zip(corners(self.x), corners(dx), strict=True):
            dcorner[...] = dy * (corner == self.y)
            dy = dy - dcorner  # in a tie, the first corner wins
        return dx

    def to_onnx(self, graph: Graph) -> None:
        graph.add("MaxPool", kernel_shape=[2, 2], strides=[2, 2])


class Pad(Layer):
    """Frame the image with zeros. `pad1` before a 3 × 3 convolution keeps its size."""

    token, title, needs_image = "pad{pixels}", "Padding", True

    def __init__(self, pixels: int = 1) -> None:
        self.pixels = pixels

    def output_shape(self, shape: Shape) -> Shape:
        height, width, channels = shape
        return height + 2 * self.pixels, width + 2 * self.pixels, channels

    def forward(self, x: Floats) -> Floats:
        return np.pad(x, [(0, 0), (self.pixels,) * 2, (self.pixels,) * 2, (0, 0)])

    def backward(self, dy: Floats) -> Floats:
        return dy[:, self.pixels : -self.pixels, self.pixels : -self.pixels]

    def to_onnx(self, graph: Graph) -> None:
        graph.add("Pad", np.array([0, 0, self.pixels, self.pixels] * 2))


class BatchNorm(Layer):
    """Give each channel mean 0 and variance 1 over the batch, then a learnt weight and bias."""

    token, title, needs_company = "norm", "Batch norm", True
    weights: Floats
    bias: Floats
    moments: Floats  # the recent batches' mean and variance: a lone drawing has none of its own
    seen: Floats  # how many samples those stand for

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weights": shape[-1:], "bias": shape[-1:]}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"moments": (2, shape[-1]), "seen": (1,)}

    def initialise(self, rng: "np.random.Generator") -> None:
        self.weights[:] = self.moments[1] = 1

    def forward(self, x: Floats) -> Floats:
        mean, variance = self.moments
        if self.training:
            mean, variance = by_channel(x).mean(axis=0), by_channel(x).var(axis=0)
            self.remember(np.array([mean, variance]), len(x))
        self.deviation: Floats = np.sqrt(variance + NORM_EPSILON)
        self.normal: Floats = (x - mean) / self.deviation
        return self.normal * self.weights + self.bias

    def remember(self, moments: Floats, samples: int) -> None:
        seen = self.seen.item() + samples
        self.moments += samples / seen * (moments - self.moments)
        self.seen[0] = min(seen, NORM_MEMORY)

    def backward(self, dy: Floats) -> Floats:
        self.dweights: Floats = by_channel(dy * self.normal).sum(axis=0)
        self.dbias: Floats = by_channel(dy).sum(axis=0)
        # Shifting or stretching the whole batch changes nothing, so those parts of dy drop out.
        futile = (self.dbias + self.normal * self.dweights) / len(by_channel(dy))
        return (dy - futile) * (self.weights / self.deviation)

    def to_onnx(self, graph: Graph) -> None:
        graph.add(
            "BatchNormalization", self.weights, self.bias, *self.moments, epsilon=NORM_EPSILON
        )


class Dropout(Layer):
    """In training, silence a random share of the inputs, so that none becomes indispensable."""

    token, title = "drop{percent}", "Dropout"
    limits = {"percent": (0, 95)}  # noqa: RUF012

    def __init__(self, percent: int = 25) -> None:
        self.percent = percent

    @property
    def threshold(self) -> int:
        return round(256 * self.percent / 100)

    def noise(self, shape: Shape) -> Array:
        """Random bytes, from 0 to 255."""
        return np.frombuffer(self.rng.bytes(math.prod(shape)), np.uint8).reshape(shape)

    def forward(self, x: Floats) -> Floats:
        if not self.training:
            return x
        kept = self.noise(x.shape) >= self.threshold
        self.mask: Floats = kept * np.float32(256 / (256 - self.threshold))  # keeps the mean
        return x * self.mask

    def backward(self, dy: Floats) -> Floats:
        return dy * self.mask  # what was silenced had no effect

    def to_onnx(self, graph: Graph) -> None:
        """Nothing is dropped outside training."""


class Activation(Layer):
    """A function of each number on its own. Without one, any stack of layers would be linear."""

    bounded = False  # then the squared error applies it to the logits too


class ReLU(Activation):
    token = "relu"

    def forward(self, x: Floats) -> Floats:
        self.x = x
        return np.maximum(x, 0)

    def backward(self, dy: Floats) -> Floats:
        return dy * (self.x > 0)

    def to_onnx(self, graph: Graph) -> None:
        graph.add("Relu")


class Tanh(Activation):
    token, weight_scale, bounded = "tanh", 1, True

    def forward(self, x: Floats) -> Floats:
        self.y: Floats = np.tanh(x)
        return self.y

    def backward(self, dy: Floats) -> Floats:
        return dy * (1 - self.y * self.y)

    def to_onnx(self, graph: Graph) -> None:
        graph.add("Tanh")


class Logistic(Activation):
    token, weight_scale, bounded = "logistic", 4, True

    def forward(self, x: Floats) -> Floats:
        self.y: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)  # 1 / (1 + e⁻ˣ), which could overflow
        return self.y

    def backward(self, dy: Floats) -> Floats:
        return dy * self.y * (1 - self.y)

    def to_onnx(self, graph: Graph) -> None:
        graph.add("Sigmoid")


def patches(images: Floats, size: int) -> Floats:
    """Every size × size patch, as a view of (batch, y, x, size, size, channels)."""
    return sliding_window_view(images, (size, size), axis=(1, 2)).transpose(0, 1, 2, 4, 5, 3)


def corners(images: Floats) -> list[Floats]:
    """The four pixels of each 2 × 2 block, as four views. An odd row or column is left out."""
    _, height, width, _ = images.shape
    return [images[:, i : height - 1 + i : 2, j : width - 1 + j : 2] for i, j in np.ndindex(2, 2)]


def by_channel(array: Floats) -> Floats:
    """A view with one column per channel."""
    return array.reshape(-1, array.shape[-1])
