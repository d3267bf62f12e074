"""Ink as the reader takes it, from a pen and from a picture alike: points along its strokes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.raster import render, splat
from inkling.ink.style import InkStyle

Box = tuple[float, float, float, float]  # left, top, right, bottom

THINNEST = 0.75  # of the data's pen; thinner strokes are redrawn from their centre lines
MOST_DRAWN_POINTS = 4_000  # a longer path has filled its box many times over
POINTS_AT_ONCE = 12_000


@dataclass(frozen=True, eq=False)
class Body:
    """A picture's inked pixels, which show how thick its strokes really are."""

    offsets: Floats  # (pixels, 2): from the nearest point of a centre line
    areas: Floats  # of ink
    starts: Indices  # point i has the pixels from starts[i] to starts[i + 1]

    def of(self, rows: Indices) -> tuple[Indices, Indices]:
        """The pixels of these points, and the position in `rows` of each one's point."""
        counts = self.starts[rows + 1] - self.starts[rows]
        owners = np.repeat(np.arange(len(rows)), counts)
        return (self.starts[rows] - counts.cumsum() + counts)[owners] + np.arange(
            len(owners)
        ), owners


@dataclass(frozen=True, eq=False)
class Ink:
    points: Floats  # (count, 2): closely spaced along the centre lines, in the input's units
    pieces: list[Indices]  # the rows of `points` in each stroke, or each patch of a picture
    body: Body | None = None  # without one, a piece's points are in the order of the pen
    left_out: tuple[Box, ...] = ()

    @cached_property
    def everything(self) -> Indices:
        return np.arange(len(self.points))

    def without_dirt(self) -> Indices:
        """The rows of all but the small pieces that lie far from the rest."""
        sizes = np.array([np.ptp(self.points[rows], axis=0).max() for rows in self.pieces])
        large = [self.pieces[at] for at in np.flatnonzero(sizes >= sizes.max() / 4)]
        core = self.points[np.concatenate(large)]
        low, high = core.min(axis=0), core.max(axis=0)
        outside = np.maximum(low - self.points, self.points - high).max(axis=1)
        near = [rows for rows in self.pieces if outside[rows].min() <= 0.7 * sizes.max()]
        return np.concatenate(near)

    def outline(self, rows: Indices) -> Floats:
        """Points that reach as far as the ink does."""
        if not self.body:
            return self.points[rows]
        pixels, owners = self.body.of(rows)
        return self.points[rows][owners] + self.body.offsets[pixels]

    def box(self, rows: Indices) -> Box:
        points = self.outline(rows)
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    def as_written(
        self, rows: Indices, turn: Floats, thin: Pixels, style: InkStyle
    ) -> tuple[Pixels, float]:
        """A picture's glyph with its own strokes, and how many times the ink of `thin` that has.

        `thin` is the image of its centre lines, drawn with the data's pen.
        """
        if not self.body:
            return thin, 0
        areas = self.body.areas[self.body.of(rows)[0]]
        image = splat(self.outline(rows) @ turn, areas, style, len(thin))
        return image, float((image.mean() - style.paper) / max(thin.mean() - style.paper, 1e-3))


def draw(glyphs: Sequence[Floats], style: InkStyle, side: int) -> Pixels:
    """Each glyph's image, as the training data would have it. A glyph is points, (count, 2)."""
    glyphs = [points[:: len(points) // MOST_DRAWN_POINTS + 1] for points in glyphs]
    images = np.empty((len(glyphs), side, side), np.uint8)
    waiting = sorted(range(len(glyphs)), key=lambda at: -len(glyphs[at]))
    while waiting:  # glyphs of like length are drawn together, the shorter ones partly twice
        longest = np.arange(len(glyphs[waiting[0]]))
        count = min(POINTS_AT_ONCE // len(longest), 256)
        batch, waiting = waiting[:count], waiting[count:]
        paths = np.stack([glyphs[at].take(longest, axis=0, mode="wrap").T for at in batch])
        images[batch] = render(np.ascontiguousarray(paths), style, side)
    return images
