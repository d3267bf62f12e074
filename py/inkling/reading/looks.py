"""The last word on each glyph that the search has found, from several images of it."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.ink.marks import THINNEST, Ink, draw
from inkling.ink.style import InkStyle
from inkling.reading.judging import Judge, Verdict, together
from inkling.reading.lines import lean_of, length_of

USUAL_ASPECT = 0.65
EVENING = 0.6  # how much of an unusual lean or width is taken out
MOST_STRETCH = 1.6
BOLD = 1.4  # times the ink of the data's own pen

# A digit takes no more than these. Each further stroke, or size's length of line, adds to oddness.
USUAL_STROKES, USUAL_LENGTH = 2, 3.0
CLUTTER_WEIGHT = 0.3


def look_closely(
    ink: Ink,
    turn: Floats,
    glyphs: Sequence[Indices],
    judge: Judge,
    style: InkStyle,
    side: int,
    digits: bool,
) -> list[Verdict]:
    """Each glyph as it is, set upright at a usual width, and with a picture's own thick strokes.

    Only `digits` are set upright: lean and width may be all that tells other classes apart.
    """
    paths = [ink.points[rows] @ turn for rows in glyphs]
    plain = draw(paths, style, side)
    evened = draw(list(map(_evened, paths)), style, side) if digits else plain
    looks = []
    for rows, thin, even in zip(glyphs, plain, evened, strict=True):
        written, boldness = ink.as_written(rows, turn, thin, style)
        if boldness < THINNEST:
            looks.append([thin, even])
        elif boldness > BOLD:
            # Its centre lines have lost corners and serifs. Widening them would make a 7 of a 1.
            looks.append([written, written, thin])
        else:
            looks.append([written, thin, even])
    verdicts = iter(judge(np.array([image for own in looks for image in own])))
    return [together(list(islice(verdicts, len(own)))) for own in looks]


def clutter(ink: Ink, rows: Indices) -> float:
    """How much more ink and strokes there are than a digit takes. A small image hides both."""
    points = ink.points[rows]
    excess = max(length_of(points, float(np.ptp(points, axis=0).max())) - USUAL_LENGTH, 0)
    if ink.body is None:
        strokes = np.searchsorted([piece[0] for piece in ink.pieces], rows, "right")
        excess += max(len(set(strokes.tolist())) - USUAL_STROKES, 0)
    return float(CLUTTER_WEIGHT * excess)


def _evened(points: Floats) -> Floats:
    lean = EVENING * np.clip(lean_of(points), -1, 1)
    upright = points @ np.array([[1, 0], [lean, 1]], np.float32)
    width, height = np.ptp(upright, axis=0) + 1e-9
    stretch = np.clip((USUAL_ASPECT * height / width) ** EVENING, 1 / MOST_STRETCH, MOST_STRETCH)
    return upright * np.array([stretch, 1], np.float32)
