"""A recorded step in worked numbers: the gradient's way back to one weight, and its update."""

import math
from typing import NamedTuple

import numpy as np

from inkling.models.columns import Column, Unit, largest
from inkling.models.sums import Operation, Wire, field_of
from inkling.network import layers
from inkling.network.frozen import FrozenNorm
from inkling.network.layer import is_built_in
from inkling.network.stage import Stage
from inkling.training.stepping import Step


class Weight(NamedTuple):
    """The parameter of a layer that has the largest gradient."""

    column: int
    layer: str
    name: str  # as in the code: "weights[3, 7]"
    before: float
    gradient: float
    after: float
    wire: Wire | None  # where it lies in the diagram, if it joins two units


def steepest_weights(step: Step) -> list[Weight]:
    """One for each layer that learns."""
    updated = dict(zip(step.forward, step.updated.stages, strict=True))
    found = []
    for column in step.columns:
        for stage in filter(lambda stage: stage.parameters, column.stages):
            array, index = _steepest(stage)
            numbers = (stage.arrays[array], stage.gradients[array], updated[stage].arrays[array])
            before, gradient, after = (float(one[index]) for one in numbers)
            wire = wire_back(step, column.number) if stage is column.stages[0] else None
            name = _name(array, index)
            found.append(
                Weight(column.number, str(stage.layer), name, before, gradient, after, wire)
            )
    return found


def wire_back(step: Step, number: int) -> Wire | None:
    """What `way_back` follows into a column: its steepest weight, or a pool's winner."""
    column = step.columns[number]
    stage, unit = column.stages[0], _on_the_way(column, step.gradients[number])
    field = field_of(column, unit)
    if field is None or stage not in step.backward:
        return None
    if type(stage.layer) is layers.MaxPool:
        place, gradient = field.by_size(1)[0], step.gradients[number].values[1][unit.place]
    elif field.weights is not None:
        array, index = _steepest(stage)
        place = int(np.ravel_multi_index(index[:-1], stage.arrays[array].shape[:-1]))
        gradient = stage.gradients[array][index]
    else:
        return None
    return Wire(field.source(place), unit, -1.0 if gradient < 0 else 1.0)


def way_back(step: Step, number: int) -> tuple[Unit, list[Operation]]:
    """A unit of a column, and what becomes of the gradient that reaches it."""
    column, gradients = step.columns[number], step.gradients[number]
    unit = _on_the_way(column, gradients)
    flowing = [float(values[unit.place]) for values in gradients.values[1:]]
    found = [Operation("gradient that arrives", flowing[-1])]
    for at in range(len(column.stages) - 1, 0, -1):
        layer, dx, dy = column.stages[at].layer, flowing[at - 1], flowing[at]
        if column.stages[at] not in step.backward:
            break
        if dy and (is_built_in(layer) or type(layer) is FrozenNorm):
            found.append(Operation(f"times the slope of {layer}", dx, "{} × {}", (dy, dx / dy)))
        else:
            found.append(Operation(f"back through {layer}", dx))
    return unit, found + _into_the_layer(step, column, unit, flowing[0])


def _into_the_layer(step: Step, column: Column, unit: Unit, dy: float) -> list[Operation]:
    stage, field = column.stages[0], field_of(column, unit)
    if stage not in step.backward:
        return []
    if field and type(stage.layer) is layers.MaxPool:
        winner = field.source(field.by_size(1)[0])
        dx = float(step.gradients[column.number].values[0][winner.place])
        return [Operation(f"passed to the winner, at row {winner.y}, column {winner.x}", dx)]
    if not stage.parameters:
        return []
    array, index = _steepest(stage)
    total = Operation(f"d{_name(array, index)}", float(stage.gradients[array][index]))
    if field is None or field.weights is None:
        return [total._replace(name=f"{total.name}, the layer's largest")]
    places = math.prod(column.output.shape[:2])
    x = float(field.inputs.reshape(stage.arrays[array].shape[:-1])[index[:-1]])
    if places == 1:
        return [Operation(f"{total.name}: input × gradient", total.value, "{} × {}", (x, dy))]
    return [
        Operation("input × gradient, here", x * dy, "{} × {}", (x, dy)),
        total._replace(name=f"{total.name}: the sum over {places:,} places"),
    ]


def _on_the_way(column: Column, gradients: Column) -> Unit:
    """The unit that adds most to the gradient of the steepest weight, if that can be told."""
    stage = column.stages[0]
    if type(stage.layer) not in (layers.Dense, layers.Convolution):
        return gradients.strongest()
    _, (*source, channel) = _steepest(stage)
    if type(stage.layer) is layers.Dense:
        return Unit(column.number, 0, 0, channel)
    (top, left, source_channel), dy = source, gradients.values[1][..., channel]
    inputs = column.values[0][top : top + dy.shape[0], left : left + dy.shape[1], source_channel]
    y, x = largest(inputs * dy)
    return Unit(column.number, y, x, channel)


def _steepest(stage: Stage) -> tuple[str, tuple[int, ...]]:
    """In the layer's first array, which is the weights if it has any."""
    array, gradient = next(iter(stage.gradients.items()))
    return array, largest(np.nan_to_num(gradient))


def _name(array: str, index: tuple[int, ...]) -> str:
    return f"{array}[{', '.join(map(str, index))}]"
