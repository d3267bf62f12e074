"""The few image filters that reading a picture needs."""

import numpy as np

from inkling.arrays import Array, Floats, Indices
from inkling.ink.curves import at_stations


def shrink(image: Array, block: int) -> Floats:
    """Average square blocks of pixels. A last, partial block is left out."""
    for _ in range(2):
        length = min(block, len(image))
        blocks = image[: len(image) // length * length].reshape(-1, length, *image.shape[1:])
        image = blocks.mean(axis=1, dtype=np.float32).swapaxes(0, 1)
    return image


def enlarge(image: Floats, times: int) -> Floats:
    """Bilinear interpolation."""
    for _ in range(2):
        centres = (np.arange(len(image) * times, dtype=np.float32) + 0.5) / times - 0.5
        image = at_stations(image, centres.clip(0, len(image) - 1)).T
    return image


def dilate(image: Floats, radius: int) -> Floats:
    """The maximum over a square around each pixel. Each pass doubles the span covered."""
    for _ in range(2):
        image = np.pad(image, ((radius, radius), (0, 0)), mode="edge")
        covered = 1
        while covered <= 2 * radius:
            shift = min(covered, 2 * radius + 1 - covered)
            image = np.maximum(image[shift:], image[:-shift])
            covered += shift
        image = image.T
    return image


def close(image: Floats, radius: int) -> Floats:
    """Fill the dark marks that are narrower than the square. Edges of larger areas stay sharp."""
    return -dilate(-dilate(image, radius), radius)


def area_weights(old: int, new: int, start: float, scale: float) -> Floats:
    """A matrix (new, old) of how much of each new pixel each old one covers.

    The old row begins at `start` in the new one, and each of its pixels is `scale` long.
    """
    edges = start + scale * np.arange(old + 1) - np.arange(new)[:, None]
    return np.diff(edges.clip(0, 1), axis=1).astype(np.float32)


def label_patches(mask: "np.typing.NDArray[np.bool]") -> Indices:
    """Number the connected patches of a mask from 1, with gaps in the numbering. 0 is outside."""
    starts = mask & ~np.pad(mask, ((0, 0), (1, 0)))[:, :-1]
    runs = starts.cumsum().reshape(mask.shape) * mask
    meeting = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    parents = list(range(runs.max() + 1))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for upper, lower in zip(runs[:-1][meeting].tolist(), runs[1:][meeting].tolist(), strict=True):
        parents[root(lower)] = root(upper)
    patches: Indices = np.array([root(run) for run in range(len(parents))])[runs]
    return patches
