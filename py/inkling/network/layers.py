"""The layers, each with its derivative beside its forward step.

`forward` turns a batch x into y. Backpropagation then hands the layer dy, which says how the loss
changes with each number in y. By the chain rule, `learn` turns dy into the same for the layer's
parameters, and `backward` turns it into dx, which is the dy of the layer before.

`ops` does the arithmetic. `primitives.py` spells each operation out in a few lines of NumPy.
"""

from typing import Any

import numpy as np

from inkling.architecture import Shape
from inkling.arrays import Floats
from inkling.network.fast.buffers import BatchBuffer
from inkling.network.primitives import Primitives


class Layer:
    x: Floats  # the last input

    def __init__(self, ops: Primitives, input: Shape, output: Shape, dtype: Any) -> None:
        self.ops = ops
        self.input, self.output = input, output
        self.y, self.dx = BatchBuffer(output, dtype), BatchBuffer(input, dtype)

    def forward(self, x: Floats, training: bool) -> Floats:
        raise NotImplementedError

    def learn(self, dy: Floats) -> None:
        """Most layers have no parameters."""

    def backward(self, dy: Floats) -> Floats:
        raise NotImplementedError


class Trainable(Layer):
    """A layer with a matrix of parameters: its weights, and its bias as the last row."""

    def attach(self, parameters: Floats, gradients: Floats, weights: Shape) -> None:
        """Take a share of the network's two flat arrays."""
        self.matrix = parameters.reshape(-1, self.output[-1])
        gradients = gradients.reshape(self.matrix.shape)
        self.weights, self.bias = self.matrix[:-1].reshape(weights), self.matrix[-1]
        self.dweights, self.dbias = gradients[:-1].reshape(weights), gradients[-1]


class Dense(Trainable):
    """y = x · weights + bias: every input feeds every neuron."""

    def forward(self, x: Floats, training: bool) -> Floats:
        self.x, y = x, self.y[len(x)]
        self.ops.dense(x, self.weights, self.bias, y)
        return y

    def learn(self, dy: Floats) -> None:
        # A weight matters as much as its input was large: dweights = xᵀ · dy.
        self.ops.dense_weight_gradient(self.x, dy, self.dweights)
        # The bias is added to every sample, so its gradient is the sum of theirs.
        self.ops.bias_gradient(dy, self.dbias)

    def backward(self, dy: Floats) -> Floats:
        # Blame flows back along the weights that carried the signal: dx = dy · weightsᵀ.
        dx = self.dx[len(dy)]
        self.ops.dense_input_gradient(dy, self.weights, dx)
        return dx


class Convolution(Trainable):
    """One small dense layer, slid over every patch of the image."""

    def forward(self, x: Floats, training: bool) -> Floats:
        self.x, y = x, self.y[len(x)]
        self.ops.convolve(x, self.weights, self.bias, y)
        return y

    def learn(self, dy: Floats) -> None:
        # As in Dense, with every patch counting as a sample.
        self.ops.convolve_filter_gradient(self.x, dy, self.dweights)
        self.ops.bias_gradient(dy, self.dbias)

    def backward(self, dy: Floats) -> Floats:
        # Patches overlap, so a pixel collects blame from every patch that it was in.
        dx = self.dx[len(dy)]
        self.ops.convolve_input_gradient(dy, self.weights, dx)
        return dx


class MaxPool(Layer):
    """Keep the largest number of each 2 × 2 block."""

    def __init__(self, ops: Primitives, input: Shape, output: Shape, dtype: Any) -> None:
        super().__init__(ops, input, output, dtype)
        self.winners = BatchBuffer(output, np.int32)

    def forward(self, x: Floats, training: bool) -> Floats:
        y = self.y[len(x)]
        self.ops.pool(x, y, self.winners[len(x)])
        return y

    def backward(self, dy: Floats) -> Floats:
        # Only the winner of a block reached the output, so it takes all the blame.
        dx = self.dx[len(dy)]
        self.ops.pool_gradient(dy, self.winners[len(dy)], dx)
        return dx


