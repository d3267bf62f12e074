"""Imitations of many hands: jittered digit templates, and random strokes that mean nothing."""

from functools import lru_cache

import numpy as np

from inkling.arrays import Floats
from inkling.ink.curves import at_stations, even_stations, spline_weights

GRID = 100  # the height of a template
POINT_JITTER = 5.5
BEND = 0.22
SLANT = 0.2
TURN = 0.08
STRETCH = 0.2
STROKE_COUNTS = (1, 1, 2, 2, 3, 3, 4)
STOP_COUNTS = (2, 2, 2, 3, 3, 4, 5)  # of one stroke among several


@lru_cache(maxsize=256)
def trace(template: str, spacing: float) -> tuple[Floats, Floats]:
    """A template's control points (2, controls), and weights that turn them into its path."""
    curves = [curve.split() for curve in template.split("/")]
    names = list(dict.fromkeys(name for curve in curves for name in curve))
    controls = np.array([name.split(",") for name in names], np.float32)
    identity = np.eye(len(names), dtype=np.float32)
    weights = []
    for curve in curves:
        dense = spline_weights(len(curve)) @ identity[[names.index(name) for name in curve]]
        weights.append(at_stations(dense, even_stations(dense @ controls, spacing * GRID)))
    return controls.T, np.concatenate(weights).T


def write(template: str, count: int, spacing: float, rng: "np.random.Generator") -> Floats:
    """Paths (count, 2, points) of one template, each in another hand."""
    controls, weights = trace(template, spacing)
    size = np.ptp(controls, axis=1, keepdims=True)
    centred = controls - controls.min(axis=1, keepdims=True) - size / 2

    def normal(spread: float, *shape: int) -> Floats:
        return spread * rng.standard_normal((count, *shape), np.float32)

    # Quadratic terms swell one part of the glyph at the cost of another, and bow its lines.
    x, y = centred / GRID
    points = centred + normal(BEND * GRID, 2, 3) @ np.stack([x * x, 2 * x * y, y * y])
    points += normal(POINT_JITTER, *controls.shape)
    points[:, 0] *= np.exp(normal(STRETCH, 1))
    points[:, 0] -= (normal(SLANT, 1) + 0.05) * points[:, 1]
    points[:, 1] += normal(TURN, 1) * points[:, 0]
    paths: Floats = points @ weights
    return paths


def scrawl(count: int, spacing: float, rng: "np.random.Generator") -> Floats:
    """Paths (count, 2, points) of strokes through random points, some straight, some curved."""
    strokes = int(rng.choice(STROKE_COUNTS))
    points = int(4 / spacing / strokes**0.5)
    tidy = rng.random() < 0.5
    parts = []
    for _ in range(strokes):
        stops = int(rng.integers(4, 10) if strokes == 1 else rng.choice(STOP_COUNTS))
        places = rng.random((count, 2, stops), np.float32)
        if tidy:  # people favour level and upright lines, so hop between the cells of a 3 × 3 grid
            hops = rng.integers(1, 9, (count, stops)).cumsum(axis=1) + rng.integers(9)
            places = 0.2 * places + np.stack(np.divmod(hops % 9, 3), axis=1, dtype=np.float32) / 2
        weights = spline_weights(stops) if rng.random() < 0.5 else np.eye(stops, dtype=np.float32)
        stations = np.linspace(0, len(weights) - 1, points, dtype=np.float32)
        parts.append(places @ at_stations(weights, stations).T)
    return np.concatenate(parts, axis=2)
