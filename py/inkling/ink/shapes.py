"""A short description of a glyph's shape: how much edge runs in each direction, in each zone.

Model files hold shapes, so a change here needs a new version of that format.
"""

from functools import lru_cache

import numpy as np

from inkling.arrays import Floats, Pixels

FINE = 20  # images of any size are first blurred onto a grid of this side
ZONES = 7
DIRECTIONS = 8
LENGTH = DIRECTIONS * ZONES * ZONES
BLUR = 0.45  # the Gaussian's sigma, in cells of the coarser grid


def describe(upright: Pixels) -> Floats:
    """Vectors (images, LENGTH) that are close for glyphs that look alike."""
    grid = _resize(np.divide(upright, 255, dtype=np.float32), FINE)
    falling = grid[:, 1:, 1:] - grid[:, :-1, :-1]
    rising = grid[:, :-1, 1:] - grid[:, 1:, :-1]
    # Split each gradient between the nearest axis and the nearest diagonal.
    slopes = np.stack([falling + rising, falling - rising, falling, rising], axis=1)
    sizes = np.abs(slopes)
    shares = np.maximum(sizes - sizes[:, [1, 0, 3, 2]], 0)
    shares[:, 2:] *= 2**0.5
    forward = shares * (slopes > 0)
    edges = np.concatenate([forward, shares - forward], axis=1)
    # The root evens out the spread between zones with much ink and zones with little.
    return np.sqrt(_resize(edges, ZONES)).reshape(len(upright), LENGTH)


def crossings(upright: Pixels) -> Floats:
    """The most lines that a row of pixels crosses, averaged with the same for a column."""
    ink = np.pad(upright / np.float32(255), ((0, 0), (1, 1), (1, 1)))
    down, across = (np.abs(np.diff(ink, axis=axis)).sum(axis=axis).max(axis=1) for axis in (1, 2))
    lines: Floats = (down + across) / 4
    return lines


def likeness(shapes: Floats, others: Floats) -> Floats:
    """The cosine between each shape and each other one: 1 for the same, 0 for nothing shared."""
    sizes = np.outer(np.linalg.norm(shapes, axis=1), np.linalg.norm(others, axis=1))
    cosines: Floats = shapes @ others.T / np.maximum(sizes, 1e-9)
    return cosines


def _resize(images: Floats, side: int) -> Floats:
    weights = _gaussian_weights(images.shape[-1], side)
    return weights @ images @ weights.T


@lru_cache(maxsize=8)
def _gaussian_weights(old: int, new: int) -> Floats:
    offsets = (np.arange(new)[:, None] + 0.5) / new - (np.arange(old) + 0.5) / old
    weights = np.exp(-0.5 * (offsets * min(old, new) / BLUR) ** 2)
    weights[weights < 1e-4] = 0  # denormal numbers are slow to multiply
    normalised: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised
