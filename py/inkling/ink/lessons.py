"""Drawings that the user has labelled. They overrule a model on drawings that look the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.shapes import describe, likeness

# Cosines between two shapes
ALIKE = 0.97
SAME_DRAWING = 0.995


@dataclass(frozen=True, eq=False)
class Lessons:
    images: Pixels  # upright
    labels: tuple[str, ...]

    def recall(self, shapes: Floats, classes: Sequence[str]) -> Indices:
        """The taught class of each shape, or -1 where it resembles no lesson about these."""
        numbers = {name: number for number, name in enumerate(classes)}
        taught = np.array([numbers.get(label, -1) for label in self.labels], np.intp)
        if not len(taught):
            return np.full(len(shapes), -1)
        cosines = likeness(shapes, self.shapes) * (taught >= 0)
        return np.where(cosines.max(axis=1) >= ALIKE, taught[cosines.argmax(axis=1)], -1)

    def about(self, image: Pixels) -> Indices:
        """The lessons that are about this very drawing."""
        return np.flatnonzero(likeness(describe(image[None]), self.shapes)[0] >= SAME_DRAWING)

    @cached_property
    def shapes(self) -> Floats:
        return describe(self.images)