class PooledConvolution(Convolution, MaxPool):
    """The two layers above as one. Going back, only the winners' patches need any work."""

    def forward(self, x: Floats, training: bool) -> Floats:
        self.x, y = x, self.y[len(x)]
        self.ops.convolve_pool(x, self.weights, self.bias, y, self.winners[len(x)])
        return y

    def learn(self, dy: Floats) -> None:
        self.ops.convolve_pool_filter_gradient(self.x, dy, self.winners[len(dy)], self.dweights)
        self.ops.bias_gradient(dy, self.dbias)

    def backward(self, dy: Floats) -> Floats:
        dx = self.dx[len(dy)]
        self.ops.convolve_pool_input_gradient(dy, self.winners[len(dy)], self.weights, dx)
        return dx


class Activation(Layer):
    """Bend each number on its own. Without a bend, a stack of layers would be one straight line."""

    def __init__(self, ops: Primitives, shape: Shape, dtype: Any, name: str) -> None:
        super().__init__(ops, shape, shape, dtype)
        self.name = name
        self._function, self._gradient = {
            "relu": (ops.relu, ops.relu_gradient),  # max(x, 0), with slope 1 or 0
            "tanh": (ops.tanh, ops.tanh_gradient),  # slope 1 − y²
            "logistic": (ops.logistic, ops.logistic_gradient),  # slope y · (1 − y)
        }[name]

    def forward(self, x: Floats, training: bool) -> Floats:
        y = self.y[len(x)]
        self._function(x, y)
        return y

    def backward(self, dy: Floats) -> Floats:
        # dx = dy · slope. The slope is taken from y, which is already known, and not from x.
        dx = self.dx[len(dy)]
        self._gradient(self.y[len(dy)], dy, dx)
        return dx


class BatchNorm(Trainable):
    """Give each channel mean 0 and variance 1 over the batch, then a learned weight and bias."""

    MEMORY = 640  # the running moments forget a batch after about this many samples

    def __init__(self, ops: Primitives, shape: Shape, dtype: Any) -> None:
        super().__init__(ops, shape, shape, dtype)
        self.moments = np.zeros((2, shape[-1]), dtype)
        # A lone drawing has no batch to measure, so it gets the average of the recent ones.
        self.running_moments = np.array([[0], [1]], dtype).repeat(shape[-1], axis=1)
        self.samples_seen = 0

    def forward(self, x: Floats, training: bool) -> Floats:
        self.x, y = x, self.y[len(x)]
        if training:
            self.ops.moments(x, self.moments)
            self.samples_seen += len(x)
            share = len(x) / min(self.samples_seen, self.MEMORY + len(x))
            self.running_moments += share * (self.moments - self.running_moments)
        moments = self.moments if training else self.running_moments
        self.ops.normalise(x, moments, self.weights, self.bias, y)
        return y

    def learn(self, dy: Floats) -> None:
        self.ops.normalise_gain_gradient(self.x, self.moments, dy, self.dweights)
        self.ops.bias_gradient(dy, self.dbias)

    def backward(self, dy: Floats) -> Floats:
        # Shifting or stretching the whole batch changes nothing, so those two parts of dy are
        # taken out. They are the very sums that `learn` has just found.
        dx = self.dx[len(dy)]
        self.ops.normalise_input_gradient(
            self.x, self.moments, self.weights, dy, self.dweights, self.dbias, dx
        )
        return dx


class Dropout(Layer):
    """In training, silence a random share of the inputs, so that none becomes indispensable."""

    rng: "np.random.Generator"  # the run's own, so that its seed decides what is dropped

    def __init__(self, ops: Primitives, shape: Shape, dtype: Any, percent: int) -> None:
        super().__init__(ops, shape, shape, dtype)
        self.threshold = np.array([round(2.56 * percent)], dtype)
        self.noise = BatchBuffer(shape, np.uint8)

    def forward(self, x: Floats, training: bool) -> Floats:
        if not training:
            return x
        y, noise = self.y[len(x)], self.noise[len(x)]
        random_words = self.rng.bit_generator.random_raw(-(-noise.size // 8))
        noise.ravel()[:] = random_words.view(np.uint8)[: noise.size]
        self.ops.drop(x, noise, self.threshold, y)
        return y

    def backward(self, dy: Floats) -> Floats:
        # What was silenced had no effect, so the same mask applies going back.
        dx = self.dx[len(dy)]
        self.ops.drop(dy, self.noise[len(dy)], self.threshold, dx)
        return dx
