"""Which way round a test file is, judged by what a model knows."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.data.dataset import Dataset
from inkling.ink.shapes import describe
from inkling.steps import Steps

if TYPE_CHECKING:
    from inkling.models.model import Model

SAMPLE_ROWS = 96
ROWS_PER_STEP = 24
CLEAR_GAIN = 0.25  # in the mean of a row's misfit, which any number of rows must show
# What one row may gain by chance; more rows gain less. Some shapes are like others transposed.
LUCK = {"dark_on_light": 0.5, "transposed": 2.0}


def seen_to_fit(model: "Model", dataset: Dataset) -> Steps[Dataset]:
    """The dataset as it is, unless it clearly suits the model better inverted or transposed."""
    model.check_side(dataset)
    rows = dataset.spread(SAMPLE_ROWS)
    open_ways = [way for way in LUCK if way not in dataset.source.settled]
    if not open_ways:
        return dataset
    ways = (changes for count in range(3) for changes in combinations(open_ways, count))
    views = {changes: _turned(dataset, changes) for changes in ways}
    misfits, steps = dict.fromkeys(views, 0.0), -(-len(rows) // ROWS_PER_STEP)
    for step in range(steps):
        for changes in misfits:
            misfits[changes] += float(_misfit(model, views[changes], rows[step::steps]).sum())
            yield 0
        # A view that gains nothing on a part of the rows won't gain clearly on them all.
        misfits = {changes: own for changes, own in misfits.items() if own <= misfits[()]}
        if len(misfits) == 1:
            break

    def cost(changes: tuple[str, ...]) -> float:
        doubt = sum(CLEAR_GAIN + LUCK[way] / len(rows) ** 0.5 for way in changes)
        return misfits[changes] / len(rows) + doubt

    best = views[min(misfits, key=cost)]
    return best.with_notes(*_notes(dataset, best))


def _turned(dataset: Dataset, changes: tuple[str, ...]) -> Dataset:
    return dataset.seen_as(
        **{way: getattr(dataset.conventions, way) != (way in changes) for way in LUCK}
    )


def _misfit(model: "Model", view: Dataset, rows: Indices) -> Floats:
    """A network can be sure of nonsense, so the training data's shapes count too."""
    images = np.ascontiguousarray(view.upright(rows))
    strangeness = model.handwriting.familiarity.strangeness(describe(images))
    confidence = model.probabilities(images).max(axis=1)
    misfit: Floats = np.log(np.maximum(strangeness, 0.01) / confidence)
    return misfit


def _notes(before: Dataset, after: Dataset) -> Iterator[str]:
    old, new = before.conventions, after.conventions
    if old.dark_on_light != new.dark_on_light:
        polarity = "dark on light" if new.dark_on_light else "light on dark"
        yield (
            f"It was read as {polarity}, because the model knows its images only that way. "
            "If that is wrong, correct the polarity."
        )
    if old.transposed != new.transposed:
        way = "transposed" if new.transposed else "without transposing"
        yield (
            f"It was read {way}, because the model knows its images only that way. "
            "If that is wrong, correct the orientation."
        )
