"""Pointer samples to ink: check them, round off a fast mouse's angles, and space them evenly."""

from collections.abc import Sequence

import numpy as np

from inkling.arrays import Array, Floats, Pixels
from inkling.errors import InklingError
from inkling.ink import marks
from inkling.ink.curves import hermite, lengths, resample
from inkling.ink.marks import Ink
from inkling.ink.raster import point_spacing
from inkling.ink.style import InkStyle

Strokes = Sequence[Sequence[Sequence[float]] | Array]

MOST_STROKES = 1_000
MOST_POINTS = 200_000
FARTHEST = 1e7
MOST_TRACED_POINTS = 40_000
CLOSENESS = 0.7  # leaves room for a glyph that is smaller than its stroke
CORNER_COSINE = 0.2  # a turn sharper than this, about 80 degrees, was meant as a corner


def checked(strokes: Strokes) -> list[Floats]:
    """Each stroke that has points as an array (points, 2)."""
    if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_POINTS:
        raise InklingError(
            f"A drawing can have {MOST_STROKES:,} strokes and {MOST_POINTS:,} points at most."
        )
    refusal = InklingError("Each stroke must be a list of points, and each point two numbers.")
    try:
        paths = [np.array(stroke, np.float64) for stroke in strokes if len(stroke)]
    except (TypeError, ValueError):
        raise refusal from None
    if not all(path.shape[1:] == (2,) and np.abs(path).max() <= FARTHEST for path in paths):
        raise refusal
    return [path.astype(np.float32) for path in paths]


def smoothed(path: Floats) -> Floats:
    """A curve through the samples that keeps their sharp corners."""
    path = path.compress(np.concatenate([[True], lengths(path) > 0]), axis=0)
    if len(path) < 3:
        return path
    sizes = lengths(path)[:, None]
    headings = (path[1:] - path[:-1]) / sizes
    gentle = (headings[:-1] * headings[1:]).sum(axis=1, keepdims=True) > CORNER_COSINE
    # The tangent of a parabola through three samples: it follows the shorter span.
    blend = (headings[:-1] * sizes[1:] + headings[1:] * sizes[:-1]) / (sizes[:-1] + sizes[1:])
    leaving, arriving = headings.copy(), headings.copy()
    np.copyto(leaving[1:], blend, where=gentle)
    np.copyto(arriving[:-1], blend, where=gentle)
    # A long span beside a short one is a straight line, so it bends only near its end.
    shorter = np.minimum(sizes[:-1], sizes[1:])
    reach_out, reach_in = sizes.copy(), sizes.copy()
    reach_out[1:] = np.minimum(sizes[1:], 2 * shorter)
    reach_in[:-1] = np.minimum(sizes[:-1], 2 * shorter)
    return hermite(path, leaving * reach_out, arriving * reach_in)


def trace(drawing: Strokes, style: InkStyle) -> Ink:
    """A drawing's ink, with points close enough to merge into lines in this style."""
    return _along([smoothed(path) for path in checked(drawing)], style)


def draw(paths: Sequence[Floats], style: InkStyle, side: int) -> Pixels:
    """All the paths as one image, as the training data would have it."""
    image: Pixels = marks.draw([_along(paths, style).points], style, side)[0]
    return image


def _along(paths: Sequence[Floats], style: InkStyle) -> Ink:
    if not paths:
        return Ink(np.zeros((0, 2), np.float32), [])
    sizes = np.array([np.ptp(path, axis=0) for path in paths])
    # One stroke may hold several glyphs, or be a small part of one.
    tallest = float(sizes[:, 1].max()) or float(sizes.max()) or 1.0
    units = sizes.max(axis=1).clip(tallest / 2, tallest)
    least = sum(float(lengths(path).sum()) for path in paths) / MOST_TRACED_POINTS
    parts = [
        resample(path, max(CLOSENESS * point_spacing(style) * unit, least))
        for path, unit in zip(paths, units.tolist(), strict=True)
    ]
    ends = np.cumsum([len(part) for part in parts])
    return Ink(np.concatenate(parts), np.split(np.arange(ends[-1]), ends[:-1]))
