"""Whether a glyph looks like anything in the training data.

A network's confidence can't tell: it must share its belief among the classes, even for a star.
So each class gets a model of its own, independent of the network: the mean of its shapes and the
main directions in which they vary. What those leave unexplained is a glyph's strangeness.
Lines closer together than the shapes resolve are caught by counting them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from inkling import workers
from inkling.arrays import Array, Floats, Indices, Pixels
from inkling.ink.shapes import FINE, LENGTH, crossings, describe
from inkling.ink.style import quantile
from inkling.steps import Steps

SAMPLE_ROWS = 2_000  # real rows that are worth passing to `fit_familiarity`
MOST_ROWS = 2_000
MOST_PIXELS = MOST_ROWS * 32 * 32
ROWS_PER_STEP = 64
DIRECTIONS = 20
MOST_DIRECTIONS = 512  # of all the classes together
FORGIVEN = 0.9  # the share of a squared distance along the main directions that doesn't count
HELD_OUT = 6  # one row in this many measures what is usual
USUAL_SHARE = 0.9
LEAST_USUAL = 1.15  # about what MNIST's many hands give
ROOM_WITHOUT_PEN = 1.17
CROSSING_PIXELS = 250_000
LEAST_BUSIEST = 3.0
UNMEASURED = 8.0  # with one row a class


@dataclass(frozen=True, eq=False)
class Familiarity:
    """Half precision is enough, and keeps model files small."""

    means: Array  # (classes, LENGTH)
    directions: Array  # (classes, directions, LENGTH)
    usual: Floats  # (classes,): the squared distance that most real rows stay within
    busiest: Floats  # a scalar: the crossings that hardly any real row exceeds

    def __post_init__(self) -> None:
        fits = self.means.shape == self.directions.shape[::2] == (*self.usual.shape, LENGTH)
        if not (fits and self.usual.min() > 0 and self.busiest > 0):
            raise ValueError("familiarity is out of range")

    def strangeness(self, shapes: Floats) -> Floats:
        """How far each shape is from the nearest class. Nine real rows in ten are below 1."""
        nearest: Floats = (_distances(shapes, *self._single) / self.usual).min(axis=1)
        return nearest

    def busyness(self, upright: Pixels) -> Floats:
        """How many lines each image has. Hardly any real row is above 1."""
        return crossings(upright) / self.busiest

    @cached_property
    def _single(self) -> tuple[Floats, Floats]:
        return self.means.astype(np.float32), self.directions.astype(np.float32)


def fit_familiarity(upright: Pixels, labels: Indices, cores: int = 1) -> Steps[Familiarity]:
    """Learn the shapes of the classes.

    Negative labels mark generated scrawls, which are left out. They come only where every class
    has generated pen styles too; without those, drawings get more room to differ from the data.
    """
    classes = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    classes = [rows for rows in classes if len(rows)]
    most = min(MOST_ROWS, MOST_PIXELS // upright[0].size) // len(classes)
    rank = min(DIRECTIONS, MOST_DIRECTIONS // len(classes))

    tasks = [partial(_fit_class, upright[_spread(rows, max(most, 4))], rank) for rows in classes]
    means, directions, misses = zip(*(yield from workers.gather(tasks, cores)), strict=True)
    usual = np.maximum(_usual(misses), _least_usual(upright))
    if labels.min() >= 0:
        usual *= ROOM_WITHOUT_PEN
    yield 1
    lines = crossings(upright[_spread(np.concatenate(classes), CROSSING_PIXELS // upright[0].size)])
    busiest = np.array(max(quantile(lines, 0.98), LEAST_BUSIEST), np.float32)
    return Familiarity(
        np.array(means, np.float16), np.array(directions, np.float16), usual, busiest
    )


def _fit_class(upright: Pixels, rank: int) -> Steps[tuple[Floats, Floats, Floats]]:
    """The mean of its shapes, their main directions, and the held-out rows' distances."""
    parts = []
    for start in range(0, len(upright), ROWS_PER_STEP):
        parts.append(describe(upright[start : start + ROWS_PER_STEP]))
        yield start / len(upright)
    shapes = np.concatenate(parts)
    held_out = np.arange(len(shapes)) % HELD_OUT == 1
    mean, directions = shapes[~held_out].mean(axis=0), np.zeros((rank, LENGTH), np.float32)
    found = _main_directions(shapes[~held_out] - mean, rank)
    directions[: len(found)] = found
    return mean, directions, _distances(shapes[held_out], mean[None], directions[None])[:, 0]


def _spread(rows: Array, most: int) -> Array:
    """At most so many rows, from all over."""
    count = min(len(rows), most)
    return rows[np.arange(count) * len(rows) // count]


def _main_directions(centred: Floats, rank: int) -> Floats:
    """An orthonormal basis near the principal components, by subspace iteration."""
    if len(centred) == 1:
        return centred[:0]
    basis = _spread(centred[1:], rank).T
    for _ in range(2):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    return basis.T


def _distances(shapes: Floats, means: Floats, directions: Floats) -> Floats:
    """Squared, (shapes, classes)."""
    offsets = shapes - means[:, None]
    explained = offsets @ directions.swapaxes(1, 2)
    squares: Floats = (offsets**2).sum(axis=2) - FORGIVEN * (explained**2).sum(axis=2)
    return squares.T


def _usual(misses: Sequence[Floats]) -> Floats:
    """Each class's scale, from its held-out rows. They are few, so it leans on the rest."""
    counts = np.array([len(own) for own in misses])
    if not counts.any():
        return np.full(len(misses), UNMEASURED, np.float32)
    pooled = np.concatenate(misses)
    scales = np.sqrt((np.array([own.sum() for own in misses]) + 3 * pooled.mean()) / (counts + 3))
    scales = np.maximum(scales, 1e-3)
    usual: Floats = scales * quantile(pooled / scales.repeat(counts), USUAL_SHARE)
    return usual.astype(np.float32)


def _least_usual(upright: Pixels) -> float:
    """Fonts, or a few writers, vary less than those who will draw. Coarse pixels add to that."""
    contrast = max(int(np.ptp(_spread(upright, 64))), 1) / 255
    return float(LEAST_USUAL * contrast * max(1, FINE / upright.shape[1]) ** 0.3)
