"""A short description of a glyph's shape: how much edge runs in each direction, in each zone."""

from functools import lru_cache

import numpy as np

from inkling.arrays import Floats, Pixels

FINE = 15  # images of any size are first blurred onto a grid of this side
ZONES = 5
DIRECTIONS = 8
LENGTH = DIRECTIONS * ZONES * ZONES


def describe(upright: Pixels) -> Floats:
    """Vectors of length 1, (images, LENGTH), that are close for glyphs that look alike."""
    grid = _shrink(upright.astype(np.float32), FINE, 0.45)
    falling = grid[:, 1:, 1:] - grid[:, :-1, :-1]
    rising = grid[:, :-1, 1:] - grid[:, 1:, :-1]
    across, down = falling + rising, falling - rising
    # Split each gradient between the nearest axis and the nearest diagonal.
    slopes = np.stack([across, down, falling, rising], axis=1)
    sizes = np.abs(slopes)
    shares = np.maximum(sizes - sizes[:, [1, 0, 3, 2]], 0)
    shares[:, 2:] *= 2**0.5
    forward = shares * (slopes > 0)
    edges = np.concatenate([forward, shares - forward], axis=1)
    zones = np.sqrt(_shrink(edges, ZONES, 0.45)).reshape(len(upright), LENGTH)
    described: Floats = zones / np.maximum(np.linalg.norm(zones, axis=1, keepdims=True), 1e-6)
    return described


def _shrink(images: Floats, side: int, blur: float) -> Floats:
    weights = _gaussian_weights(images.shape[-1], side, blur)
    return weights @ images @ weights.T


@lru_cache(maxsize=8)
def _gaussian_weights(old: int, new: int, blur: float) -> Floats:
    offsets = (np.arange(new)[:, None] + 0.5) / new - (np.arange(old) + 0.5) / old
    weights = np.exp(-0.5 * (offsets * min(old, new) / blur) ** 2)
    weights[weights < 1e-4] = 0  # denormal numbers are slow to multiply
    normalised: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised
