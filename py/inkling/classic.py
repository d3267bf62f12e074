"""The API of the well-known from-scratch script, as a thin front on Inkling's layers."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from inkling.arrays import Floats
from inkling.errors import InklingError
from inkling.network.layer import Layer
from inkling.network.layers import Dense, Logistic, Tanh
from inkling.network.losses import SquaredError
from inkling.network.network import Network, train_step
from inkling.network.optimizers import SGD

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Function = Callable[[Any], Any]


def logistic(x: "ArrayLike") -> Any:
    return _value(Logistic(), x)


def tanh(x: "ArrayLike") -> Any:
    return _value(Tanh(), x)


def logistic_derivative(x: "ArrayLike") -> Any:
    """The slope of `logistic` at the input x."""
    return _slope(Logistic(), x)


def tanh_derivative(x: "ArrayLike") -> Any:
    """The slope of `tanh` at the input x."""
    return _slope(Tanh(), x)


def _value(layer: Layer, x: Any) -> Any:
    return layer.forward(np.asarray(x, float))


def _slope(layer: Layer, x: Any) -> Any:
    return layer.backward(np.ones_like(_value(layer, x)))


ACTIVATIONS: dict[str, tuple[Function, Function, type[Layer]]] = {
    "logistic": (logistic, logistic_derivative, Logistic),
    "tanh": (tanh, tanh_derivative, Tanh),
}


class GivenActivation(Layer):
    """A function and its derivative, both of the input."""

    def __init__(self, function: Function, derivative: Function) -> None:
        self.function, self.derivative = function, derivative

    def __deepcopy__(self, _: object) -> "GivenActivation":
        return GivenActivation(self.function, self.derivative)  # a method keeps its own object

    def forward(self, x: Floats) -> Any:
        self.x = x
        return self.function(x.copy())

    def backward(self, dy: Floats) -> Any:
        return dy * self.derivative(self.x)


class NeuralNetwork:
    """Dense layers of the given sizes, from input to output, learning by squared error."""

    # Both can be set, to any functions of an array of inputs.
    activation: Function
    activation_derivative: Function

    def __init__(
        self, layers: Sequence[int], activation: str = "logistic", seed: int | None = None
    ) -> None:
        if activation not in ACTIVATIONS:
            raise InklingError(f"The activation must be logistic or tanh, not “{activation}”.")
        if len(layers) < 2 or any(int(size) != size or size < 1 for size in layers):
            raise InklingError(f"The layers must be two or more sizes from 1 up, not {layers}.")
        self._sizes = list(map(int, layers))
        self._inputs = self._sizes[0]
        function, derivative, kind = ACTIVATIONS[activation]
        self._built_for, self._network = (function, derivative), self._build(kind())
        # A subclass may have methods of these names.
        self.activation = getattr(self, "activation", function)
        self.activation_derivative = getattr(self, "activation_derivative", derivative)
        self._rng = np.random.default_rng(seed)
        self._network.initialise(self._rng)
        self.input_scale: float | None = None  # inputs are divided by this; `train` sets it once

    def _build(self, activation: Layer) -> Network:
        layers = [layer for size in self._sizes[1:] for layer in (Dense(size), activation)]
        return Network(layers, (self._inputs,))

    def _current_network(self) -> Network:
        """With the activation as it is set now, and the weights as they were."""
        pair = self.activation, self.activation_derivative
        if pair != self._built_for:
            if not all(map(callable, pair)):
                raise InklingError("activation and activation_derivative must be functions.")
            known = (kind() for *functions, kind in ACTIVATIONS.values() if functions == [*pair])
            network = self._build(next(known, GivenActivation(*pair)))
            network.values[:] = self._network.values
            self._built_for, self._network = pair, network
        return self._network

    @property
    def weights(self) -> list[Floats]:
        """A matrix per layer: a row per input and a last row for the bias, a column per neuron."""
        ends = accumulate((inputs + 1) * outputs for inputs, outputs in pairwise(self._sizes))
        parts = np.split(self._current_network().parameters, list(ends)[:-1])
        return [part.reshape(-1, size) for part, size in zip(parts, self._sizes[1:], strict=True)]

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

        network, loss = self._current_network(), SquaredError()
        optimizer = network.accelerator.stand_in(SGD(len(network.parameters)))
        for number, pick in enumerate(self._rng.integers(len(rows), size=int(epochs)).tolist(), 1):
            row = slice(pick, pick + 1)
            train_step(network, loss, optimizer, rows[row], targets[row], lrate, number)

    def predict(self, row: "ArrayLike") -> Floats:
        """The output activations for one row, or a row of them for each of several."""
        values, network = _numbers(row, "the row"), self._current_network()
        rows = self._as_rows(np.atleast_2d(values)) / np.float32(self.input_scale or 1)
        outputs = np.array([network.forward(one[None])[0].copy() for one in rows])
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
        targets, outputs = _numbers(y, "y"), self._sizes[-1]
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
