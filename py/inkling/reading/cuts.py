"""The ways in which a stretch of a line could be cut into glyphs.

A cut parts the ink into what is before it and what is after. The ink between two cuts is a span,
which may be a glyph. Cuts are numbered in order, so that spans are the edges of a graph in which
every path from the first cut to the last covers all the ink once.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Indices, Mask
from inkling.reading.lines import Line, length_of

# In heights of the line:
CLEAR_GAP = 0.45  # no glyph has so wide a gap
WIDEST = 1.6
NARROWEST = 0.12
LOWEST_GLYPH = 0.25
STEP = 1 / 10
TOUCHING = 0.05

LEANS = np.array([0, -0.25, 0.25], np.float32)  # of cuts, beyond the line's own slant
MOST_PIECES = 8  # in a span, that could each stand alone
MOST_CROWDED, DENSEST = 3, 4.5  # pieces, and heights of line, in one height's width
MOST_CROSSINGS = 2
MOST_STEPS = 150
ALIKE = 0.06  # a share of the ink in one height's width
MOST_CORNERS = 40
CORNER_COSINE = 0.6

# Costs are in the units of a shape's strangeness.
GAP_REWARD = 1.0
OVERLAP_COST = 0.6
DEEPEST_OVERLAP = 0.4
CONTACT_COST = 0.65
CUTTING_COST = 0.55
CROSSING_COST = 0.6
LINK_COST = 0.1
DRAWN_COST = 0.5  # people who draw mostly lift the pen between glyphs


class Span(NamedTuple):
    start: int
    stop: int
    rows: Indices
    toll: float  # what it costs to make the cut at its start
    is_link: bool = False  # the pen's way from one glyph to the next


class Stretch(NamedTuple):
    """Pieces from left to right, with no clear gap among them."""

    line: Line
    pieces: list[Indices]
    gaps: list[float]  # before each piece, in heights of the line; negative where they overlap


def stretches(points: Floats, line: Line) -> list[Stretch]:
    starts = np.cumsum([0, *map(len, line.pieces[:-1])])
    # Extents along several slants, so that leaning neighbours don't count as overlapping.
    slants = np.concatenate([line.slant / 2 + LEANS, [0]], dtype=np.float64)
    sheared = points[np.concatenate(line.pieces)] @ np.stack([np.ones_like(slants), slants])
    lefts, rights = (pick.reduceat(sheared, starts) for pick in (np.minimum, np.maximum))
    order = np.argsort((lefts + rights)[:, 0], kind="stable")
    reached = np.maximum.accumulate(rights[order])[:-1]
    resumed = np.minimum.accumulate(lefts[order][::-1])[::-1][1:]
    gaps = [np.inf, *((resumed - reached).max(axis=1) / line.height).tolist()]
    edges = [at for at, gap in enumerate(gaps) if gap > CLEAR_GAP] + [len(gaps)]
    pieces = [line.pieces[at] for at in order]
    return [Stretch(line, pieces[a:b], gaps[a:b]) for a, b in pairwise(edges)]


def between_pieces(points: Floats, stretch: Stretch) -> list[Span]:
    """The spans that leave every piece whole."""
    pieces, height = stretch.pieces, stretch.line.height
    tolls = _tolls(points, stretch)
    # In a scribble of many strokes, only the widest gaps are worth trying.
    most = 4 + int(6 * np.ptp(points[np.concatenate(pieces), 0]) / height)
    cuts = [
        0,
        *sorted(sorted(range(1, len(pieces)), key=lambda at: -stretch.gaps[at])[:most]),
        len(pieces),
    ]
    spans = []
    for number, start in enumerate(cuts):
        for stop in cuts[number + 1 :][:MOST_PIECES]:
            rows = np.concatenate(pieces[start:stop])
            if stop > cuts[number + 1] and np.ptp(points[rows, 0]) > 2 * WIDEST * height:
                break
            spans.append(Span(start, stop, rows, tolls[start]))
    return spans


def is_tangle(points: Floats, stretch: Stretch) -> bool:
    """Whether there is more ink, or there are more pieces, than glyphs side by side would have."""
    own, height = points[np.concatenate(stretch.pieces)], stretch.line.height
    room = float(np.ptp(own[:, 0])) / height + 0.5
    return len(stretch.pieces) > MOST_CROWDED * room or length_of(own, height) > DENSEST * room


def through_pieces(points: Floats, stretch: Stretch, drawn: bool) -> list[Span]:
    """Those, and the spans between cuts through the ink. `drawn` points are in the pen's order."""
    rows, line = np.concatenate(stretch.pieces), stretch.line
    own = (points[rows] - points[rows].mean(axis=0)) / np.float32(line.height)
    x = own @ np.array([1, line.slant], np.float32)
    ends = np.cumsum([0, *map(len, stretch.pieces)])
    owners = np.repeat(np.arange(len(stretch.pieces)), np.diff(ends))
    tolls = [*_tolls(points, stretch), 0]
    cuts = [_Cut(owners < at, owners < 0, toll, at) for at, toll in enumerate(tolls)]
    if np.ptp(x) < MOST_STEPS * STEP:
        for at in range(len(stretch.pieces)):
            through = [*_straight_cuts(own, owners, at, line.slant)]
            through += _corners(own, owners, at) if drawn else []
            cuts += [cut._replace(toll=cut.toll + DRAWN_COST * drawn) for cut in through]
    cuts.sort(key=lambda cut: int(cut.before.sum()))
    before = np.array([cut.before for cut in cuts])
    sizes, axes = before.sum(axis=1), [(np.argsort(axis), np.sort(axis)) for axis in (x, own[:, 1])]

    spans = []
    for start, cut in enumerate(cuts[:-1]):
        later = np.arange(start + 1, len(cuts))
        later = later[~(cut.before & ~before[later]).any(axis=1)]  # cuts that cross are no pair
        later = later[sizes[later] > sizes[start]]
        inside = before[later] & ~cut.before
        widths, heights = (_extents(inside[:, order], values) for order, values in axes)
        for stop, among, width, height in zip(later.tolist(), inside, widths, heights, strict=True):
            other = cuts[stop]
            is_drawn_on = min(cut.stroke, other.stroke) >= 0 and cut.stroke == other.stroke
            if is_drawn_on and _is_link(own[among]):
                spans.append(Span(start, stop, rows[among], LINK_COST, is_link=True))
                continue
            is_whole = min(cut.piece, other.piece) >= 0
            if is_whole and (other.piece == cut.piece + 1 or width <= 2 * WIDEST):
                spans.append(Span(start, stop, rows[among], cut.toll))
            elif width <= WIDEST and height > LOWEST_GLYPH:
                spans.append(Span(start, stop, rows[among | cut.shared | other.shared], cut.toll))
    return _on_a_path(spans, len(cuts) - 1)


