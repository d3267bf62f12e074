"""Augmentation: each image is warped anew every time, so the network never sees it twice.

A warp says where in the old image each new pixel is read. Those places are a weighted sum of a
few fixed patterns: three for an affine map, and some slow waves that bend the strokes.
"""

import numpy as np

from inkling.arrays import Floats

# The largest change of each kind, at a strength of 1
TURN = 0.17  # radians
ZOOM = 0.10
STRETCH = 0.08
SLANT = 0.15
SHIFT = 0.05  # of the image's side
BEND = 0.02  # of the image's side, per wave
WAVES = [(0, 2), (2, 0), (1, 1), (1, 2), (2, 1), (0, 3), (3, 0), (2, 2), (1, 3)]


def patterns(side: int, bends: bool) -> Floats:
    """One row per pattern, one column per pixel."""
    y, x = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2
    phase_y, phase_x = np.pi * (np.array([y, x]) / (side * 0.8) + 0.5)
    waves = [np.cos(down * phase_y) * np.cos(across * phase_x) for down, across in WAVES if bends]
    return np.array([np.ones_like(y), y, x, *waves], np.float32)


def draw_warps(
    count: int, side: int, strength: float, bend: float, rng: np.random.Generator
) -> Floats:
    """The patterns' weights for `count` images: a row for y, then a row for x."""
    limits = strength * np.array(
        [TURN, ZOOM, STRETCH, SLANT, SHIFT * side, SHIFT * side], np.float32
    )
    turn, zoom, stretch, slant, down, across = limits[:, None] * _spread((6, count), rng)
    height, width = 1 + zoom + stretch, 1 + zoom - stretch
    cos, sin, centre = np.cos(turn), np.sin(turn), (side - 1) / 2
    weights = np.empty((count, 2, 3 + (len(WAVES) if bend else 0)), np.float32)
    weights[:, 0, :3].T[:] = centre + down, height * cos, height * sin
    weights[:, 1, :3].T[:] = centre + across, width * (slant - sin), width * cos
    weights[:, :, 3:] = bend * BEND * side * _spread(weights[:, :, 3:].shape, rng)
    return weights.reshape(2 * count, -1)


def _spread(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    return 2 * rng.random(shape, np.float32) - 1
