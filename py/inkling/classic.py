"""The API of the well-known from-scratch script, as a thin front on Inkling's layers."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from inkling.architecture import Token, follow
from inkling.arrays import Floats
from inkling.errors import InklingError
from inkling.network import Network
from inkling.network.fast.kernels import choose_primitives
from inkling.network.losses import SquaredError
from inkling.network.optimizers import SGD
from inkling.network.primitives import Primitives

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

ACTIVATIONS = ("logistic", "tanh")


def logistic(x: "ArrayLike") -> Any:
    values = np.array(x, float)
    Primitives().logistic(values, values)
    return values[()]


def tanh(x: "ArrayLike") -> Any:
    return np.tanh(np.asarray(x, float))


def logistic_derivative(x: "ArrayLike") -> Any:
    """The slope of `logistic` at the input x."""
    y = logistic(x)
    return y * (1 - y)


def tanh_derivative(x: "ArrayLike") -> Any:
    """The slope of `tanh` at the input x."""
    return 1 - tanh(x) ** 2


class NeuralNetwork:
    """Dense layers of the given sizes, from input to output, learning by squared error."""

    def __init__(
        self, layers: Sequence[int], activation: str = "logistic", seed: int | None = None
    ) -> None:
        if activation not in ACTIVATIONS:
            raise InklingError(f"The activation must be logistic or tanh, not “{activation}”.")
        if len(layers) < 2 or any(int(size) != size or size < 1 for size in layers):
            raise InklingError(f"The layers must be two or more sizes from 1 up, not {layers}.")
        self._inputs, *sizes = map(int, layers)
        stages = follow([Token("dense", size) for size in sizes], (self._inputs,))
        self._network = Network(stages, activation, choose_primitives(kernels=True))
        self._rng = np.random.default_rng(seed)
        self._network.initialise(self._rng)
        self._row = np.zeros((1, self._inputs), np.float32)
        self.input_scale: float | None = None  # inputs are divided by this; `train` sets it once

    @cached_property
    def _loss(self) -> SquaredError:
        return SquaredError(self._network)

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and deepcopy. The loss is made again, for the copy of the network."""
        return {name: value for name, value in vars(self).items() if name != "_loss"}

    @property
    def weights(self) -> list[Floats]:
        """A matrix per layer: a row per input and a last row for the bias, a column per neuron."""
        return [layer.matrix for layer in self._network.trainable]

    @weights.setter
    def weights(self, matrices: Sequence["ArrayLike"]) -> None:
        given = [_numbers(matrix, "weights") for matrix in matrices]
        shapes = [matrix.shape for matrix in self.weights]
        if [matrix.shape for matrix in given] != shapes:
            raise InklingError(f"The weights must be matrices of the shapes {shapes}.")
        for matrix, values in zip(self.weights, given, strict=True):
            matrix[...] = values

    def train(
        self, x: "ArrayLike", y: "ArrayLike", lrate: float = 0.2, epochs: int = 10000
    ) -> None:
        """Learn from `epochs` random rows of x, one at a time. y holds their wanted outputs."""
        rows = self._as_rows(x)
        targets = self._as_targets(y, len(rows))
        if not 0 < lrate < math.inf or epochs < 0:
            raise InklingError("lrate must be above 0, and epochs can't be negative.")
        if self.input_scale is None:  # raw pixels would saturate every neuron from the start
            self.input_scale = max(1.0, float(rows.max()), -float(rows.min()))
        rows /= self.input_scale

        network, row, optimizer = self._network, self._row, SGD(self._network)
        for number, pick in enumerate(self._rng.integers(len(rows), size=int(epochs)).tolist(), 1):
            row[0] = rows[pick]
            _, dscores = self._loss(network.forward(row, training=True), targets[pick])
            network.backward(dscores)
            optimizer.step(lrate, number)

    def predict(self, row: "ArrayLike") -> Floats:
        """The output activations for one row, or a row of them for each of several."""
        values = _numbers(row, "the row")
        rows = self._as_rows(np.atleast_2d(values)) / np.float32(self.input_scale or 1)
        outputs = np.empty((len(rows), *self._network.output.output), np.float32)
        for output, self._row[0] in zip(outputs, rows, strict=True):
            output[:] = self._loss.outputs(self._network.forward(self._row))[0]
        return outputs if values.ndim > 1 else outputs[0]

    def _as_rows(self, x: "ArrayLike") -> Floats:
        rows = _numbers(x, "x")
        if rows.ndim == 1 and self._inputs == 1:
            rows = rows[:, None]
        if rows.ndim != 2 or rows.shape[1] != self._inputs or not len(rows):
            raise InklingError(
                f"The network takes rows of {self._inputs} numbers, not the shape {rows.shape}."
            )
        return rows

    def _as_targets(self, y: "ArrayLike", count: int) -> Floats:
        targets, (outputs,) = _numbers(y, "y"), self._network.output.output
        if targets.ndim == 1 and outputs == 1:
            targets = targets[:, None]
        elif targets.ndim == 1 and np.isin(targets, np.arange(outputs)).all():
            targets = np.eye(outputs, dtype=np.float32)[targets.astype(np.intp)]
        if targets.shape != (count, outputs):
            raise InklingError(
                f"y must have {outputs} numbers, or a class from 0, for each of the {count} rows "
                f"of x, not the shape {targets.shape}."
            )
        return targets


def _numbers(values: "ArrayLike", name: str) -> Floats:
    """A copy as floats. Number strings, as `csv.reader` gives them, are numbers too."""
    try:
        numbers = np.array(values, np.float32)
    except (ValueError, TypeError) as error:
        raise InklingError(f"Can't read {name} as numbers: {error}") from error
    if not np.isfinite(numbers).all():
        raise InklingError(f"There is a NaN or an infinity in {name}.")
    return numbers