def _extents(chosen: Mask, ascending: Floats) -> list[float]:
    """For each row, from the first value that it picks to the last."""
    firsts, lasts = chosen.argmax(axis=1), -1 - chosen[:, ::-1].argmax(axis=1)
    extents: list[float] = (ascending[lasts] - ascending[firsts]).tolist()
    return extents


class _Cut(NamedTuple):
    before: Mask
    shared: Mask  # the ink on the cut itself, which the glyphs on both sides get
    toll: float
    piece: int = -1  # the piece that begins here, if the cut goes through none
    stroke: int = -1  # the stroke, if the cut is at a moment of the pen's path


def _tolls(points: Floats, stretch: Stretch) -> list[float]:
    """Of the cut before each piece."""
    tolls, height = [0.0], stretch.line.height
    for left, right, gap in zip(stretch.pieces, stretch.pieces[1:], stretch.gaps[1:], strict=False):
        toll = OVERLAP_COST * min(-gap, DEEPEST_OVERLAP) if gap < 0 else -GAP_REWARD * gap
        if gap < TOUCHING:
            a, b = (points[rows[:: len(rows) // 100 + 1]] for rows in (left, right))
            toll += CONTACT_COST * bool(
                np.abs(a[:, None] - b).max(axis=2).min() < TOUCHING * height
            )
        tolls.append(toll)
    return tolls


def _straight_cuts(own: Floats, owners: Indices, piece: int, slant: float) -> Iterator[_Cut]:
    """Through one piece. The others stay whole, on the side where their middles are."""
    inside = owners == piece
    found = []
    for lean in LEANS.tolist():
        x = own @ np.array([1, slant + lean], np.float32)
        middles = (np.bincount(owners, x) / np.bincount(owners))[owners]
        places = np.where(inside, x, middles)
        low, high = x[inside].min() + NARROWEST, x[inside].max() - NARROWEST
        for place in np.arange(low, high, STEP).tolist():
            shared = inside & (np.abs(x - place) < STEP / 2)
            heights = np.sort(own[shared, 1])
            crossings = int((np.diff(heights) > 2 * TOUCHING).sum()) + bool(len(heights))
            if crossings <= MOST_CROSSINGS:
                found.append((crossings, len(heights), places < place, shared))
    # Of cuts that part the ink in much the same way, the cleanest stands for all.
    kept = np.zeros((0, len(own)), bool)
    alike = ALIKE * inside.sum() / max(float(np.ptp(own[inside, 0])), 0.7)
    for crossings, _, before, shared in sorted(found, key=lambda cut: cut[:2]):
        if (kept != before).sum(axis=1).min(initial=len(own)) > alike:
            kept = np.vstack([kept, before])
            yield _Cut(before, shared, CUTTING_COST * (crossings > 0) + CROSSING_COST * crossings)


def _corners(own: Floats, owners: Indices, piece: int) -> Iterator[_Cut]:
    """Where the pen turns. Glyphs in one stroke may overlap, yet they follow in time."""
    rows = np.flatnonzero(owners == piece)
    path = own[rows] @ np.array([1, 1j])
    if len(path) < 12:
        return
    turns = np.cos(np.angle((path[4:] - path[2:-2]) * np.conj(path[2:-2] - path[:-4])))
    before, here, after = turns[:-2], turns[1:-1], turns[2:]
    sharpest = (here < CORNER_COSINE) & (here <= before) & (here < after)
    rises = np.diff(path.imag) < 0
    peaks = (rises[:-1] != rises[1:])[2:-2]  # a glyph begins at its top, and ends at its bottom
    numbers, last = np.arange(len(own)), -np.inf
    for row in rows[3:-3][sharpest | peaks][:MOST_CORNERS].tolist():
        if row > last + 3:
            last = row
            yield _Cut(numbers < row, numbers == row, CUTTING_COST + CROSSING_COST, stroke=piece)


def _is_link(path: Floats) -> bool:
    """Whether the pen went straight on to the right, or up to the right."""
    (across, down), length = path[-1] - path[0], np.hypot(*np.diff(path, axis=0).T).sum()
    return bool(across > NARROWEST and down < across / 2 and np.hypot(across, down) > 0.93 * length)


def _on_a_path(spans: list[Span], last: int) -> list[Span]:
    """Only those by which the last cut can be reached from the first."""
    reached, leading = {0}, {last}
    for span in spans:
        if span.start in reached:
            reached.add(span.stop)
    for span in reversed(spans):
        if span.stop in leading:
            leading.add(span.start)
    return [span for span in spans if span.start in reached and span.stop in leading]
