"""The drawings that a model has been taught."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.shapes import describe, likeness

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
        cosines = likeness(shapes, self.shapes)
        return np.where(cosines.max(axis=1) >= ALIKE, self.labels[cosines.argmax(axis=1)], -1)

    @cached_property
    def shapes(self) -> Floats:
        return describe(self.images)
