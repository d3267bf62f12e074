"""The generated rows that join training: digits in other hands, and scrawls that are no digit."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from inkling import workers
from inkling.arrays import Indices, Pixels
from inkling.ink import hands
from inkling.ink.raster import point_spacing, render
from inkling.ink.style import InkStyle
from inkling.ink.templates import TEMPLATES
from inkling.steps import Steps

NO_CLASS = -1
DIGIT_SHARE = 0.18  # generated rows per real row
SCRAWL_SHARE = 0.05
SMALL_DATA = 10_000  # rows; less data gets a larger share, or some styles would barely occur
MOST_PIXELS = 42_000 * 28 * 28  # more data gets the same generated rows several times
SCRAWLS_PER_STEP = 25
PARTS = 8  # that can be drawn side by side; the same on any number of cores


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
    forms = [(label, form) for label in digits for form in TEMPLATES[classes[label]].values()]
    each = math.ceil(DIGIT_SHARE * rows * len(digits) / len(classes) / len(forms))
    jobs = [(label, template, each) for label, template in forms]
    if len(digits) == len(classes):  # among letters, a random stroke too often is one
        jobs += [(NO_CLASS, "", SCRAWLS_PER_STEP)] * round(SCRAWL_SHARE * rows / SCRAWLS_PER_STEP)

    parts = [(jobs[first::PARTS], own) for first, own in enumerate(rng.spawn(PARTS))]
    tasks = [partial(_draw, some, style, side, own) for some, own in parts if some]
    images, labels = zip(*(yield from workers.gather(tasks, cores)), strict=True)
    return np.concatenate(images * repeats), np.concatenate(labels * repeats)


def _draw(
    jobs: Sequence[tuple[int, str, int]], style: InkStyle, side: int, rng: "np.random.Generator"
) -> Steps[tuple[Pixels, Indices]]:
    """Each job is a label, its template and a count."""
    spacing = point_spacing(style)
    images, labels = [], []
    for done, (label, template, count) in enumerate(jobs, start=1):
        if label == NO_CLASS:
            paths = hands.scrawl(count, spacing, rng)
        else:
            paths = hands.write(template, count, spacing, rng)
        images.append(render(paths, style, side, rng.uniform(0.8, 1.2, count).astype(np.float32)))
        labels.append(np.full(count, label, np.intp))
        yield done / len(jobs)
    return np.concatenate(images), np.concatenate(labels)
