"""What a run works out from its data before the first step."""

from dataclasses import dataclass

import numpy as np

from inkling import workers
from inkling.arrays import Indices, Pixels
from inkling.data.dataset import Dataset
from inkling.ink.digits import digits_among_other_things, looks_like_digits
from inkling.ink.familiarity import SAMPLE_ROWS, fit_familiarity
from inkling.ink.handwriting import Handwriting
from inkling.ink.practice import practice_images
from inkling.ink.style import measure_style, quantile, stroke_widths
from inkling.models.model import Model
from inkling.presets import PRESETS
from inkling.settings import Settings
from inkling.steps import Steps
from inkling.training.randomness import Use, stream

SECONDS_TO_PREPARE = 0.9  # in a browser, on one core
STYLE_ROWS = 1000
DRAWINGS_SHARE = 0.02  # a few drawings are repeated until they make up this much of an epoch
MOST_REPEATS = 40
# A run of more samples gets fewer generated rows. It sees each often enough to learn it, and a
# full share would only blur the line between the real data's classes.
LONG_RUN = 250_000
FEW_ROWS = 20  # for each class, on average
WIDEST_LINE = 0.2  # of the image's side


@dataclass(frozen=True)
class Preparation:
    images: Pixels  # upright rows that join the dataset's own: generated ones, and drawings
    labels: Indices
    generated: int  # these come first
    drawings: int
    handwriting: Handwriting

    @property
    def used_pen(self) -> bool:
        return self.generated > 0


def has_few_drawings(dataset: Dataset) -> bool:
    """Then a network must learn from warps what it would otherwise learn from other hands."""
    if len(dataset) > FEW_ROWS * len(dataset.classes):
        return False
    inked = dataset.upright(dataset.spread(FEW_ROWS)) > 32
    return quantile(stroke_widths(inked.astype(np.float32))) < WIDEST_LINE * dataset.side


def prepare(
    dataset: Dataset,
    rows: Indices,
    settings: Settings,
    drawings: Dataset | None,
    start: Model | None,
) -> Steps[Preparation]:
    """`rows` are the training rows, in random order. Validation rows play no part."""
    assert dataset.labels is not None
    sample, labels = dataset.upright(rows[:SAMPLE_ROWS]), dataset.labels[rows[:SAMPLE_ROWS]]
    names = [dataset.classes[label] for label in labels[:STYLE_ROWS]]
    style = start.handwriting.style if start else measure_style(sample[:STYLE_ROWS])
    in_turns = workers.pool.shares_interpreter
    cores = 1 if in_turns else workers.cores_worth(SECONDS_TO_PREPARE, settings.cores)
    yield 0
    pen = settings.pen
    if pen is None:
        pen = start.used_pen if start else looks_like_digits(sample[:STYLE_ROWS], names)
        yield 0
    practice, practice_labels = sample[:0], labels[:0]
    if pen:
        rng = stream(settings.seed, Use.PRACTICE)
        share = min(PRESETS[settings.preset].pen_share, LONG_RUN / settings.samples(len(rows)))
        practice, practice_labels = yield from practice_images(
            dataset.classes, style, dataset.side, round(share * len(rows)), rng, cores
        )
    drawn, drawn_labels = _fitting(drawings, dataset)
    drawn_names = [dataset.classes[label] for label in drawn_labels]
    if digits_among_other_things(drawn, drawn_names, sample[:STYLE_ROWS], names):
        drawn, drawn_labels = drawn[:0], drawn_labels[:0]  # a drawn 7 is no class 7 of clothes
    if start:  # it has seen more than this data, which may be a handful of rows
        familiarity = start.handwriting.familiarity
    else:
        familiarity = yield from fit_familiarity(
            np.concatenate([sample, practice, drawn]),
            np.concatenate([labels, practice_labels, drawn_labels]),
            cores,
        )
    repeats = min(max(round(DRAWINGS_SHARE * len(rows) / max(len(drawn), 1)), 1), MOST_REPEATS)
    return Preparation(
        np.concatenate([practice, *[drawn] * repeats]),
        np.concatenate([practice_labels, *[drawn_labels] * repeats]),
        len(practice),
        len(drawn),
        Handwriting(style, familiarity),
    )


def _fitting(drawings: Dataset | None, dataset: Dataset) -> tuple[Pixels, Indices]:
    """The drawings of this dataset's size and classes, with its numbering of the classes."""
    if drawings is None or drawings.labels is None or drawings.side != dataset.side:
        return dataset.images[:0], np.zeros(0, np.intp)
    labels = drawings.labels_among(dataset.classes)
    known = np.flatnonzero(labels >= 0)
    return drawings.upright(known), labels[known]
