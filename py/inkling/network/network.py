"""A network is a list of layers. Training repeats four lines:

scores = network.forward(x, training=True)  # guess
dscores = loss.gradient(scores, targets)    # how should each score change?
network.backward(dscores)                   # so how should each parameter change?
optimizer.step(rate)                        # change them, a little
"""

import math
from typing import Any

import numpy as np

from inkling.architecture import Stage
from inkling.arrays import Floats, Pixels
from inkling.network.assembly import assemble
from inkling.network.buffers import BatchBuffer, zeros
from inkling.network.layers import BatchNorm, Dense, Dropout, Trainable
from inkling.network.primitives import Primitives, by_sample

INFERENCE_BATCH = 64
INFERENCE_NUMBERS = 4_000_000  # a wide network infers in smaller batches, to bound its memory


class Network:
    def __init__(
        self, stages: list[Stage], activation: str, ops: Primitives, dtype: Any = np.float32
    ) -> None:
        self.stages, self.activation, self.ops = stages, activation, ops
        # All parameters lie in one flat array, so that the optimiser updates them in one call.
        self.parameters = zeros((sum(stage.parameters for stage in stages),), dtype)
        self.gradients = zeros(self.parameters.shape, dtype)
        self.layers = assemble(stages, activation, ops, self.parameters, self.gradients)
        self.trainable = [layer for layer in self.layers if isinstance(layer, Trainable)]
        self.pixels = BatchBuffer(stages[0].input[:2], np.uint8)
        self.input = BatchBuffer(stages[0].input, dtype)

    def forward(self, x: Floats, training: bool = False) -> Floats:
        """A score per class for each sample. The next call overwrites the result."""
        for layer in self.layers:
            x = layer.forward(x, training)
        return x

    def backward(self, dy: Floats) -> None:
        """Fill `gradients`, given the gradient of the loss with respect to the last scores."""
        for layer in reversed(self.layers):
            layer.learn(dy)
            if layer is self.trainable[0]:
                break  # nothing before this layer can learn
            dy = layer.backward(dy)

    def initialise(self, rng: "np.random.Generator") -> None:
        """Draw the first weights, scaled so that a signal keeps its size from layer to layer."""
        # Logistic is a quarter as steep as tanh. ReLU is steep enough, but drops half the signal.
        gain = {"relu": math.sqrt(2), "tanh": 1, "logistic": 3}[self.activation]
        for layer in self.trainable:
            if isinstance(layer, BatchNorm):
                layer.weights[:] = 1
                continue
            fan_in = len(layer.matrix) - 1
            bound = (1 if layer is self.output else gain) * math.sqrt(3 / fan_in)
            layer.weights[...] = rng.uniform(-bound, bound, layer.weights.shape)
        for dropout in self.layers:
            if isinstance(dropout, Dropout):
                dropout.rng = rng

    @property
    def output(self) -> Dense:
        layer = self.layers[-1]
        assert isinstance(layer, Dense)
        return layer

    @property
    def inference_batch(self) -> int:
        numbers = sum(math.prod(stage.output) for stage in self.stages)
        return max(1, min(INFERENCE_BATCH, INFERENCE_NUMBERS // numbers))

    def infer(self, images: Pixels) -> tuple[Floats, Floats]:
        """The scores for upright images, and the features that the output layer made them from."""
        feature_count, class_count = self.output.weights.shape
        scores = np.empty((len(images), class_count), np.float32)
        features = np.empty((len(images), feature_count), np.float32)
        size = self.inference_batch
        for start in range(0, len(images), size):
            rows = slice(start, start + size)
            scores[rows] = self.forward(self.load(images[rows]))
            features[rows] = by_sample(self.output.x)
        return scores, features

    def load(self, images: Pixels) -> Floats:
        """Turn a batch of images into the network's input."""
        pixels, x = self.pixels[len(images)], self.input[len(images)]
        pixels[...] = images
        self.ops.scale_pixels(pixels, x)
        return x

    def state(self) -> dict[str, Floats]:
        """All that was learned, by name. The arrays are the live ones."""
        arrays = {}
        for index, layer in enumerate(self.trainable):
            arrays[f"layer{index}.weights"] = layer.weights
            arrays[f"layer{index}.bias"] = layer.bias
            if isinstance(layer, BatchNorm):
                arrays[f"layer{index}.moments"] = layer.running_moments
        return arrays

    def copy(self) -> "Network":
        """The same network, with memory of its own."""
        twin = Network(self.stages, self.activation, self.ops.fresh(), self.parameters.dtype)
        for target, source in zip(twin.state().values(), self.state().values(), strict=True):
            target[...] = source
        return twin
