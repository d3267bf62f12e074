"""Whether a glyph looks like anything in the training data.

A network's confidence can't tell: it must share its belief among the classes, even for a star.
So each class gets a model of its own, independent of the network: the mean of its shapes and the
main directions in which they vary. What those leave unexplained is a glyph's strangeness.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.shapes import LENGTH, describe
from inkling.ink.style import middle
from inkling.steps import Steps

SAMPLE_ROWS = 2_000  # real rows that are worth passing to `fit_familiarity`
MOST_ROWS = 2_400
MOST_PIXELS = MOST_ROWS * 32 * 32
PIXELS_PER_STEP = 150_000
DIRECTIONS = 24
MOST_DIRECTIONS = 768  # of all the classes together
HELD_OUT = 6  # one row in this many measures what is usual
USUAL_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Familiarity:
    means: "np.typing.NDArray[np.float16]"  # (classes, LENGTH)
    directions: "np.typing.NDArray[np.float16]"  # (classes, directions, LENGTH)
    usual: Floats  # a scalar: most real rows lie within this distance of their nearest class

    def strangeness(self, shapes: Floats) -> Floats:
        """Each shape's distance from each class, (shapes, classes), where 1 is still usual."""
        return _distances(shapes, *self._wide) / self.usual

    @cached_property
    def _wide(self) -> tuple[Floats, Floats]:
        return self.means.astype(np.float32), self.directions.astype(np.float32)


def fit_familiarity(upright: Pixels, labels: Indices) -> Steps[Familiarity]:
    """Learn the shapes of the classes. Rows with a negative label are left out."""
    side = upright.shape[1]
    rows = _balanced(labels, min(MOST_ROWS, MOST_PIXELS // side**2))
    parts = []
    step = PIXELS_PER_STEP // max(side, 28) ** 2
    for start in range(0, len(rows), step):
        parts.append(describe(upright[rows[start : start + step]]))
        yield 0.6 * start / len(rows)
    shapes, labels = np.concatenate(parts), labels[rows]

    classes = int(labels.max()) + 1
    # A class without rows keeps a mean far from every shape.
    means = np.full((classes, LENGTH), -1, np.float32)
    rank = min(DIRECTIONS, MOST_DIRECTIONS // classes)
    directions = np.zeros((classes, rank, LENGTH), np.float32)
    held_out = np.zeros(len(rows), bool)
    for label in range(classes):
        members = np.flatnonzero(labels == label)
        held_out[members[1::HELD_OUT]] = True
        own = shapes[members[~held_out[members]]]
        if len(own):
            means[label] = own.mean(axis=0)
            found = _main_directions(own - means[label], rank)
            directions[label, : len(found)] = found
        yield 0.6 + 0.3 * (label + 1) / classes

    nearest = [np.zeros(0, np.float32)]
    for start in range(0, held_out.sum(), 64):
        nearest.append(
            _distances(shapes[held_out][start : start + 64], means, directions).min(axis=1)
        )
        yield 0.95
    usual = middle(np.concatenate(nearest), USUAL_SHARE) if held_out.any() else 0.25
    return Familiarity(
        means.astype(np.float16),
        directions.astype(np.float16),
        np.array(max(usual, 0.02), np.float32),
    )


def _balanced(labels: Indices, most: int) -> Indices:
    """At most about `most` rows, equally many of each class, spread over its rows."""
    present = np.flatnonzero(np.bincount(labels[labels >= 0]))
    chosen = []
    for label in present:
        members = np.flatnonzero(labels == label)
        count = min(len(members), max(2, most // len(present)))
        chosen.append(members[np.arange(count) * len(members) // count])
    return np.concatenate(chosen)


def _main_directions(centred: Floats, rank: int) -> Floats:
    """An orthonormal basis near the principal components, by subspace iteration."""
    rank = min(rank, len(centred) - 1)
    basis = centred[np.arange(rank) * len(centred) // max(rank, 1)].T
    for _ in range(2):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    return basis.T


def _distances(shapes: Floats, means: Floats, directions: Floats) -> Floats:
    offsets = shapes - means[:, None]
    explained = offsets @ directions.swapaxes(1, 2)
    squares: Floats = (offsets**2).sum(axis=2) - 0.9 * (explained**2).sum(axis=2)
    return squares.T
