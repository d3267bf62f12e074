"""Pen paths to images, by MNIST's recipe: fit a box, centre, and only then give the pen a width."""

import math

import numpy as np

from inkling.arrays import Floats, Pixels
from inkling.ink.style import InkStyle

EDGE_GAIN = 1.2  # undoes the blur of sharing


def point_spacing(style: InkStyle) -> float:
    """How close a path's points must be to merge into a line, as a share of the glyph's size."""
    # Rounded, so that nearly equal styles share their traced templates.
    return math.ceil(200 * 0.32 * max(style.width, 1) / style.box) / 200


def render(paths: Floats, style: InkStyle, side: int, boldness: Floats | float = 1.0) -> Pixels:
    """Draw glyphs given as closely spaced points, (glyphs, 2, points), in any unit and place.

    `boldness` scales the stroke width, for all the glyphs or for each.
    """
    widths = np.full(len(paths), style.width, np.float32) * boldness
    points = _place(paths, widths, style, side)
    reach = (widths + style.softness) / 2
    distance = _distance_to_points(points, float(reach.max()), side)
    return style.shade(np.clip((reach[:, None, None] - distance) / style.softness, 0, 1))


def splat(points: Floats, areas: Floats, style: InkStyle, side: int) -> Pixels:
    """Draw one glyph given as specks of ink, (count, 2)."""
    points = points - points.min(axis=0)
    size = points.max(axis=0) + np.sqrt(areas.max())
    scale = np.minimum(style.box / size.max(), np.array([style.widest, style.box]) / size)
    points, size, areas = points * scale, points.max(axis=0) * scale, areas * scale.prod()
    anchor = areas @ points / areas.sum() if style.by_mass else size / 2
    points += np.clip((style.centre_x, style.centre_y) - anchor, 0, side - 1 - size)
    # Each speck is shared among the pixels around it; one larger than a pixel is spread wider.
    spread = max(1.0, float(np.sqrt(areas.max())))
    across, down = (_shares(axis, spread, side) for axis in points.T)
    coverage = np.einsum("yp,xp->yx", down * areas.astype(np.float32), across)
    coverage = np.clip(EDGE_GAIN * (coverage - 0.5) + 0.5, 0, 1)
    return style.shade(coverage)


def _shares(places: Floats, spread: float, side: int) -> Floats:
    apart = np.abs(np.arange(side, dtype=np.float32)[:, None] - places.astype(np.float32))
    return (np.maximum(1 - apart / spread, 0) / spread).astype(np.float32, copy=False)


def _place(paths: Floats, widths: Floats, style: InkStyle, side: int) -> Floats:
    """Scale each glyph so that its ink fills the box, and move it onto the centre."""
    low = paths.min(axis=2, keepdims=True)
    size = paths.max(axis=2, keepdims=True) - low
    widths = widths[:, None, None]
    tiny = np.float32(1e-9)
    scale = np.maximum(style.box - widths, 0) / np.maximum(size.max(axis=1, keepdims=True), tiny)
    scale = scale.repeat(2, axis=1)
    narrow = np.maximum(style.widest - widths, 0) / np.maximum(size[:, :1], tiny)
    scale[:, :1] = np.minimum(scale[:, :1], narrow)
    points, size = (paths - low) * scale, size * scale

    anchor = _centre_of_ink(points, side) if style.by_mass else size / 2
    corner = np.array([[style.centre_x], [style.centre_y]], np.float32) - anchor
    margin = (widths - 1) / 2
    placed: Floats = points + np.clip(corner, margin, side - 1 - margin - size)
    return placed


def _centre_of_ink(points: Floats, side: int) -> Floats:
    """The mean of the pixels that the pen crosses, so that going over a line twice adds nothing."""
    cells = (points + 0.5).astype(np.intp)
    cells = cells[:, 1] * side + cells[:, 0] + np.arange(len(points))[:, None] * side**2
    visits = np.bincount(cells.ravel())[cells][:, None]
    weights = 1 / visits.astype(np.float32)
    weights /= weights.sum(axis=2, keepdims=True)
    centre: Floats = (points * weights).sum(axis=2, keepdims=True)
    return centre


def _distance_to_points(points: Floats, reach: float, side: int) -> Floats:
    """Each pixel's distance to its glyph's nearest point; exact up to `reach`.

    A point visits only the pixels within reach, so the cost follows the ink, not the area.
    """
    window = min(math.ceil(2 * reach), side)
    offsets = np.arange(window)
    first = np.clip(np.ceil(points - reach), 0, side - window)
    # The window's axes come first, so that NumPy's inner loops run along the many points.
    gaps = ((first - points).swapaxes(0, 1).reshape(2, 1, -1) + offsets[:, None].astype("f4")) ** 2
    squares = gaps[1][:, None] + gaps[0][None]
    start = first.astype(np.intp)
    corners = start[:, 1] * side + start[:, 0] + np.arange(len(points))[:, None] * side**2
    pixels = (offsets[:, None] * side + offsets).reshape(-1, 1) + corners.ravel()

    nearest = np.full(len(points) * side**2, reach**2, np.float32)
    np.minimum.at(nearest, pixels.ravel(), squares.ravel())
    return np.sqrt(nearest).reshape(-1, side, side)
