"""The array operations that the network spends its time in, defined in NumPy.

Each writes its results into its last arguments. Images are (batch, height, width, channels) and
filters are (size, size, channels, filters). `kernels.py` computes the same things faster.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkling.arrays import Array, Floats, Pixels

NORM_EPSILON = 1e-5
ADAM_EPSILON = 1e-8
# Keeps an optimiser's averages from decaying into subnormal numbers, which CPUs are slow at.
GRADIENT_FLOOR = 1e-15


def windows(images: Floats, size: int) -> Floats:
    """Every size × size patch, as a view of (batch, y, x, size, size, channels)."""
    return sliding_window_view(images, (size, size), axis=(1, 2)).transpose(0, 1, 2, 4, 5, 3)


def corners(images: Floats) -> list[Floats]:
    """The four pixels of each 2 × 2 block, as four views. An odd row or column is left out."""
    _, height, width, _ = images.shape
    return [
        images[:, y : height - 1 + y : 2, x : width - 1 + x : 2] for y in (0, 1) for x in (0, 1)
    ]


def by_sample(array: Floats) -> Floats:
    """A view with one row per sample."""
    return array if array.ndim == 2 else array.reshape(len(array), -1)


def by_channel(array: Floats) -> Floats:
    """A view with one column per channel."""
    return array if array.ndim == 2 else array.reshape(-1, array.shape[-1])


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(1, keepdims=True)  # at most 0, so exp can't overflow
    result: Floats = shifted - np.log(np.exp(shifted).sum(1, keepdims=True))
    return result


class Primitives:
    def fresh(self) -> "Primitives":
        """The same operations for another network."""
        return Primitives()

    # Dense layers

    def dense(self, x: Floats, weights: Floats, bias: Floats, y: Floats) -> None:
        by_sample(x).dot(weights, y)
        y += bias

    def dense_weight_gradient(self, x: Floats, dy: Floats, dweights: Floats) -> None:
        by_sample(x).T.dot(dy, dweights)

    def dense_input_gradient(self, dy: Floats, weights: Floats, dx: Floats) -> None:
        dy.dot(weights.T, by_sample(dx))

    def bias_gradient(self, dy: Floats, dbias: Floats) -> None:
        np.add.reduce(by_channel(dy), out=dbias)

    # Convolution: a dense layer applied to every patch

    def convolve(self, x: Floats, filters: Floats, bias: Floats, y: Floats) -> None:
        np.add(np.tensordot(windows(x, len(filters)), filters, 3), bias, out=y)

    def convolve_filter_gradient(self, x: Floats, dy: Floats, dfilters: Floats) -> None:
        dfilters[...] = np.tensordot(windows(x, len(dfilters)), dy, ((0, 1, 2), (0, 1, 2)))

    def convolve_input_gradient(self, dy: Floats, filters: Floats, dx: Floats) -> None:
        _, height, width, _ = dy.shape
        dx[...] = 0
        for y, x in np.ndindex(filters.shape[:2]):
            dx[:, y : y + height, x : x + width] += np.tensordot(dy, filters[y, x].T, 1)

    # Max pooling. `winners` records which corner of each block was the first to be largest.

    def pool(self, x: Floats, y: Floats, winners: Array) -> None:
        a, b, c, d = corners(x)
        top, bottom = np.maximum(a, b), np.maximum(c, d)
        np.maximum(top, bottom, out=y)
        winners[...] = np.where(bottom > top, np.int8(2) + (d > c), b > a)

    def pool_gradient(self, dy: Floats, winners: Array, dx: Floats) -> None:
        dx[...] = 0
        for index, corner in enumerate(corners(dx)):
            np.multiply(dy, winners == index, out=corner)

    # Convolution and pooling as one, so that a kernel can skip the three losers of each block

    def convolve_pool(
        self, x: Floats, filters: Floats, bias: Floats, y: Floats, winners: Array
    ) -> None:
        convolved = _convolved_like(x, filters)
        self.convolve(x, filters, bias, convolved)
        self.pool(convolved, y, winners)

    def convolve_pool_filter_gradient(
        self, x: Floats, dy: Floats, winners: Array, dfilters: Floats
    ) -> None:
        dconvolved = _convolved_like(x, dfilters)
        self.pool_gradient(dy, winners, dconvolved)
        self.convolve_filter_gradient(x, dconvolved, dfilters)

    def convolve_pool_input_gradient(
        self, dy: Floats, winners: Array, filters: Floats, dx: Floats
    ) -> None:
        dconvolved = _convolved_like(dx, filters)
        self.pool_gradient(dy, winners, dconvolved)
        self.convolve_input_gradient(dconvolved, filters, dx)

    # Batch norm. `moments` holds each channel's mean, then its variance.

    def moments(self, x: Floats, moments: Floats) -> None:
        moments[:] = by_channel(x).mean(0), by_channel(x).var(0)

    def normalise(self, x: Floats, moments: Floats, gain: Floats, bias: Floats, y: Floats) -> None:
        mean, variance = moments
        y[...] = (x - mean) * (gain / np.sqrt(variance + NORM_EPSILON)) + bias

    def normalise_gain_gradient(
        self, x: Floats, moments: Floats, dy: Floats, dgain: Floats
    ) -> None:
        mean, variance = moments
        dgain[:] = by_channel(dy * (x - mean)).sum(0) / np.sqrt(variance + NORM_EPSILON)

    def normalise_input_gradient(
        self,
        x: Floats,
        moments: Floats,
        gain: Floats,
        dy: Floats,
        dgain: Floats,
        dbias: Floats,
        dx: Floats,
    ) -> None:
        mean, variance = moments
        deviation, count = np.sqrt(variance + NORM_EPSILON), len(by_channel(x))
        dx[...] = gain / deviation * (dy - dbias / count - (x - mean) / deviation * dgain / count)

    # Activations. Each one's slope can be had from its output y.

    def relu(self, x: Floats, y: Floats) -> None:
        np.maximum(x, 0, out=y)

    def relu_gradient(self, y: Floats, dy: Floats, dx: Floats) -> None:
        np.multiply(dy, y > 0, dx)

    def tanh(self, x: Floats, y: Floats) -> None:
        np.tanh(x, y)

    def tanh_gradient(self, y: Floats, dy: Floats, dx: Floats) -> None:
        np.subtract(dy, dy * y * y, dx)  # dy · (1 − y²)

    def logistic(self, x: Floats, y: Floats) -> None:
        y[...] = 0.5 + 0.5 * np.tanh(0.5 * x)  # 1 / (1 + e⁻ˣ), in a form that can't overflow

    def logistic_gradient(self, y: Floats, dy: Floats, dx: Floats) -> None:
        np.multiply(dy, y - y * y, dx)  # dy · y · (1 − y)

    def drop(self, x: Floats, noise: Pixels, threshold: Floats, y: Floats) -> None:
        """Zero x where the noise is below the threshold, and scale up the rest to make up."""
        np.multiply(x, (noise >= threshold) * (256 / (256 - threshold)), y)

    # The loss

    def softmax_cross_entropy(
        self, scores: Floats, targets: Floats, dscores: Floats, loss: Floats
    ) -> None:
        log_probabilities = log_softmax(scores)
        dscores[...] = (np.exp(log_probabilities) - targets) / len(scores)
        loss[0] = -np.vdot(targets, log_probabilities) / len(scores)

    # Optimisers. `knobs` holds the numbers that may change from step to step.

    def sgd(self, knobs: Floats, gradients: Floats, velocity: Floats, parameters: Floats) -> None:
        rate, shrink, momentum = knobs.tolist()
        if shrink != 1:
            parameters *= shrink
        if momentum:
            velocity *= momentum
            velocity += gradients + GRADIENT_FLOOR
        parameters -= rate * (velocity if momentum else gradients)

    def adamw(
        self, knobs: Floats, gradients: Floats, mean: Floats, square: Floats, parameters: Floats
    ) -> None:
        rate, shrink, mean_decay, square_decay = knobs.tolist()
        step = gradients + GRADIENT_FLOOR
        mean *= mean_decay
        mean += step
        square *= square_decay
        square += np.square(step, step)
        np.sqrt(square, step)
        step += ADAM_EPSILON
        np.divide(mean, step, step)
        step *= rate
        parameters *= shrink
        parameters -= step

    # Pixels in, on the 0-1 scale out

    def scale_pixels(self, images: Pixels, x: Floats) -> None:
        np.multiply(images[..., None], np.float32(1 / 255), x)

    def resample(self, images: Pixels, places: Floats, x: Floats) -> None:
        """Read each image at its fractional `places`, (batch × 2, pixels): y rows, then x rows."""
        count, height, width = images.shape
        down, across = np.clip(places[0::2], 0, height - 1), np.clip(places[1::2], 0, width - 1)
        top, left = np.minimum(np.floor(down), height - 2), np.minimum(np.floor(across), width - 2)
        index = (top * width + left).astype(np.intp) + np.arange(count)[:, None] * height * width
        pixels = images.ravel() * np.float32(1 / 255)
        a, b, c, d = (pixels[offset:].take(index) for offset in (0, 1, width, width + 1))
        upper, lower = a + (b - a) * (across - left), c + (d - c) * (across - left)
        by_sample(x)[...] = upper + (lower - upper) * (down - top)


def _convolved_like(x: Floats, filters: Floats) -> Floats:
    count, height, width, _ = x.shape
    margin = len(filters) - 1
    return np.empty((count, height - margin, width - margin, filters.shape[-1]), x.dtype)
