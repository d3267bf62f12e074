"""Model-made drawings that are no digit, in three sets of kinds.

The thresholds of "unsure" were chosen on DEVELOPMENT. COMMON holds what people try first; it set
no threshold, but DEVELOPMENT has look-alikes of its weak spots. UNSEEN is only ever measured.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from inkling.ink.curves import resample, spline_weights

Drawing = list[NDArray[np.float64]]
Kind = Callable[[np.random.Generator], Drawing]


def outline(*variants: str) -> Kind:
    """Strokes separated by "/", straight between their points unless they start with "~"."""

    def draw(rng: np.random.Generator) -> Drawing:
        strokes = []
        for text in variants[rng.integers(len(variants))].split("/"):
            points = np.array([pair.split(",") for pair in text.replace("~", "").split()], float)
            points += rng.normal(0, 2.5, points.shape)
            strokes.append(spline_weights(len(points)) @ points if "~" in text else points)
        return strokes

    return draw


def polar(radius: NDArray[np.float64], angle: NDArray[np.float64]) -> NDArray[np.float64]:
    return 50 + np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


def scribble(rng: np.random.Generator) -> Drawing:
    """A pen that wanders with inertia, pulled back towards the middle."""
    place, speed, points = rng.normal(0, 20, 2), rng.normal(0, 8, 2), []
    for _ in range(rng.integers(40, 120)):
        speed = 0.85 * speed + rng.normal(0, 5, 2) - 0.12 * place
        place = place + speed
        points.append(place)
    return [np.array(points)]


def spiral(rng: np.random.Generator) -> Drawing:
    along = np.linspace(0, 1, 120)
    turns = rng.uniform(2, 4) * rng.choice([-1, 1])
    return [polar(3 + 47 * along, 2 * np.pi * (turns * along + rng.random()))]


def blob(rng: np.random.Generator) -> Drawing:
    heights = np.linspace(-48, 48, rng.integers(20, 40))
    sides = np.sqrt(50**2 - heights**2) * (-1) ** np.arange(len(heights))
    return [np.stack([sides, heights], axis=1)]


def flower(rng: np.random.Generator) -> Drawing:
    angle = np.linspace(0, 2 * np.pi, 150)
    petals = np.abs(np.sin(rng.integers(4, 8) * angle / 2))
    return [polar(20 + 30 * petals, angle + rng.random())]


RING = "~50,0 15,15 0,50 15,85 50,100 85,85 100,50 85,15 50,0"
SMILE = "~28,62 40,75 60,75 72,62"

DEVELOPMENT: dict[str, Kind] = {
    "triangle": outline("50,0 0,90 100,90 50,0"),
    "square": outline("0,0 0,100 100,100 100,0 0,0"),
    "heart": outline("~50,28 28,2 2,20 16,60 50,100 / ~50,28 72,2 98,20 84,60 50,100"),
    "arrow": outline("0,50 100,50 / 70,25 100,50 70,75", "50,100 50,0 / 20,32 50,0 80,32"),
    "house": outline("10,45 10,100 90,100 90,45 10,45 50,0 90,45"),
    "tick": outline("0,55 30,95 95,0"),
    "wave": outline("~0,50 15,25 35,70 55,25 75,70 100,35"),
    "infinity": outline("~50,50 20,28 0,50 20,72 50,50 80,28 100,50 80,72 50,50"),
    "hash": outline("35,0 25,100 / 75,0 65,100 / 0,33 100,33 / 0,68 100,68"),
    "fish": outline("~100,25 60,68 25,74 0,50 25,26 60,32 100,75 / 100,25 100,75"),
    "flower": flower,
    "wheel": outline(
        f"{RING} / 50,0 50,100 / 0,50 100,50", f"{RING} / 20,85 50,50 80,85 / 50,0 50,50"
    ),
    "lollipop": outline(
        "~50,0 30,15 50,35 70,15 50,0 / 50,35 50,70 25,100 / 50,70 75,100 / 20,50 80,50"
    ),
    "target": outline(f"{RING} / ~50,27 27,50 50,73 73,50 50,27"),
    "clock": outline(f"{RING} / 50,20 50,52 72,62"),
    "button": outline(f"{RING} / 36,36 40,42 / 62,36 66,42 / 36,62 40,68 / 62,62 66,68"),
    "at": outline("~66,36 44,32 34,54 48,68 66,44 74,68 96,50 82,12 44,0 4,30 10,80 64,98"),
    "coil": outline("~0,80 30,60 26,20 14,50 44,80 62,50 54,20 44,50 72,80 94,50 84,20 76,50"),
    "T": outline("0,0 80,0 / 40,0 40,100"),
    "anchor": outline("50,0 50,100 / 25,22 75,22 / ~5,62 22,92 50,100 78,92 95,62"),
    "A": outline("0,100 40,0 80,100 / 16,62 64,62"),
    "E": outline("65,0 0,0 0,100 65,100 / 0,50 55,50"),
    "F": outline("65,0 0,0 0,100 / 0,48 50,48"),
    "H": outline("0,0 0,100 / 70,0 70,100 / 0,50 70,50"),
    "M": outline("0,100 8,0 48,70 88,0 96,100"),
    "N": outline("0,100 0,0 70,100 70,0"),
    "R": outline("0,0 0,100 / ~0,0 45,4 58,26 40,48 0,52 / 12,52 66,100"),
    "U": outline("~0,0 2,65 18,96 52,96 68,65 70,0"),
    "V": outline("0,0 40,100 80,0"),
    "m": outline("0,30 0,100 / ~0,55 24,32 46,48 48,100 / ~47,55 72,32 94,48 96,100"),
}  # fmt: skip

COMMON: dict[str, Kind] = {
    "scribble": scribble,
    "star": outline(
        "20,100 50,0 80,100 0,38 100,38 20,100",
        "50,0 62,36 100,38 70,60 80,100 50,76 20,100 30,60 0,38 38,36 50,0",
        "50,0 50,100 / 6,25 94,75 / 6,75 94,25",
    ),
    "cross": outline("50,0 50,100 / 0,50 100,50"),
    "spiral": spiral,
    "face": outline(
        f"{RING} / 34,30 34,42 / 66,30 66,42 / {SMILE}",
        f"{RING} / 34,36 / 66,36 / {SMILE}",
        "30,10 30,40 / 70,10 70,40 / ~5,60 30,88 70,88 95,60",
    ),
    "dash": outline("0,50 50,50 100,50"),
    "blob": blob,
    "W": outline("0,0 25,100 52,30 78,100 104,0", "0,0 25,100 52,0 78,100 104,0"),
    "K": outline("0,0 0,100 / 62,0 2,54 66,100", "0,0 0,100 / 60,0 0,60 / 20,42 66,100"),
    "X": outline("0,0 80,100 / 80,0 0,100"),
}

UNSEEN: dict[str, Kind] = {
    "umbrella": outline("~0,45 18,10 50,0 82,10 100,45 / 0,45 100,45 / ~50,45 50,85 40,100 30,88"),
    "envelope": outline("0,20 100,20 100,85 0,85 0,20 50,58 100,20"),
    "boat": outline("0,70 100,70 80,100 20,100 0,70 / 50,70 50,0 85,55 50,55"),
    "cloud": outline(
        "~15,75 0,58 16,42 / ~16,42 38,18 62,34 / ~62,34 94,38 100,62 82,75 / 82,75 15,75"
    ),
    "tree": outline("50,0 25,35 40,35 10,75 90,75 60,35 75,35 50,0 / 50,75 50,100"),
    "cat": outline("~10,35 4,70 50,100 96,70 90,35 / 10,35 12,0 36,24 64,24 88,0 90,35"),
    "glasses": outline(
        "~20,35 0,52 20,70 40,52 20,35 / ~80,35 60,52 80,70 100,52 80,35 / 40,50 60,50"
    ),
    "crown": outline("5,90 0,20 28,55 50,10 72,55 100,20 95,90 5,90"),
    "ladder": outline("20,0 20,100 / 70,0 70,100 / 20,20 70,20 / 20,50 70,50 / 20,80 70,80"),
    "diamond": outline("50,0 100,50 50,100 0,50 50,0"),
    "equals": outline("0,35 100,35 / 0,68 100,68"),
    "pi": outline("0,10 100,10 / 30,10 22,95 / ~70,10 70,80 88,95"),
    "P": outline("0,0 0,100 / ~0,0 45,4 58,26 40,50 0,54"),
    "k": outline("0,0 0,100 / 48,42 2,72 52,100"),
    "e": outline("~4,54 50,50 78,32 46,6 6,34 10,80 44,98 82,82"),
}  # fmt: skip


def draw(kind: Kind, count: int, rng: np.random.Generator) -> list[Drawing]:
    """Drawings of a kind, each turned, stretched and shaken a little, on a pad of 500."""
    drawings = []
    for _ in range(count):
        warp = 3 * (np.eye(2) + rng.normal(0, 0.09, (2, 2)))
        paths = [resample(stroke.astype(np.float32), 4) for stroke in kind(rng)]
        drawings.append([100 + (path + rng.normal(0, 0.3, path.shape)) @ warp for path in paths])
    return drawings
