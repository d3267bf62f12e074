"""From images of bytes to the network's input: (batch, height, width, 1), from 0 to 1."""

import numpy as np

from inkling.arrays import Floats, Pixels


class Scale:
    def __call__(self, images: Pixels) -> Floats:
        return images[..., None] * np.float32(1 / 255)


class Warp:
    """Read each new pixel at a fractional place in the old image, between its four neighbours.

    The places are weighted sums of `patterns`, (patterns, pixels). Each image has two rows of
    `weights`: one for the places' y, then one for their x.
    """

    def __call__(self, images: Pixels, weights: Floats, patterns: Floats) -> Floats:
        count, height, width = images.shape
        places = weights @ patterns
        y, x = np.clip(places[0::2], 0, height - 1), np.clip(places[1::2], 0, width - 1)
        top, left = np.minimum(np.floor(y), height - 2), np.minimum(np.floor(x), width - 2)
        index = (top * width + left).astype(np.intp) + np.arange(count)[:, None] * height * width
        pixels = Scale()(images).ravel()
        a, b, c, d = (pixels[offset:].take(index) for offset in (0, 1, width, width + 1))
        upper, lower = a + (b - a) * (x - left), c + (d - c) * (x - left)
        warped: Floats = upper + (lower - upper) * (y - top)
        return warped.reshape(count, height, width, 1)
