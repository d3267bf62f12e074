"""Drawings that the user has labelled. They overrule a model on drawings that look the same."""

from collections.abc import Sequence

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.shapes import describe

# Cosines between two shapes
ALIKE = 0.97
SAME_DRAWING = 0.995

DESCRIBED_AT_ONCE = 64


class Lessons:
    """Each drawing's shape is worked out once, however the collection changes around it."""

    def __init__(
        self, images: Pixels, labels: Sequence[str], directions: Floats | None = None
    ) -> None:
        self.images, self.labels = images, tuple(labels)  # upright
        if directions is None:
            parts = np.array_split(images, len(images) // DESCRIBED_AT_ONCE + 1)
            directions = np.concatenate([_unit(describe(part)) for part in parts])
        self._directions = directions
        self._names, self._name_numbers = np.unique(np.array(labels, object), return_inverse=True)

    def __add__(self, other: "Lessons") -> "Lessons":
        return Lessons(
            np.concatenate([self.images, other.images]),
            self.labels + other.labels,
            np.concatenate([self._directions, other._directions]),
        )

    def take(self, rows: list[int]) -> "Lessons":
        return Lessons(self.images[rows], [self.labels[at] for at in rows], self._directions[rows])

    def recall(self, shapes: Floats, classes: Sequence[str]) -> Indices:
        """The taught class of each shape, or -1 where it resembles no lesson about these."""
        if not self.labels:
            return np.full(len(shapes), -1)
        numbers = {name: number for number, name in enumerate(classes)}
        taught = np.array([numbers.get(name, -1) for name in self._names])[self._name_numbers]
        cosines = self._cosines(shapes) * (taught >= 0)
        return np.where(cosines.max(axis=1) >= ALIKE, taught[cosines.argmax(axis=1)], -1)

    def replaced_by(self, image: Pixels, label: str) -> Indices:
        """The lessons that a new one repeats, or contradicts: both would answer its drawing."""
        [cosines] = self._cosines(describe(image[None]))
        agreeing = np.array([other == label for other in self.labels], bool)
        return np.flatnonzero(cosines >= np.where(agreeing, SAME_DRAWING, ALIKE))

    def _cosines(self, shapes: Floats) -> Floats:
        # Pyodide's NumPy has no BLAS, and there einsum is several times as fast as `@`.
        cosines: Floats = np.einsum("sf,lf->sl", _unit(shapes), self._directions)
        return cosines


def _unit(shapes: Floats) -> Floats:
    directions: Floats = shapes / np.maximum(np.linalg.norm(shapes, axis=1, keepdims=True), 1e-9)
    return directions
