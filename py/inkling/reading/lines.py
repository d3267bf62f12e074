"""Sort pieces of ink into lines of writing, from the top down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.ink.style import quantile, weighted_median

# In heights of the writing:
SHORTEST, TALLEST = 0.5, 1.7  # of the pieces that a line is strung from
SPECK = 0.25
NEAR = 0.5
LONG_LINE = 1.6  # a shorter one has too few strokes to show a slant
LONGEST_STROKE = 2.5

SHARED_HEIGHT = 0.35  # of the shorter one, by neighbours in a line
STEEPEST = 0.6  # radians
LEAST_TILT = 0.06
CELLS = 24
SLANTS = np.linspace(-0.3, 0.9, 13, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Line:
    pieces: list[Indices]  # rows of the points
    height: float  # of a usual glyph
    slant: float  # how far its upright strokes lean to the right, per unit of height

    @classmethod
    def of(cls, points: Floats, pieces: list[Indices]) -> "Line":
        left, top, right, bottom = boxes_of(points, pieces)
        # Pieces above each other are parts of one glyph.
        order = np.argsort(left)
        starts = np.flatnonzero(
            left[order] > np.r_[-np.inf, np.maximum.accumulate(right[order])[:-1]]
        )
        heights = np.maximum.reduceat(bottom[order], starts) - np.minimum.reduceat(
            top[order], starts
        )
        tallest = np.maximum.reduceat((bottom - top)[order], starts)
        heights = np.maximum(tallest, 0.85 * heights)
        height = weighted_median(heights, heights**2)
        own = points[np.concatenate(pieces)]
        is_long = 0 < LONG_LINE * height < np.ptp(own[:, 0])
        return cls(pieces, height, _slant(own, height) if is_long else 0)


@dataclass(frozen=True, eq=False)
class Layout:
    lines: list[Line]
    strays: list[Indices]  # pieces that are in no line, and more than specks


@dataclass
class _Band:
    """A line in the making."""

    anchors: list[int]
    pieces: list[Indices] = field(default_factory=list)


def boxes_of(points: Floats, pieces: Sequence[Indices]) -> Floats:
    """Rows of lefts, tops, rights and bottoms."""
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    own = points[np.concatenate(pieces)]
    return np.concatenate([pick.reduceat(own, starts).T for pick in (np.minimum, np.maximum)])


def levelling_turn(points: Floats, pieces: Sequence[Indices]) -> Floats:
    """The matrix that turns tilted lines level. Each glyph votes with its neighbour's bearing."""
    left, top, right, bottom = boxes = boxes_of(points, pieces)
    height = _usual_height(boxes, pieces)
    glyphs = (bottom - top >= 0.7 * height) & (bottom - top <= TALLEST * height)
    centres = ((left + right) / 2 + 0.5j * (top + bottom))[glyphs]
    tilt = 0.0
    if len(centres) >= 3:
        steps = centres - centres[:: len(centres) // 200 + 1, None]
        beside = (steps.real > 0.4 * height) & (np.abs(np.angle(steps)) < STEEPEST)
        nearest = np.where(beside, np.abs(steps), np.inf).argmin(axis=1)
        bearings = np.angle(steps[np.arange(len(steps)), nearest][beside.any(axis=1)])
        if len(bearings) >= 2:
            tilt = quantile(bearings)
            # A tilt must stand out from the way that glyphs bob up and down.
            bobbing = float(np.abs(bearings - tilt).mean()) + LEAST_TILT
            tilt *= abs(tilt) > max(LEAST_TILT, 3 * bobbing / math.sqrt(len(bearings)))
    cos, sin = math.cos(tilt), math.sin(tilt)
    return np.array([[cos, -sin], [sin, cos]], np.float32)


def lay_out(points: Floats, pieces: list[Indices]) -> Layout:
    """`points` are level."""
    bands, height, rest = _find_bands(points, pieces)
    rest = [rows for rows in rest if np.ptp(points[rows], axis=0).max() >= SPECK * height]
    # Writing of another size, such as a heading. A mark on its own is no line.
    others = [rows for rows in rest if np.ptp(points[rows, 1]) >= SPECK * height]
    if others:
        more = [band for band in _find_bands(points, others)[0] if _is_a_row(points, band)]
        taken = {int(rows[0]) for band in more for rows in band.pieces}
        bands, rest = bands + more, [rows for rows in rest if int(rows[0]) not in taken]
    bands.sort(key=lambda band: float(points[np.concatenate(band.pieces), 1].mean()))
    return Layout([Line.of(points, band.pieces) for band in bands], rest)


def _is_a_row(points: Floats, band: _Band) -> bool:
    own = points[np.concatenate(band.pieces)]
    width, height = np.ptp(own, axis=0)
    return len(band.anchors) > 1 or (width > 1.5 * height and not is_straight(own, 0.15))


def _usual_height(boxes: Floats, pieces: Sequence[Indices]) -> float:
    heights = boxes[3] - boxes[1]
    # No one piece, such as a stray line, outweighs a few glyphs.
    return weighted_median(heights, np.minimum(heights, np.sort(heights)[-3:].mean()) ** 1.5)


def _find_bands(points: Floats, pieces: list[Indices]) -> tuple[list[_Band], float, list[Indices]]:
    """The lines of the commonest size of writing, that size, and the pieces that are left."""
    left, top, right, bottom = boxes = boxes_of(points, pieces)
    height, middles = _usual_height(boxes, pieces), (left + right) / 2
    is_anchor = (bottom - top >= SHORTEST * height) & (bottom - top <= TALLEST * height)
    bands = _string(boxes, sorted(np.flatnonzero(is_anchor).tolist(), key=middles.__getitem__))
    for band in bands:
        band.pieces = [pieces[at] for at in band.anchors]

    others = np.flatnonzero(~is_anchor)
    # Each band's top and bottom where each other piece is, and how far it has to be extended.
    tops, bottoms = (
        np.array([np.interp(middles[others], middles[b.anchors], edge[b.anchors]) for b in bands])
        for edge in (top, bottom)
    )
    spans = np.array([(left[b.anchors].min(), right[b.anchors].max()) for b in bands])
    beyond = np.maximum(spans[:, :1] - right[others], left[others] - spans[:, 1:]).clip(0)
    shared = np.minimum(bottoms, bottom[others]) - np.maximum(tops, top[others])
    rest = []
    for column, at in enumerate(others.tolist()):
        rows, tallness = pieces[at], (bottom[at] - top[at]) / (height or 1)
        crossed = np.flatnonzero(shared[:, column] > SHORTEST * height)
        nearest = int((shared[:, column] - 0.1 * beyond[:, column]).argmax())
        is_far = tallness < SHORTEST and beyond[nearest, column] > 3 * NEAR * height
        if tallness > LONGEST_STROKE and (is_straight(points[rows]) or len(crossed) > 3):
            rest.append(rows)
        elif len(crossed) > 1:  # glyphs of neighbouring lines touch
            centres = (tops + bottoms)[crossed, column] / 2
            owners = np.abs(points[rows, 1:] - centres).argmin(axis=1)
            for number in set(owners.tolist()):
                bands[crossed[number]].pieces.append(rows[owners == number])
        elif shared[nearest, column] >= -NEAR * height and not is_far:
            bands[nearest].pieces.append(rows)
        else:
            rest.append(rows)
    return bands, height, rest


def _string(boxes: Floats, anchors: list[int]) -> list[_Band]:
    """From left to right, each piece joins the line whose latest pieces are most level with it."""
    bands: list[_Band] = []
    ends = np.zeros((len(anchors), 2))  # each band's top and bottom
    for at in anchors:
        own, (tops, bottoms) = boxes[1::2, at], ends[: len(bands)].T
        shared = np.minimum(bottoms, own[1]) - np.maximum(tops, own[0])
        shared -= SHARED_HEIGHT * np.minimum(bottoms - tops, own[1] - own[0])
        if shared.max(initial=-1) < 0:
            ends[len(bands)] = own
            bands.append(_Band([at]))
        else:
            best = int(shared.argmax())
            ends[best] = (ends[best] + own) / 2
            bands[best].anchors.append(at)
    return bands


def is_straight(points: Floats, leeway: float = 0.08) -> bool:
    """`leeway` is the points' spread across their main direction, as a share of that along it."""
    offsets = (points - points.mean(axis=0)) @ np.array([1, 1j])
    total, excess = np.square(np.abs(offsets)).sum(), abs(np.square(offsets).sum())
    return bool(total - excess <= leeway**2 * (total + excess))


def length_of(points: Floats, unit: float) -> float:
    """Of the line, in units. It counts the cells of a grid, so going over it twice adds little."""
    cells = ((points - points.min(axis=0)) * (CELLS / (unit or 1))).astype(np.int64)
    places = np.sort(cells[:, 0] << 32 | cells[:, 1])
    return (np.count_nonzero(np.diff(places)) + 1) / CELLS


def lean_of(points: Floats) -> float:
    """How far a glyph leans to the right, per unit of height."""
    x, y = (points - points.mean(axis=0)).T
    return -float(x @ y) / max(float(y @ y), 1e-12)


def _slant(points: Floats, height: float) -> float:
    """The shear under which the ink piles up in the fewest columns."""
    x, y = (points - points.mean(axis=0)).T / np.float32(height)
    columns = (x + SLANTS[:, None] * y) * 12
    columns = np.minimum(columns - columns.min(), 100_000).astype(np.intp)
    piles = [float(np.square(np.bincount(row), dtype=float).sum()) for row in columns]
    return float(SLANTS[np.convolve(piles, (1, 2, 1), "same").argmax()])
