"""The connected patches of a mask, and the centre lines of their strokes."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from inkling.arrays import Array, Floats, Indices, Mask
from inkling.ink.filters import dilate

# Down and across, clockwise from the pixel above
NEIGHBOURS = np.array([(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)])


@dataclass(frozen=True, eq=False)
class Patches:
    """The pixels of a mask, patch by patch."""

    y: Indices
    x: Indices
    owners: Indices  # sorted, and numbered from 0 without gaps

    @classmethod
    def of(cls, mask: Mask, bridge: int = 0) -> "Patches":
        """Pixels join along edges and at corners, and across gaps of up to twice `bridge`."""
        y, x, roots = _connect(dilate(mask, bridge) if bridge else mask)
        order = np.flatnonzero(mask[y, x])
        order = order[np.argsort(roots[order], kind="stable")]
        return cls(y[order], x[order], renumbered(roots[order]))

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def starts(self) -> Indices:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def areas(self) -> Indices:
        return np.bincount(self.owners)

    @cached_property
    def boxes(self) -> Indices:
        """Rows of lefts, tops, rights and bottoms, the last two exclusive."""
        places = np.stack([self.x, self.y])
        low, high = (pick.reduceat(places, self.starts, 1) for pick in (np.minimum, np.maximum))
        return np.concatenate([low, high + 1])

    @property
    def heights(self) -> Indices:
        heights: Indices = self.boxes[3] - self.boxes[1]
        return heights

    @property
    def widths(self) -> Indices:
        widths: Indices = self.boxes[2] - self.boxes[0]
        return widths

    def peaks(self, image: Array) -> Array:
        peaks: Array = np.maximum.reduceat(image[self.y, self.x], self.starts)
        return peaks

    def only(self, wanted: Mask) -> "Patches":
        kept = wanted[self.owners]
        return Patches(self.y[kept], self.x[kept], renumbered(self.owners[kept]))

    def mask(self, shape: tuple[int, ...]) -> Mask:
        mask = np.zeros(shape, bool)
        mask[self.y, self.x] = True
        return mask

    def stroke_widths(self, shape: tuple[int, ...]) -> Floats:
        """A stroke's area is its width times half its outline."""
        solid, y, x = np.pad(self.mask(shape), 1), self.y + 1, self.x + 1
        inside = solid[y - 1, x] & solid[y + 1, x] & solid[y, x - 1] & solid[y, x + 1]
        return (2 * self.areas / np.bincount(self.owners, ~inside)).astype(np.float32)

    def centre_lines(self, shape: tuple[int, ...]) -> tuple[Indices, Indices]:
        """Which pixels are left by thinning, and for every pixel the nearest of those."""
        stride = shape[1] + 2
        steps, places = NEIGHBOURS @ (stride, 1), (self.y + 1) * stride + self.x + 1
        canvas = np.zeros((shape[0] + 2) * stride, np.uint8)
        canvas[places] = 1
        left, idle = np.arange(len(places)), 0
        peeled: list[Indices] = []
        while idle < 2:
            at = places[left]
            around = sum(canvas[at + step] << bit for bit, step in enumerate(steps.tolist()))
            spare = _removable()[len(peeled) % 2][around]
            canvas[at[spare]] = 0
            peeled.append(left[spare])
            left, idle = left[~spare], 0 if spare.any() else idle + 1

        nearest = np.zeros(len(canvas), np.int32)
        nearest[places[left]] = np.arange(len(left)) + 1
        for layer in reversed(peeled):  # each was peeled off a pixel that stayed
            at = places[layer]
            nearest[at] = nearest[at + steps[:, None]].max(axis=0)
        return left, np.maximum(nearest[places] - 1, 0).astype(np.intp)


def renumbered(owners: Indices) -> Indices:
    """Sorted numbers, made to count from 0 without gaps."""
    return np.cumsum(np.diff(owners, prepend=owners[:1]) != 0)


def _connect(mask: Mask) -> tuple[Indices, Indices, Indices]:
    """Each pixel's row and column, and a number that only its patch has."""
    stride = mask.shape[1] + 1
    places = np.flatnonzero(np.pad(mask, ((0, 0), (0, 1))))
    begins = np.diff(places, prepend=-2) > 1
    firsts, lasts = places[begins], places[np.roll(begins, -1)]
    # The runs of the next row that each run touches are consecutive.
    low = np.searchsorted(lasts, firsts + stride - 1)
    counts = np.searchsorted(firsts, lasts + stride + 1, "right") - low
    upper = np.repeat(np.arange(len(firsts)), counts)
    lower = np.repeat(low - counts.cumsum() + counts, counts) + np.arange(len(upper))

    roots = np.arange(len(firsts))
    while len(upper):
        np.minimum.at(roots, np.maximum(upper, lower), np.minimum(upper, lower))
        while not np.array_equal(roots, jumped := roots[roots]):
            roots = jumped
        apart = roots[upper] != roots[lower]
        upper, lower = roots[upper[apart]], roots[lower[apart]]
    y, x = np.divmod(places, stride)
    return y, x, roots[begins.cumsum() - 1]


@cache
def _removable() -> Mask:
    """Guo and Hall's thinning: for each of its two passes, the neighbourhoods of a spare pixel."""
    ring = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = ring[::2], ring[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    one_neighbour = (~sides & (corners | next_sides)).sum(axis=0) == 1
    crowd = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    facing = [(p[0] | p[1] | ~p[3]) & p[2] for p in (ring, np.roll(ring, 4, axis=0))]
    removable: Mask = one_neighbour & (crowd >= 2) & (crowd <= 3) & ~np.array(facing)
    return removable
