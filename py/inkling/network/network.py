"""A network is a list of layers. Training repeats four lines:

scores = network.forward(x, training=True)  # guess
_, dscores = loss(scores, targets)          # how should each score change?
network.backward(dscores)                   # so how should each parameter change?
optimizer.step(rate, number)                # change them, a little
"""

import math
from threading import Lock
from typing import Any

import numpy as np

from inkling.architecture import Stage
from inkling.arrays import Floats, Pixels
from inkling.network.assembly import assemble
from inkling.network.fast.buffers import BatchBuffer, zeros
from inkling.network.layers import BatchNorm, Dense, Dropout, Layer, Trainable
from inkling.network.primitives import Primitives, by_sample

INFERENCE_BATCH = 64
FLOPS_PER_STEP = 300_000_000
# What the next layer's weights make up for: ReLU drops half the signal, logistic has slope 1/4.
ACTIVATION_GAINS = {"relu": math.sqrt(2), "tanh": 1, "logistic": 4}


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
        self._pixels = BatchBuffer(stages[0].input[:2], np.uint8)
        self._input = BatchBuffer(stages[0].input, dtype)
        self._busy = Lock()  # threads that ask one model would overwrite each other's buffers
        # How many images to score between pauses: a power of two, so that batches come out even
        rows = max(1, FLOPS_PER_STEP // sum(stage.flops for stage in stages))
        self.rows_per_step = min(512, 1 << (rows.bit_length() - 1))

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
        gain = 1.0
        for layer in self.trainable:
            if isinstance(layer, BatchNorm):
                layer.weights[:] = 1
                continue
            fan_in = len(layer.matrix) - 1
            bound = gain * math.sqrt(3 / fan_in)
            layer.weights[...] = rng.uniform(-bound, bound, layer.weights.shape)
            gain = ACTIVATION_GAINS[self.activation]
        for dropout in self.layers:
            if isinstance(dropout, Dropout):
                dropout.rng = rng

    @property
    def output(self) -> Dense:
        layer = self.layers[-1]
        assert isinstance(layer, Dense)
        return layer

    def load(self, images: Pixels, places: Floats | None = None) -> Floats:
        """Turn a batch of images into the network's input, warped if there are places to read."""
        pixels, x = self._pixels[len(images)], self._input[len(images)]
        pixels[...] = images
        if places is None:
            self.ops.scale_pixels(pixels, x)
        else:
            self.ops.resample(pixels, places, x)
        return x

    def scores(self, images: Pixels) -> Floats:
        """The scores for any number of upright images."""
        return self._run_up_to(self.layers, images)

    def features(self, images: Pixels) -> Floats:
        """What the output layer makes its scores from."""
        return self._run_up_to(self.layers[:-1], images)

    def _run_up_to(self, layers: list[Layer], images: Pixels) -> Floats:
        width = math.prod(layers[-1].output if layers else self.stages[0].input)
        results = np.empty((len(images), width), np.float32)
        size = min(INFERENCE_BATCH, self.rows_per_step)
        with self._busy:
            for start in range(0, len(images), size):
                x = self.load(images[start : start + size])
                for layer in layers:
                    x = layer.forward(x, training=False)
                results[start : start + size] = by_sample(x)
        return results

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
        return _rebuilt(self.stages, self.activation, self.ops, self.state())

    def __reduce__(self) -> tuple[Any, ...]:
        # Copied array by array, the layers' weights would no longer be views of `parameters`.
        return _rebuilt, (self.stages, self.activation, self.ops, self.state())


def _rebuilt(
    stages: list[Stage], activation: str, ops: Primitives, state: dict[str, Floats]
) -> Network:
    network = Network(stages, activation, ops.fresh())
    for name, array in network.state().items():
        array[...] = state[name]
    return network
