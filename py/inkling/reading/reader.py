"""From a drawing or a picture to an answer: the glyphs, their classes, and how sure each is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from inkling.arrays import Floats, Mask, Pixels
from inkling.ink import strokes
from inkling.ink.lessons import Lessons
from inkling.ink.shapes import describe
from inkling.models.model import Model
from inkling.reading import grouping

HESITATION_WEIGHT = 0.6
# Past any one of these, a glyph is unsure.
MOST_ODDNESS = 1.27
MOST_HESITATION = 0.62
MOST_BUSYNESS = 1.15

TRUST_IN_LESSONS = 0.9


@dataclass(frozen=True, eq=False)
class Glyph:
    box: tuple[float, float, float, float]  # left, top, right, bottom, in the input's units
    image: Pixels  # what the network saw
    probabilities: Floats
    label: str  # the best guess, also when unsure
    doubt: float  # from 0; past 1 the glyph is unsure
    remembered: bool  # the answer is that of a taught drawing

    @property
    def sure(self) -> bool:
        return self.doubt <= 1


@dataclass(frozen=True)
class Reading:
    glyphs: tuple[Glyph, ...] = ()  # from left to right

    @property
    def label(self) -> str:
        return "".join(glyph.label for glyph in self.glyphs)

    @property
    def sure(self) -> bool:
        return bool(self.glyphs) and all(glyph.sure for glyph in self.glyphs)


class Reader:
    """Reads ink with one model, and with the user's lessons laid over it."""

    def __init__(self, model: Model, lessons: Lessons | None = None) -> None:
        self.model, self.classes, self.side = model, model.classes, model.side
        self.style, self.familiarity = model.handwriting.style, model.handwriting.familiarity
        given = (model.handwriting.lessons, lessons)  # the later ones overrule the earlier
        self.lessons = [some for some in given if some and some.images.shape[1] == model.side]

    def read_strokes(self, drawing: strokes.Strokes) -> Reading:
        """Read pen strokes: lists of (x, y) with y pointing down, of any size and in any place."""
        paths = [strokes.smoothed(path) for path in strokes.checked(drawing)]

        def draw(chosen: Sequence[int]) -> Pixels:
            return strokes.draw([paths[index] for index in chosen], self.style, self.side)

        return self._read(paths, draw) if paths else Reading()

    def read_picture(self, rgba: Pixels) -> Reading:
        """Read a picture given as (height, width, 4) bytes."""
        from inkling.ink.pictures import find_ink

        ink = find_ink(rgba)
        return self._read(
            [piece * ink.zoom for piece in ink.pieces],
            lambda chosen: ink.draw(chosen, self.style, self.side),
        )

    def _read(self, pieces: Sequence[Floats], draw: Callable[[Sequence[int]], Pixels]) -> Reading:
        kept = grouping.without_strays(pieces, accents=not "".join(self.classes).isdigit())
        # Classes with longer names are things or whole numbers, and don't line up into words.
        in_a_line = all(len(name) == 1 for name in self.classes)
        lay_out = grouping.lay_out if in_a_line else grouping.single_glyph
        layout = lay_out([pieces[index] for index in kept])

        groups = [[kept[at] for at in layout.order[start:stop]] for start, stop in layout.costs]
        images = np.stack([draw(group) for group in groups])
        glyphs = {}
        for span, group, image, probabilities, doubt, remembered in zip(
            layout.costs, groups, images, *self._judge(images), strict=True
        ):
            points = np.concatenate([pieces[index] for index in group])
            (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
            label = self.classes[probabilities.argmax()]
            box = (left, top, right, bottom)
            glyphs[span] = Glyph(box, image, probabilities, label, float(doubt), bool(remembered))
        best = layout.best({span: glyph.doubt for span, glyph in glyphs.items()})
        return Reading(tuple(glyphs[span] for span in best))

    def _judge(self, images: Pixels) -> tuple[Floats, Floats, Mask]:
        """Each image's probabilities, the doubt about its best guess, and if a lesson gave it."""
        probabilities = self.model.probabilities(images)
        shapes = describe(images)
        # From 0 for certainty to 1 for no preference at all.
        hesitation = (1 - probabilities.max(axis=1)).clip(0) / (1 - 1 / len(self.classes))
        # The root lets the step from 99.9% to 95% count, which is where doodles differ from digits.
        oddness = self.familiarity.strangeness(shapes) + HESITATION_WEIGHT * hesitation**0.4
        busyness = self.familiarity.busyness(images)
        doubts = np.maximum(oddness / MOST_ODDNESS, hesitation / MOST_HESITATION)
        doubts = np.maximum(doubts, (busyness - 1) / (MOST_BUSYNESS - 1))
        taught = np.full(len(images), -1)
        for lessons in self.lessons:
            recalled = lessons.recall(shapes, self.classes)
            taught = np.where(recalled >= 0, recalled, taught)
        rows = np.flatnonzero(taught >= 0)
        probabilities[rows] *= 1 - TRUST_IN_LESSONS
        probabilities[rows, taught[rows]] += TRUST_IN_LESSONS
        doubts[rows] = np.minimum(doubts[rows], 1 - TRUST_IN_LESSONS)
        return probabilities, doubts, taught >= 0
