"""Decoded pictures to grey squares of one size."""

import numpy as np

from inkling.arrays import Floats, Pixels

_LUMA = np.array([19595, 38470, 7471], np.uint32)  # in 65,536ths, as Pillow has them


def in_grey(rgba: Pixels) -> Pixels:
    """Pictures (count, height, width, 4). Clear parts become the paper that the ink shows on."""
    red, green, blue, alpha = (rgba[..., channel] for channel in range(4))
    grey = np.ascontiguousarray(red)
    if not (np.array_equal(red, green) and np.array_equal(red, blue)):
        weighted = red * _LUMA[0] + green * _LUMA[1] + blue * _LUMA[2]
        grey = ((weighted + (1 << 15)) >> 16).astype(np.uint8)
    if alpha.min() == 255:
        return grey
    cover = alpha / np.float32(255)
    ink = grey * cover
    is_light = ink.sum(axis=(1, 2), keepdims=True) > 128 * cover.sum(axis=(1, 2), keepdims=True)
    blended: Pixels = (ink + np.where(is_light, 0, 255) * (1 - cover) + 0.5).astype(np.uint8)
    return blended


def scaled(grey: Pixels, side: int) -> Pixels:
    """The whole of a picture, or of each of several, squeezed into a square."""
    down, across = (_weights(length, side) for length in grey.shape[-2:])
    square: Pixels = (down @ grey.astype(np.float32) @ across.T + 0.5).astype(np.uint8)
    return square


def squared(greys: Pixels) -> Pixels:
    """Pictures of one size, with a margin of paper where they are not square."""
    count, height, width = greys.shape
    if height == width:
        return greys
    side = max(height, width)
    rims = np.concatenate([greys[:, 0], greys[:, -1], greys[:, :, 0], greys[:, :, -1]], axis=1)
    squares = np.empty((count, side, side), np.uint8)
    squares[:] = np.sort(rims, axis=1)[:, rims.shape[1] // 2, None, None]
    top, left = (side - height) // 2, (side - width) // 2
    squares[:, top : top + height, left : left + width] = greys
    return squares


def _weights(old: int, new: int) -> Floats:
    edges = new / old * np.arange(old + 1) - np.arange(new)[:, None]
    return np.diff(edges.clip(0, 1), axis=1).astype(np.float32)
