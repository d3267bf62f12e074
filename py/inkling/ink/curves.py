"""Smooth curves through a few points, and evenly spaced points along any path."""

from functools import cache

import numpy as np

from inkling.arrays import Floats

STEPS = 6  # straight pieces between two control points

_T = np.linspace(0, 1, STEPS, endpoint=False, dtype=np.float32)[:, None]
# Cubic Hermite weights of a span's start, starting tangent, end and ending tangent.
_HERMITE = (
    2 * _T**3 - 3 * _T**2 + 1,
    _T**3 - 2 * _T**2 + _T,
    3 * _T**2 - 2 * _T**3,
    _T**3 - _T**2,
)


def hermite(points: Floats, leaving: Floats, arriving: Floats) -> Floats:
    """The cubic curve through points (count, dimensions), given each span's two tangents."""
    ends = (points[:-1], leaving, points[1:], arriving)
    spans = np.sum([weight * end[:, None] for weight, end in zip(_HERMITE, ends, strict=True)], 0)
    return np.concatenate([spans.reshape(-1, points.shape[1]), points[-1:]])


@cache
def spline_weights(count: int) -> Floats:
    """The matrix that turns two or more points into the Catmull-Rom curve through them."""
    points = np.eye(count, dtype=np.float32)
    spans = points[1:] - points[:-1]
    tangents = np.concatenate([spans[:1], (spans[1:] + spans[:-1]) / 2, spans[-1:]])
    return hermite(points, tangents[:-1], tangents[1:])


def lengths(path: Floats) -> Floats:
    """The length of each straight piece of a path (count, 2)."""
    steps = path[1:] - path[:-1]
    pieces: Floats = np.hypot(steps[:, 0], steps[:, 1])
    return pieces


def even_stations(path: Floats, spacing: float) -> Floats:
    """Fractional positions in `path` that lie at most `spacing` apart along it."""
    travelled = np.concatenate([[0], lengths(path).cumsum()])
    count = int(travelled[-1] / spacing) + 2
    wanted = np.arange(count) * (travelled[-1] / (count - 1))
    stations: Floats = np.interp(wanted, travelled, np.arange(len(path))).astype(np.float32)
    return stations


def at_stations(rows: Floats, stations: Floats) -> Floats:
    """Interpolate between the rows of an array."""
    before = stations.astype(np.intp)
    after = np.minimum(before + 1, len(rows) - 1)
    share = (stations % 1)[:, None]
    between: Floats = rows[before] * (1 - share) + rows[after] * share
    return between


def resample(path: Floats, spacing: float) -> Floats:
    """Points along a path, at most `spacing` apart."""
    return at_stations(path, even_stations(path, spacing))
