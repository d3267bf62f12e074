"""What a model makes of glyphs' images: their classes, and how much doubt there is about each."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.ink.handwriting import Handwriting
from inkling.ink.lessons import Lessons
from inkling.ink.shapes import describe

HESITATION_WEIGHT = 0.6
# Past any one of these, a glyph is unsure.
MOST_ODDNESS = 1.08
MOST_HESITATION = 0.45
MOST_BUSYNESS = 1.15

TRUST_IN_LESSONS = 0.9
STRANGEST = 3.0  # more says nothing more


class Classifier(Protocol):
    """All that reading needs of a model."""

    @property
    def side(self) -> int: ...
    @property
    def classes(self) -> Sequence[str]: ...
    @property
    def handwriting(self) -> Handwriting: ...
    def probabilities(self, upright: Pixels) -> Floats: ...


class Verdict(NamedTuple):
    image: Pixels
    probabilities: Floats
    hesitation: float  # from 0 for certainty to 1 for no preference at all
    strangeness: float
    remembered: bool  # a lesson gave the answer

    @property
    def answer(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def oddness(self) -> float:
        # The root lets the step from 99.9% to 95% count, which is where doodles differ from digits.
        return self.strangeness + HESITATION_WEIGHT * float(self.hesitation**0.4)


class Judge:
    def __init__(self, model: Classifier, lessons: Lessons | None) -> None:
        self._model, self._familiarity = model, model.handwriting.familiarity
        given = (model.handwriting.lessons, lessons)  # the later ones overrule the earlier
        self._lessons = [some for some in given if some and some.images.shape[1] == model.side]

    def __call__(self, images: Pixels, hasty: bool = False) -> list[Verdict]:
        """One call of the model. When `hasty`, images that it rejects get no closer look."""
        probabilities = self._model.probabilities(images)
        rows = np.flatnonzero(_hesitation(probabilities) < (0.7 if hasty else np.inf))
        strangeness, taught = np.full(len(images), STRANGEST), np.full(len(images), -1)
        if len(rows):
            shapes = describe(images[rows])
            strangeness[rows] = self._familiarity.strangeness(shapes).clip(max=STRANGEST)
            for lessons in self._lessons:
                recalled = lessons.recall(shapes, self._model.classes)
                taught[rows] = np.where(recalled >= 0, recalled, taught[rows])
        remembered = taught >= 0
        probabilities[remembered] *= 1 - TRUST_IN_LESSONS
        probabilities[remembered, taught[remembered]] += TRUST_IN_LESSONS
        hesitation = _hesitation(probabilities) * ~remembered
        figures = (one.tolist() for one in (hesitation, strangeness * ~remembered, remembered))
        return list(map(Verdict, images, probabilities, *figures))

    def doubts(self, verdicts: Sequence[Verdict], clutter: Sequence[float]) -> list[float]:
        """From 0; past 1 a glyph is unsure. `clutter` adds to the oddness of each."""
        busyness = self._familiarity.busyness(np.array([one.image for one in verdicts]))
        return [
            0.0
            if one.remembered
            else max(
                (one.oddness + extra) / MOST_ODDNESS,
                one.hesitation / MOST_HESITATION,
                (lines - 1) / (MOST_BUSYNESS - 1),
            )
            for one, extra, lines in zip(verdicts, clutter, busyness.tolist(), strict=True)
        ]


def together(looks: Sequence[Verdict]) -> Verdict:
    """The verdict of several images of one glyph. It keeps the first image."""
    if remembered := [one for one in looks if one.remembered]:
        return remembered[0]._replace(image=looks[0].image)
    # An image that the model makes nothing of has nearly equal probabilities, and so no say.
    logits = np.log([one.probabilities + 1e-6 for one in looks]).mean(axis=0)
    probabilities = np.exp(logits) / np.exp(logits).sum()
    strangeness = min(one.strangeness for one in looks)
    hesitation = float(_hesitation(np.mean([one.probabilities for one in looks], axis=0)))
    return Verdict(looks[0].image, probabilities, hesitation, strangeness, False)


def _hesitation(probabilities: Floats) -> Floats:
    hesitation: Floats = (1 - probabilities.max(axis=-1)).clip(0) / (
        1 - 1 / probabilities.shape[-1]
    )
    return hesitation
