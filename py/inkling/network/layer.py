"""What a layer is. `layers.py` has the built-in ones, and users write theirs the same way."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from inkling.arrays import Array, Floats, Shape


class Graph(Protocol):
    """An ONNX graph in the making. In it, images are (batch, channels, height, width)."""

    last: str  # the name of the newest value

    def add(self, operator: str, *inputs: Array | str, **attributes: list[int] | float) -> str:
        """Apply an operator to the newest value, and to further constants or named values."""

    def flatten(self) -> None:
        """Make the newest value one row per sample, in the order that `Dense` reads it."""


class Layer:
    """One step of a network. Only `forward` and `backward` have to be written.

    A batch holds one sample along its first axis. Images are (batch, height, width, channels).
    A shape without the batch, such as (28, 28, 1) or (64,), is that of one sample.
    """

    # How the `layers` setting writes it. A name in braces is a whole number that `__init__` takes.
    token: ClassVar[str] = ""
    title: ClassVar[str] = ""
    limits: ClassVar[Mapping[str, tuple[int, int]]] = {}  # of those numbers, if not from 1 up
    needs_image: ClassVar[bool] = False
    needs_company: ClassVar[bool] = False  # it compares each number with the others of its channel
    activated: ClassVar[bool] = False  # the activation follows it
    # As the activation: what the next layer's first weights are scaled by, to make up for it
    weight_scale: ClassVar[float] = math.sqrt(2)

    training = False
    needs_dx = True  # in a run the first layer to learn may save itself the work: none uses its dx

    @cached_property
    def rng(self) -> "np.random.Generator":
        """In a run, this is the run's own, so that the seed decides all that is random."""
        return np.random.default_rng(0)

    def forward(self, x: Floats) -> Floats:
        """The output y for a batch x. Keep on `self` whatever `backward` will need."""
        raise NotImplementedError

    def backward(self, dy: Floats) -> Floats:
        """Turn dy, the gradient of the loss with respect to y, into dx.

        For each parameter, such as `self.weights`, also set its gradient: `self.dweights`.
        """
        raise NotImplementedError

    def output_shape(self, shape: Shape) -> Shape:
        """A user's layer needs none: it is tried on a batch, to see."""
        return shape

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The arrays that the optimiser trains. Each becomes an attribute, at first all zeros."""
        return {}

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        """The same for arrays that the layer updates itself. They are saved too."""
        return {}

    def initialise(self, rng: "np.random.Generator") -> None:
        """Fill in the first weights."""

    def to_onnx(self, graph: Graph) -> None:
        """Add what `forward` does outside training."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.token.format_map(vars(self)) if is_built_in(self) else type(self).__name__


def is_built_in(layer: Layer) -> bool:
    return type(layer).__module__ == "inkling.network.layers"
