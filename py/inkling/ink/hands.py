"""Imitations of many hands: jittered digit templates, and strokes that are no one digit."""

from functools import lru_cache

import numpy as np

from inkling.arrays import Floats, Mask
from inkling.ink.curves import at_stations, even_stations, spline_weights

GRID = 100  # the height of a template
POINT_JITTER = 5.5
BEND = 0.22
SLANT = 0.2
TURN = 0.08
STRETCH = 0.2
STROKE_COUNTS = (1, 1, 2, 2, 3, 3, 4)
CORNER_COUNTS = (3, 4, 4, 4, 5, 7, 9, 12, 16)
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


def outline(count: int, spacing: float, rng: "np.random.Generator") -> Floats:
    """What doodles of things mostly are: a closed shape with corners or bumps, and a detail."""
    corners = int(rng.choice(CORNER_COUNTS))
    angles = np.arange(corners) + rng.normal(0, 0.12, (count, corners)) + rng.integers(2) / 2
    radii = 1 + rng.normal(0, 0.08 if corners < 6 else 0.2, (count, corners))
    ring = radii * np.exp(2j * np.pi * angles / corners) * 1j
    places = np.stack([ring.real, ring.imag], axis=1).take(range(corners + 1), axis=2, mode="wrap")
    places[:, 0] *= np.exp(rng.normal(0, 0.35, (count, 1)))
    is_round = corners > 4 and rng.random() < 0.6
    weights = spline_weights(corners + 1) if is_round else np.eye(corners + 1, dtype=np.float32)
    stations = np.linspace(0, len(weights) - 1, int(3.2 / spacing), dtype=np.float32)
    shape = places @ at_stations(weights, stations).T
    if not is_round and rng.random() < 0.4:
        return shape.astype(np.float32)
    detail = (scrawl(count, 2.5 * spacing, rng) - 0.5) * rng.uniform(0.5, 1.1, (count, 1, 1))
    detail += shape[:, :, rng.integers(len(stations)), None] * rng.uniform(0, 1.4, (count, 1, 1))
    return np.concatenate([shape, detail], axis=2, dtype=np.float32)


def miscut(left: str, right: str, count: int, spacing: float, rng: "np.random.Generator") -> Floats:
    """What wrong cuts of a number give: two digits, one and a part of the next, or two parts."""
    first, second = (_from_corner(write(form, count, spacing, rng)) for form in (left, right))
    second *= rng.uniform(0.8, 1.15, (count, 1, 1)).astype(np.float32)
    widths = [paths[:, 0].max(axis=1, keepdims=True) for paths in (first, second)]
    lost = rng.uniform(0.25, 0.6, (2, count, 1)) * (rng.random((2, count, 1)) < 0.5)
    kept = [first[:, 0] >= lost[0] * widths[0], second[:, 0] <= (1 - lost[1]) * widths[1]]
    second[:, 0] += widths[0] + rng.uniform(-0.12, 0.2, (count, 1))
    second[:, 1] += rng.uniform(-0.1, 0.15, (count, 1))
    return _only(np.concatenate([first, second], axis=2), np.concatenate(kept, axis=1), spacing)


def left_half(template: str, count: int, spacing: float, rng: "np.random.Generator") -> Floats:
    paths = _from_corner(write(template, count, spacing, rng))
    edges = rng.uniform(0.4, 0.6, (count, 1)) * paths[:, 0].max(axis=1, keepdims=True)
    return _only(paths, paths[:, 0] <= edges, spacing)


def _from_corner(paths: Floats) -> Floats:
    """Moved to (0, 0), and 1 high."""
    moved: Floats = paths - paths.min(axis=2, keepdims=True)
    moved /= moved[:, 1:].max(axis=2, keepdims=True)
    return moved


def _only(paths: Floats, kept: Mask, spacing: float) -> Floats:
    """The kept points of each path, repeated or thinned out to one number."""
    counts = kept.sum(axis=1, keepdims=True)
    points = min(int(counts.max()), int(4 / spacing))
    picks = np.arange(points) * counts // points
    chosen = np.take_along_axis(np.argsort(~kept, axis=1, kind="stable"), picks, axis=1)
    return np.take_along_axis(paths, chosen[:, None], axis=2)
