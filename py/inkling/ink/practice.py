"""The generated rows that join training: digits in other hands, and scrawls that are no digit."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from inkling import workers
from inkling.arrays import Floats, Indices, Pixels
from inkling.ink import hands
from inkling.ink.raster import point_spacing, render
from inkling.ink.style import InkStyle
from inkling.ink.templates import TEMPLATES
from inkling.steps import Steps

NO_CLASS = -1
DIGIT_SHARE = 0.18  # generated rows per real row
SCRAWL_SHARE = 0.03
OUTLINE_SHARE = 0.015
MISCUT_SHARE = 0.025
HALF_SHARE = 0.005
BOLDEST_TYPE = 2.2
ROUND = "0689"  # the left half of any other digit may well be a digit
SMALL_DATA = 10_000  # rows; less data gets a larger share, or some styles would barely occur
MOST_PIXELS = 42_000 * 28 * 28  # more data gets the same generated rows several times
ROWS_PER_STEP = 25
PARTS = 8  # that can be drawn side by side; the same on any number of cores

Hand = Callable[[float, "np.random.Generator"], Floats]  # gives paths with this spacing


class Job(NamedTuple):
    label: int
    hand: Hand
    boldest: float = 1.2  # times the data's stroke width


def practice_images(
    classes: Sequence[str],
    style: InkStyle,
    side: int,
    rows: int,
    rng: "np.random.Generator",
    cores: int = 1,
) -> Steps[tuple[Pixels, Indices]]:
    """Upright images and their labels, for a run on `rows` real rows. NO_CLASS marks a scrawl."""
    digits = [label for label, name in enumerate(classes) if name in TEMPLATES]
    if not digits:
        return np.zeros((0, side, side), np.uint8), np.zeros(0, np.intp)
    rows = max(rows, min(20 * (rows + 100), SMALL_DATA))
    repeats = math.ceil(rows * side**2 / MOST_PIXELS)
    rows //= repeats

    # Every template gets as many rows, so a digit that is written in more ways gets more.
    forms = [(label, *form) for label in digits for form in TEMPLATES[classes[label]].items()]
    each = math.ceil(DIGIT_SHARE * rows * len(digits) / len(classes) / len(forms))
    jobs = [
        Job(label, partial(hands.write, form, each), BOLDEST_TYPE if "typeset" in name else 1.2)
        for label, name, form in forms
    ]
    if len(digits) == len(classes):  # among letters, a random stroke too often is one
        jobs += [Job(NO_CLASS, hand) for hand in _no_digits(rows, rng)]

    parts = [(jobs[first::PARTS], own) for first, own in enumerate(rng.spawn(PARTS))]
    tasks = [partial(_draw, some, style, side, own) for some, own in parts if some]
    images, labels = zip(*(yield from workers.gather(tasks, cores)), strict=True)
    return np.concatenate(images * repeats), np.concatenate(labels * repeats)


def _no_digits(rows: int, rng: "np.random.Generator") -> list[Hand]:
    def some(digits: str, share: float) -> list[str]:
        chosen = rng.choice(list(digits), round(share * rows / ROWS_PER_STEP))
        forms = [list(TEMPLATES[digit].values()) for digit in chosen]
        return [own[rng.integers(len(own))] for own in forms]

    pairs = zip(*(some("".join(TEMPLATES), MISCUT_SHARE) for _ in range(2)), strict=True)
    return [
        *[partial(hands.scrawl, ROWS_PER_STEP)] * round(SCRAWL_SHARE * rows / ROWS_PER_STEP),
        *[partial(hands.outline, ROWS_PER_STEP)] * round(OUTLINE_SHARE * rows / ROWS_PER_STEP),
        *(partial(hands.miscut, left, right, ROWS_PER_STEP) for left, right in pairs),
        *(partial(hands.left_half, form, ROWS_PER_STEP) for form in some(ROUND, HALF_SHARE)),
    ]


def _draw(
    jobs: Sequence[Job], style: InkStyle, side: int, rng: "np.random.Generator"
) -> Steps[tuple[Pixels, Indices]]:
    spacing = point_spacing(style)
    images, labels = [], []
    for done, (label, hand, boldest) in enumerate(jobs, start=1):
        paths = hand(spacing, rng)
        count = len(paths)
        boldness = rng.uniform(0.8, boldest, count).astype(np.float32)
        images.append(render(paths, style, side, boldness))
        labels.append(np.full(count, label, np.intp))
        yield done / len(jobs)
    return np.concatenate(images), np.concatenate(labels)
