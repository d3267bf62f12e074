"""The curves of a run."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Point(NamedTuple):
    """All but the last are measured on a part of the validation rows, if there are any."""

    samples: int
    loss: float  # in training, since the point before
    validation_loss: float | None = None
    accuracy: float | None = None


def as_columns(points: Sequence[Point]) -> dict[str, list[float]]:
    """Ready for JSON. A curve that was not measured is empty."""
    return {
        name: [float(point[column] or 0) for point in points if point[column] is not None]
        for column, name in enumerate(Point._fields)
    }


def from_columns(columns: Mapping[str, Any]) -> tuple[Point, ...]:
    curves = {name: list(map(float, columns[name])) for name in Point._fields[1:] if columns[name]}
    rows = zip(columns["samples"], *curves.values(), strict=True)
    return tuple(Point(int(x), **dict(zip(curves, ys, strict=True))) for x, *ys in rows)
