"""How one number in a network comes about: its inputs, their weights, and each operation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats
from inkling.models.columns import NORMS, Column, Unit
from inkling.network import layers
from inkling.network.layer import Layer, is_built_in
from inkling.network.losses import log_softmax

WIRES_PER_COLUMN = 8
FORMULAS: dict[type[Layer], str] = {
    layers.ReLU: "max(0, {})",
    layers.Tanh: "tanh({})",
    layers.Logistic: "1 / (1 + exp(−{}))",
}


class Operation(NamedTuple):
    name: str
    value: float
    formula: str = ""  # with {} for each of the numbers
    numbers: tuple[float, ...] = ()


class Field(NamedTuple):
    """The part of the column before that a unit reads."""

    corner: Unit
    inputs: Floats  # (height, width, channels)
    weights: Floats | None = None

    @property
    def terms(self) -> Floats:
        return self.inputs if self.weights is None else self.inputs * self.weights

    def source(self, index: int) -> Unit:
        """The unit behind a place in the flattened inputs."""
        _, width, channels = self.inputs.shape
        column, top, left, first = self.corner
        cell, channel = divmod(index, channels)
        return Unit(column, top + cell // width, left + cell % width, first + channel)

    def by_size(self, count: int) -> list[int]:
        """The places of the largest terms. Without weights, the highest input counts most."""
        sizes = self.inputs if self.weights is None else np.abs(self.terms)
        order: list[int] = np.argsort(-sizes.ravel(), kind="stable")[:count].tolist()
        return order


class Wire(NamedTuple):
    source: Unit
    target: Unit
    share: float  # its term over the largest on the way into this column, from −1 to 1


def field_of(column: Column, unit: Unit) -> Field | None:
    """None for a pixel, and for a user's layer, whose code may do anything."""
    if not column.stages:
        return None
    layer, inputs, (number, y, x, channel) = column.stages[0].layer, column.values[0], unit
    if type(layer) is layers.Dense:
        weights = layer.weights[:, channel].reshape(inputs.shape)
        return Field(Unit(number - 1, 0, 0, 0), inputs, weights)
    if type(layer) is layers.Convolution:
        patch = inputs[y : y + layer.size, x : x + layer.size]
        return Field(Unit(number - 1, y, x, 0), patch, layer.weights[..., channel])
    size = 1
    if type(layer) is layers.MaxPool:
        y, x, size = 2 * y, 2 * x, 2
    elif type(layer) is layers.Pad:
        y, x = y - layer.pixels, x - layer.pixels
        size = int(0 <= y < inputs.shape[0] and 0 <= x < inputs.shape[1])
    elif type(layer) not in (*NORMS, layers.Dropout):
        return None
    block = inputs[y : y + size, x : x + size, channel : channel + 1]
    return Field(Unit(number - 1, y, x, channel), block)


def operations(column: Column, unit: Unit) -> list[Operation]:
    """Each one's value is what the network really computed."""
    if not column.stages:
        value = float(column.output[unit.place])
        return [Operation("pixel", value, "{} / 255", (round(255 * value),))]
    found = list(_first_operations(column, unit))
    for at, stage in enumerate(column.stages[1:], 1):
        found.append(_on_one_number(stage.layer, unit, *column.values[at : at + 2]))
    return found


def _first_operations(column: Column, unit: Unit) -> Iterator[Operation]:
    layer, field = column.stages[0].layer, field_of(column, unit)
    value = float(column.values[1][unit.place])
    if field is None:
        yield Operation(str(layer), value)
    elif isinstance(layer, layers.Weighted):
        total, count = float(field.terms.sum()), field.inputs.size
        yield Operation(f"sum of {count:,} product{'s' * (count > 1)}", total)
        yield Operation("bias", value, "{} + {}", (total, float(layer.bias[unit.channel])))
    elif isinstance(layer, layers.MaxPool):
        yield Operation("pool", value, "max({}, {}, {}, {})", tuple(field.inputs.ravel().tolist()))
    elif isinstance(layer, layers.Pad):
        yield Operation("copied" if field.inputs.size else "padding", value)
    else:
        yield _on_one_number(layer, unit, *column.values[:2])


def _on_one_number(layer: Layer, unit: Unit, inputs: Floats, outputs: Floats) -> Operation:
    name, x, y = str(layer), float(inputs[unit.place]), float(outputs[unit.place])
    if isinstance(layer, layers.BatchNorm) and type(layer) in NORMS:
        mean, variance = layer.moments
        arrays = (mean, np.sqrt(variance + layers.NORM_EPSILON), layer.weights, layer.bias)
        numbers = (x, *(float(array[unit.channel]) for array in arrays))
        return Operation(name, y, "({} − {}) / {} × {} + {}", numbers)
    if isinstance(layer, layers.Dropout) and is_built_in(layer):
        if not layer.training:
            return Operation(f"{name}, off outside training", y)
        kept = float(layer.mask.reshape(inputs.shape)[unit.place])
        return Operation(name, y, "{} × {}", (x, kept))
    return Operation(name, y, FORMULAS.get(type(layer), name + "({})"), (x,))


def softmax(logits: Floats, answer: int, temperature: float) -> list[Operation]:
    """From a class's logit to the probability that the pad shows."""
    scaled = logits.ravel().astype(np.float64) / temperature
    logit, mine = float(logits.flat[answer]), float(scaled[answer])
    probability = float(np.exp(log_softmax(logits.reshape(1, -1) / temperature)[0, answer]))
    return [
        Operation("temperature", mine, "{} / {}", (logit, float(temperature))),
        Operation("softmax", probability, "exp({}) / {}", (mine, float(np.exp(scaled).sum()))),
    ]


def trail(columns: Sequence[Column], unit: Unit) -> list[Wire]:
    """The largest terms of a unit's sum, those of their own sums, and so on back to the pixels."""
    wires, targets = [], [unit]
    for column in columns[unit.column : 0 : -1]:
        before, found = columns[column.number - 1], []
        fields = [(target, field) for target in targets if (field := field_of(column, target))]
        for target, field in fields:
            count = 1 if field.weights is None else -(-WIRES_PER_COLUMN // len(targets))
            terms, shown = np.nan_to_num(field.terms).ravel(), before.shown()
            sources = ((field.source(at), float(terms[at])) for at in field.by_size(4 * count))
            drawn = [(one, target, term) for one, term in sources if term and one.channel in shown]
            found += drawn[:count]
        found = sorted(found, key=lambda wire: -abs(wire[2]))[:WIRES_PER_COLUMN]
        wires += [Wire(source, target, term / abs(found[0][2])) for source, target, term in found]
        targets = list(dict.fromkeys(source for source, _, _ in found))
    return wires
