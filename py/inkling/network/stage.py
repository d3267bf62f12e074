"""A layer in its place in a network: its shapes, its share of the memory, and checks on it."""

import math
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Protocol

import numpy as np

from inkling.arrays import Floats, Shape
from inkling.errors import InklingError
from inkling.network.buffers import zeros
from inkling.network.layer import Layer, is_built_in

LARGEST_SIDE_TO_SUGGEST = 1000
TRIAL_BATCH = 3


class Runnable(Protocol):
    """A stage, or a stand-in for some."""

    first_to_learn: bool  # nothing before it has parameters, so its dx is of no use

    def forward(self, x: Floats, training: bool) -> Floats: ...

    def backward(self, dy: Floats) -> Floats: ...


class Stage:
    def __init__(self, blueprint: Layer, shape: Shape, output: Shape | None = None) -> None:
        """Only plans. `allocate` gives the layer its arrays."""
        self.blueprint, self.layer, self.input = blueprint, deepcopy(blueprint), shape
        if blueprint.needs_image and len(shape) != 3:
            raise InklingError(
                f"In the layers, {blueprint} comes after a dense layer, or another whose output "
                "is no image. Put the layers that need an image first."
            )
        self.parameter_shapes = _shapes(self.layer.parameter_shapes(shape))
        self.statistic_shapes = _shapes(self.layer.statistic_shapes(shape))
        self.output = self._planned_output() if output is None else output
        self.arrays: dict[str, Floats] = {}  # the parameters, then the statistics
        self.gradients: dict[str, Floats] = {}
        self.first_to_learn = False

    @property
    def parameters(self) -> int:
        return sum(map(math.prod, self.parameter_shapes.values()))

    @property
    def flops(self) -> int:
        """Of the matrix products, forward, for one sample."""
        weights = sum(math.prod(shape) for shape in self.parameter_shapes.values() if shape[1:])
        return 2 * weights * math.prod(self.output[:-1])

    def initialise(self, rng: "np.random.Generator") -> None:
        for name in self.arrays.keys() & vars(self.blueprint).keys():  # made in `__init__`
            self._store(self.arrays[name], getattr(self.blueprint, name), f"self.{name}")
        self.layer.initialise(rng)
        self._reclaim()

    def forward(self, x: Floats, training: bool) -> Floats:
        # Copies, so that a layer which works in place can't spoil what its neighbours have kept.
        self.layer.training = training
        y = self.layer.forward(x.copy())
        self._reclaim()
        return self._checked(y, (len(x), *self.output), x.dtype, "forward")

    def backward(self, dy: Floats) -> Floats:
        for name, gradient in self.gradients.items():
            gradient[...] = 0
            setattr(self.layer, f"d{name}", gradient)
        dx = self.layer.backward(dy.copy())
        for name, gradient in self.gradients.items():
            self._store(gradient, getattr(self.layer, f"d{name}"), f"self.d{name}")
        return self._checked(dx, (len(dy), *self.input), dy.dtype, "backward")

    def _reclaim(self) -> None:
        """`self.weights = …` makes a new array. Put its numbers where the network keeps them."""
        for name, array in self.arrays.items():
            if (found := getattr(self.layer, name)) is not array:
                self._store(array, found, f"self.{name}")
                setattr(self.layer, name, array)

    def _store(self, array: Floats, values: Any, name: str) -> None:
        if np.squeeze(values).shape != array.squeeze().shape:
            raise InklingError(
                f"In {self.layer}, {name} has the shape {np.shape(values)}, not {array.shape}."
            )
        array[...] = np.reshape(values, array.shape)

    def _checked(self, result: Any, shape: Shape, dtype: Any, method: str) -> Floats:
        if np.shape(result) != shape:
            found = "nothing" if result is None else f"one of the shape {np.shape(result)}"
            raise InklingError(
                f"{type(self.layer).__name__}.{method} must return an array of the shape {shape}, "
                f"but returned {found}."
            )
        return np.asarray(result, dtype)

    def _planned_output(self) -> Shape:
        if not is_built_in(self.layer):
            return _tried_output(self.blueprint, self.input)
        output = self.layer.output_shape(self.input)
        if min(output) < 1:
            height, width, channels = self.input
            sides = range(1, LARGEST_SIDE_TO_SUGGEST)
            fitting = (n for n in sides if min(self.layer.output_shape((n, n, channels))) > 0)
            side = next(fitting, LARGEST_SIDE_TO_SUGGEST)
            raise InklingError(
                f"In the layers, {self.layer} needs an input of at least {side} × {side}, but gets "
                f"{height} × {width}. Remove a layer before it, or use smaller filters."
            )
        return output


