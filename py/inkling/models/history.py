"""The curves of a run."""

from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple


class Point(NamedTuple):
    """All but the last are measured on a part of the validation rows, if there are any."""

    samples: int
    loss: float  # in training, since the point before
    validation_loss: float | None = None
    accuracy: float | None = None
    training_accuracy: float | None = None  # on a part of the training rows, as they are


def as_columns(points: Sequence[Point]) -> dict[str, list[float]]:
    """Ready for JSON. A curve ends before the first point at which it was not measured."""
    columns: dict[str, list[float]] = {}
    for place, name in enumerate(Point._fields):
        measured = takewhile(lambda value: value is not None, (point[place] for point in points))
        columns[name] = [float(value or 0) for value in measured]
    return columns


def from_columns(columns: Mapping[str, Any]) -> tuple[Point, ...]:
    curves = [map(float, columns.get(name, ())) for name in Point._fields[2:]]
    losses = zip(columns["samples"], columns["loss"], strict=True)
    return tuple(Point(int(x), float(y), *ys) for (x, y), *ys in zip_longest(losses, *curves))
