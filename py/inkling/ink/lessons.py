"""The drawings that a model has been taught."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.shapes import describe

ALIKE = 0.97  # the cosine between two shapes that count as the same drawing


@dataclass(frozen=True, eq=False)
class Lessons:
    images: Pixels  # upright, oldest first
    labels: Indices
    untaught: Floats  # the output layer as training left it: its weights, then a row of biases

    def recall(self, shapes: Floats) -> Indices:
        """The taught label of each shape, or -1 where it resembles no lesson."""
        if not len(self.labels):
            return np.full(len(shapes), -1)
        likeness = shapes @ self.shapes.T
        return np.where(likeness.max(axis=1) >= ALIKE, self.labels[likeness.argmax(axis=1)], -1)

    @cached_property
    def shapes(self) -> Floats:
        return describe(self.images)
