"""Whether data really is handwritten digits. Labels from 0 to 9 alone don't say so."""

from collections.abc import Sequence

import numpy as np

from inkling.arrays import Pixels
from inkling.ink.hands import trace
from inkling.ink.raster import point_spacing, render
from inkling.ink.shapes import describe, likeness
from inkling.ink.style import measure_style
from inkling.ink.templates import TEMPLATES

ROWS_PER_DIGIT = 10
TEMPLATES_PER_DIGIT = 8  # the commonest forms come first
CLEARLY_NOT = 0.4  # an agreement; chance gives 0.1


def looks_like_digits(upright: Pixels, names: Sequence[str]) -> bool:
    """Whether the rows labelled with a digit mostly look like that digit, the right way round."""
    digits = len(TEMPLATES.keys() & set(names))
    # Other scripts share a shape or two with ours, which weighs more among fewer digits.
    return digits >= 2 and agreement(upright, names) >= 0.5 + 0.5 / digits


def digits_among_other_things(
    drawn: Pixels, drawn_names: Sequence[str], upright: Pixels, names: Sequence[str]
) -> bool:
    """Whether drawings are digits, while the data's classes of the same names are clearly not."""
    if not TEMPLATES.keys() & set(drawn_names) & set(names):
        return False
    return agreement(upright, names) < CLEARLY_NOT < agreement(drawn, drawn_names)


def agreement(upright: Pixels, names: Sequence[str]) -> float:
    """The share of rows whose nearest template is one of their own label's, averaged by digit."""
    labels = np.asarray(names)
    groups = {digit: np.flatnonzero(labels == digit)[:ROWS_PER_DIGIT] for digit in TEMPLATES}
    groups = {digit: rows for digit, rows in groups.items() if len(rows)}
    images = upright[np.concatenate(list(groups.values()))]
    style = measure_style(images)

    digits = np.repeat(list(TEMPLATES), TEMPLATES_PER_DIGIT)
    traces = [
        trace(template, point_spacing(style))
        for forms in TEMPLATES.values()
        for template in list(forms.values())[:TEMPLATES_PER_DIGIT]
    ]
    longest = max(weights.shape[1] for _, weights in traces)
    paths = np.stack(
        [(points @ weights).take(range(longest), axis=1, mode="wrap") for points, weights in traces]
    )
    cosines = likeness(describe(images), describe(render(paths, style, images.shape[1])))
    sizes = [len(rows) for rows in groups.values()]
    agrees = digits[cosines.argmax(axis=1)] == np.repeat(list(groups), sizes)
    return float(np.average(agrees, weights=1 / np.repeat(sizes, sizes)))
