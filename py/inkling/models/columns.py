"""One image on its way through a network, as the columns of a diagram.

A column is a layer, with those after it that change each number on its own, such as `relu`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.network.frozen import FrozenNorm
from inkling.network.inputs import Scale
from inkling.network.layers import BatchNorm, Dropout
from inkling.network.network import Network
from inkling.network.stage import Stage

MOST_CHANNELS = 32
MOST_NEURONS = 512
NORMS = (BatchNorm, FrozenNorm)


class Unit(NamedTuple):
    """A cell of a channel. A neuron counts as a channel of one cell."""

    column: int
    y: int
    x: int
    channel: int

    @property
    def place(self) -> tuple[int, int, int]:
        return self.y, self.x, self.channel


@dataclass(frozen=True)
class Column:
    number: int
    stages: Sequence[Stage]  # none for the image itself
    values: Sequence[Floats]  # what goes into the first stage, then what comes out of each
    is_image: bool  # or else neurons

    @property
    def output(self) -> Floats:
        """(height, width, channels), as are all the values."""
        return self.values[-1]

    @property
    def channels(self) -> int:
        return int(self.output.shape[-1])

    def holds(self, unit: Unit) -> bool:
        return all(0 <= at < size for at, size in zip(unit.place, self.output.shape, strict=True))

    def shown(self, chosen: Unit | None = None) -> range:
        """As many channels or neurons as can be drawn, the chosen one among them."""
        most = MOST_CHANNELS if self.is_image else MOST_NEURONS
        first = chosen.channel // most * most if chosen and chosen.column == self.number else 0
        return range(first, min(first + most, self.channels))

    def strongest(self) -> Unit:
        """Of those that are shown at first."""
        return Unit(self.number, *largest(self.output[..., : self.shown().stop]))


def largest(array: Floats) -> tuple[int, ...]:
    """The index of the number that is furthest from zero."""
    return tuple(map(int, np.unravel_index(np.abs(array).argmax(), array.shape)))


def look_into(network: Network, image: Pixels) -> list[Column]:
    return in_columns(network.stages, [Scale()(image[None]), *network.trace(image[None])])


def in_columns(stages: Sequence[Stage], batches: Sequence[Floats]) -> list[Column]:
    """From the network's input and each stage's output, or their gradients, for a batch of one."""
    values = [batch[0] if batch.ndim == 4 else batch.reshape(1, 1, -1) for batch in batches]
    starts = [at for at in range(len(stages)) if at == 0 or not _joins(stages[at - 1], stages[at])]
    columns = [Column(0, (), values[:1], is_image=True)]
    for start, stop in zip(starts, [*starts[1:], len(stages)], strict=True):
        is_image = batches[stop].ndim == 4
        columns.append(Column(len(columns), stages[start:stop], values[start : stop + 1], is_image))
    return columns


def _joins(before: Stage, stage: Stage) -> bool:
    follows = before.layer.activated or type(stage.layer) in (*NORMS, Dropout)
    return follows and stage.output == stage.input


def signed_shades(values: Floats, axis: tuple[int, ...] | None = None) -> Pixels:
    """128 is zero, and the number that is furthest from zero is 1 or 255."""
    values = np.nan_to_num(values)
    reach = np.maximum(np.abs(values).max(axis=axis, keepdims=True), 1e-30)
    shades: Pixels = np.rint(128 + 127 * (values / reach)).astype(np.uint8)
    return shades
