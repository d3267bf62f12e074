"""The curves of a run."""

from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from inkling.errors import InklingError

_CHARTS = {
    "loss": {"training": "loss", "validation": "validation_loss"},
    "accuracy": {"training": "training_accuracy", "validation": "accuracy"},
}


class Point(NamedTuple):
    """All but the last are measured on a part of the validation rows, if there are any."""

    samples: int
    loss: float  # in training, since the point before
    validation_loss: float | None = None
    accuracy: float | None = None
    training_accuracy: float | None = None  # on a part of the training rows, as they are


class History(tuple[Point, ...]):
    """A run's points, in order. `pandas.DataFrame(history)` makes a table of them."""

    __slots__ = ()

    def plot(self, axes: Any = None) -> Any:
        """Draw the loss and the accuracy with Matplotlib, on a pair of axes, and return that."""
        if not self:
            raise InklingError("This model has no history: it was combined, or saved by 1.0.0.")
        if axes is None:
            from matplotlib import pyplot

            _, axes = pyplot.subplots(1, 2, figsize=(10, 3.5), layout="constrained")
        for chart, (title, curves) in zip(axes, _CHARTS.items(), strict=True):
            for label, name in curves.items():
                points = [(p.samples, y) for p in self if (y := getattr(p, name)) is not None]
                if points:
                    chart.plot(*zip(*points, strict=True), ".-", label=label)
            chart.set(xlabel="samples", ylabel=title)
            chart.locator_params(axis="x", nbins=5)
            chart.legend()
        return axes


def as_columns(points: Sequence[Point]) -> dict[str, list[float]]:
    """Ready for JSON. A curve ends before the first point at which it was not measured."""
    columns: dict[str, list[float]] = {}
    for place, name in enumerate(Point._fields):
        measured = takewhile(lambda value: value is not None, (point[place] for point in points))
        columns[name] = [float(value or 0) for value in measured]
    return columns


def from_columns(columns: Mapping[str, Any]) -> History:
    curves = [map(float, columns.get(name, ())) for name in Point._fields[2:]]
    losses = zip(columns["samples"], columns["loss"], strict=True)
    return History(Point(int(x), float(y), *ys) for (x, y), *ys in zip_longest(losses, *curves))
