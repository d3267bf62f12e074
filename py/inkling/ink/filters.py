"""The few image filters that reading a picture needs. Each works on an array's last two axes."""

import numpy as np

from inkling.arrays import Array, Pixels

Radius = int | tuple[int, int]  # one for both axes, or down and across


def shrink(image: Pixels, block: int) -> Pixels:
    """Average square blocks of pixels. A last, partial block is left out."""
    if block == 1:
        return image
    total: Array = image
    area = 1
    for _ in range(2):
        length = min(block, total.shape[-2])
        stop = total.shape[-2] // length * length
        area *= length
        rows: Array = total[..., :stop:length, :].astype(np.uint16 if area <= 256 else np.uint32)
        for offset in range(1, length):
            rows += total[..., offset:stop:length, :]
        total = rows.swapaxes(-1, -2)
    means: Pixels = ((total + area // 2) // area).astype(np.uint8, order="C")
    return means


def enlarge(image: Pixels, times: int) -> Pixels:
    """Bilinear interpolation."""
    for _ in range(2 if times > 1 else 0):
        count = image.shape[-2]
        centres = ((np.arange(count * times, dtype=np.float32) + 0.5) / times - 0.5).clip(0)
        before, share = centres.astype(np.intp), (centres % 1)[:, None]
        after = np.minimum(before + 1, count - 1)
        between = image[..., before, :] * (1 - share) + image[..., after, :] * share
        image = (between + 0.5).astype(np.uint8).swapaxes(-1, -2)
    return np.ascontiguousarray(image)


def pad(image: Array, radius: Radius, value: int | None = None) -> Array:
    """With a value, or else with copies of the border."""
    down, across = _both(radius)
    widths = [(0, 0)] * (image.ndim - 2) + [(down, down), (across, across)]
    if value is None:
        return np.pad(image, widths, "edge")
    return np.pad(image, widths, constant_values=value)


def dilate(image: Array, radius: Radius) -> Array:
    """The maximum over a rectangle around each pixel."""
    return _slide(np.maximum, pad(image, radius), radius)


def erode(image: Array, radius: Radius) -> Array:
    return _slide(np.minimum, pad(image, radius), radius)


def close(image: Array, radius: Radius, beyond: int | None = None) -> Array:
    """Fill the dark marks that the rectangle doesn't fit into. Edges of larger areas stay sharp.

    `beyond` is the grey outside the image. Without it, whatever touches the border goes on.
    """
    padded = pad(image, tuple(2 * r for r in _both(radius)), beyond)  # type: ignore[arg-type]
    return _slide(np.minimum, _slide(np.maximum, padded, radius), radius)


def histogram_quantile(counts: Array, share: float) -> int:
    return int(np.searchsorted(counts.cumsum(), share * counts.sum()))


def histogram(image: Array) -> Array:
    """Of bytes. A sample is enough for a large image."""
    return np.bincount(image.ravel()[:: image.size // 500_000 * 2 + 1], minlength=256)


def _both(radius: Radius) -> tuple[int, int]:
    return radius if isinstance(radius, tuple) else (radius, radius)


def _slide(pick: np.ufunc, image: Array, radius: Radius) -> Array:
    """Only where the whole rectangle fits. Each pass doubles the span covered."""
    for reach in _both(radius):
        covered = 1
        while covered <= 2 * reach:
            shift = min(covered, 2 * reach + 1 - covered)
            image = pick(image[..., shift:, :], image[..., :-shift, :])
            covered += shift
        image = image.swapaxes(-1, -2)
    return image
