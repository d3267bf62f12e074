"""Which pieces of ink make up which glyph, from left to right.

A piece is an array of points (count, 2): a pen stroke, or a connected patch of a picture. Geometry
settles the clear cases. Where pieces merely stand close, as in "11" and in a two-stroke 4, the
reading that looks most like known glyphs wins.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inkling.arrays import Floats

Span = tuple[int, int]  # a run of pieces in left-to-right order, as in a slice

# As shares of the largest piece's size:
DOT = 0.11
SPECK = 0.25
SPECK_DISTANCE = 0.4
ACCENT_DISTANCE = (0.3, 0.7)  # across and down

# As shares of the height of the writing:
DEEPEST_OVERLAP = -0.12
CLEAR_GAP = 0.45
TOUCHING = 0.06
FULL_HEIGHT = 0.6

SLANTS = np.array([[1, 1, 1, 1], [-0.12, 0, 0.15, 0.3]], np.float32)
MOST_PARTS = 4  # of one glyph, that could each stand alone
MOST_CUTS = 24

# In the units of a glyph's doubt, where 1 is the edge of "unsure":
MOST_DOUBT = 2.5
CUT_COST = 0.6
GAP_REWARD = 9.0
SHORTNESS_COST = 10.0


def without_strays(pieces: Sequence[Floats], accents: bool) -> list[int]:
    """The pieces that belong to the writing. `accents` keeps a dot near a glyph, as on an i."""
    low = np.array([piece.min(axis=0) for piece in pieces])
    high = np.array([piece.max(axis=0) for piece in pieces])
    sizes = (high - low).max(axis=1)
    unit = sizes.max()
    large = sizes >= SPECK * unit
    outside = np.maximum(low - high[large].max(axis=0), low[large].min(axis=0) - high)
    dots = sizes < DOT * unit
    keep = ~dots & (outside.max(axis=1) <= SPECK_DISTANCE * unit)
    enclosed = dots & (outside.max(axis=1) < 0)
    if enclosed.sum() > 1:  # one is an accident; more are eyes, or a dotted line
        keep |= enclosed
    if accents:
        keep |= (outside <= np.multiply(ACCENT_DISTANCE, unit)).all(axis=1)
    return [int(index) for index in np.flatnonzero(keep)]


@dataclass(frozen=True)
class Layout:
    """The ways in which a line of pieces could be cut into glyphs."""

    order: list[int]  # the pieces from left to right
    costs: dict[Span, float]  # every possible glyph, by its end, and what geometry holds against it

    def best(self, doubts: Mapping[Span, float]) -> list[Span]:
        """The cheapest way to cover the line, given how doubtful each possible glyph looks."""
        routes: dict[int, tuple[float, list[Span]]] = {0: (0.0, [])}
        for (start, stop), cost in self.costs.items():
            total = routes[start][0] + cost + min(doubts[start, stop], MOST_DOUBT)
            if total < routes.get(stop, (math.inf,))[0]:
                routes[stop] = total, [*routes[start][1], (start, stop)]
        return routes[len(self.order)][1]


def single_glyph(pieces: Sequence[Floats]) -> Layout:
    return Layout(list(range(len(pieces))), {(0, len(pieces)): 0.0})


def lay_out(pieces: Sequence[Floats]) -> Layout:
    # Extents across several slants, so that leaning neighbours don't count as overlapping.
    sheared = [piece @ SLANTS for piece in pieces]
    lefts = np.array([points.min(axis=0) for points in sheared])
    rights = np.array([points.max(axis=0) for points in sheared])
    order = np.argsort((lefts + rights).sum(axis=1), kind="stable")
    ordered = [pieces[index] for index in order]
    tops = np.array([piece[:, 1].min() for piece in ordered])
    bottoms = np.array([piece[:, 1].max() for piece in ordered])
    # A line may drift up or down, and a glyph may have no piece of its full height.
    height = float(max((bottoms - tops).max(), 0.8 * (bottoms.max() - tops.min())))
    if height == 0:
        return single_glyph(pieces)

    reached = np.maximum.accumulate(rights[order])[:-1]
    resumed = np.minimum.accumulate(lefts[order][::-1])[::-1][1:]
    gaps = dict(enumerate(((resumed - reached).max(axis=1) / height).tolist(), start=1))
    widest = sorted(gaps, key=lambda cut: -gaps[cut])[:MOST_CUTS]
    cuts = [
        cut
        for cut in sorted(widest)
        if gaps[cut] > TOUCHING
        or (gaps[cut] > DEEPEST_OVERLAP and not _joined(ordered[cut - 1], ordered[cut], height))
    ]

    edges = [0, *cuts, len(pieces)]
    costs = {}
    for end, stop in enumerate(edges[1:], start=1):
        for start in reversed(edges[max(0, end - MOST_PARTS) : end]):
            tallness = float(bottoms[start:stop].max() - tops[start:stop].min()) / height
            costs[start, stop] = SHORTNESS_COST * max(0, FULL_HEIGHT - tallness)
            if start:
                costs[start, stop] += CUT_COST - GAP_REWARD * gaps[start]
                if gaps[start] > CLEAR_GAP:
                    break
    return Layout(order.tolist(), costs)


def _joined(left: Floats, right: Floats, height: float) -> bool:
    """Whether a straight line touches its neighbour. It is then a limb, as in K or W, not a 1."""
    left, right = (piece[:: len(piece) // 64 + 1] for piece in (left, right))
    return any(
        _distance_from_line(a, b) < TOUCHING * height for a, b in ((left, right), (right, left))
    )


def _distance_from_line(line: Floats, other: Floats) -> float:
    """From a straight piece to the nearest point of another; infinite if it isn't straight."""
    ends = line[[0, -1]] @ np.array([1, 1j])
    if ends[0] == ends[1]:
        return math.inf

    def distances(points: Floats) -> Floats:
        along = (points @ np.array([1, 1j]) - ends[0]) / (ends[1] - ends[0])
        apart: Floats = np.abs(along - along.real.clip(0, 1))
        return apart

    straight = distances(line).max() < 0.12
    return float(distances(other).min() * abs(ends[1] - ends[0])) if straight else math.inf