def follow(layers: Sequence[Layer], shape: Shape) -> list[Stage]:
    """The stages that an input of this shape goes through."""
    stages = []
    for layer in layers:
        stages.append(Stage(layer, shape))
        shape = stages[-1].output
    return stages


def count_parameters(stages: Sequence[Stage]) -> int:
    return sum(stage.parameters for stage in stages)


def allocate(stages: Sequence[Stage], dtype: Any = np.float32) -> tuple[Floats, Floats, Floats]:
    """Make all the values, the parameters among them, and their gradients. Layers get views."""
    parameters = [(stage, *entry) for stage in stages for entry in stage.parameter_shapes.items()]
    statistics = [(stage, *entry) for stage in stages for entry in stage.statistic_shapes.items()]
    values = zeros((sum(math.prod(shape) for *_, shape in parameters + statistics),), dtype)
    gradients = zeros((count_parameters(stages),), dtype)
    start = 0
    for stage, name, shape in parameters + statistics:
        share = slice(start, start + math.prod(shape))
        stage.arrays[name] = values[share].reshape(shape)
        setattr(stage.layer, name, stage.arrays[name])
        if name in stage.parameter_shapes:
            stage.gradients[name] = gradients[share].reshape(shape)
        start = share.stop
    if parameters:
        parameters[0][0].first_to_learn = True
    return values, values[: len(gradients)], gradients


def _shapes(declared: dict[str, Any]) -> dict[str, Shape]:
    """As NumPy does, take a number for a shape of one axis."""
    return {name: tuple(np.atleast_1d(shape).tolist()) for name, shape in declared.items()}


def _tried_output(blueprint: Layer, shape: Shape) -> Shape:
    """Run a user's layer on a small batch, both ways, and refuse what would fail silently."""
    name = type(blueprint).__name__
    for method in ("forward", "backward"):
        if getattr(type(blueprint), method) is getattr(Layer, method):
            raise InklingError(f"The layer {name} has no method {method}.")
    trial, rng = Stage(blueprint, shape, output=()), np.random.default_rng(0)
    allocate([trial])
    trial.initialise(rng)
    layer, x = trial.layer, rng.random((TRIAL_BATCH, *shape), np.float32)
    layer.training = True
    y = layer.forward(x)
    if np.shape(y)[:1] != (TRIAL_BATCH,) or np.ndim(y) < 2 or not np.size(y):
        raise InklingError(
            f"{name}.forward must return an array with a row for each sample, but for the shape "
            f"{x.shape} it returned {'nothing' if y is None else np.shape(y)}."
        )
    trial.output = np.shape(y)[1:]
    layer.backward(rng.random(np.shape(y), np.float32))
    if forgotten := [key for key in trial.parameter_shapes if not hasattr(layer, f"d{key}")]:
        raise InklingError(f"{name}.backward must set self.d{forgotten[0]}, the gradient.")
    for key, given in vars(blueprint).items():
        if key not in trial.arrays and _is_learnt(layer, key, given):
            raise InklingError(
                f"{name} learns self.{key}, which would be neither trained nor saved. Name it in "
                f'the layer: def parameter_shapes(self, shape): return {{"{key}": {given.shape}}}'
            )
    return trial.output


def _is_learnt(layer: Layer, key: str, given: Any) -> bool:
    """Whether an array from `__init__` has been changed, or has been given a gradient."""
    now: Any = getattr(layer, key, None)
    if not isinstance(given, np.ndarray) or np.shape(now) != given.shape:
        return False
    is_gradient = key.startswith("d") and hasattr(layer, key[1:])
    return not is_gradient and (hasattr(layer, f"d{key}") or not np.array_equal(now, given))
