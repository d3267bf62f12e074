"""Drawings and a small trained model for the tests of reading ink."""

from functools import cache
from pathlib import Path

import numpy as np

from inkling.data.dataset import Dataset
from inkling.ink import hands
from inkling.ink.practice import practice_images
from inkling.ink.style import InkStyle
from inkling.ink.templates import TEMPLATES
from inkling.models import modelfile
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run

DIGITS = tuple("0123456789")
MNIST = InkStyle()


def ring(points=40, width=60, height=100):
    angles = np.linspace(0, 2 * np.pi, points + 1)
    return np.stack([width * (1 + np.cos(angles)), height * (1 + np.sin(angles))], axis=1) / 2


ZERO = [ring()]
ONE = [[(4, 0), (0, 100)]]
FOUR = [[(12, 0), (0, 56), (44, 56)], [(52, 4), (50, 100)]]  # the strokes don't meet
FIVE = [
    [(12, 2), (6, 44), (32, 38), (52, 54), (52, 82), (28, 100), (0, 90)],
    [(26, 3), (76, 0)],
]
SEVEN = [[(0, 0), (62, 0), (24, 100)]]
CROSSED_SEVEN = [*SEVEN, [(16, 52), (70, 50)]]
STAR = [[(20, 100), (50, 0), (80, 100), (0, 38), (100, 38), (20, 100)]]


def in_a_row(*drawings, gap=20):
    strokes, left = [], 0
    for drawing in drawings:
        strokes += [np.add(stroke, (left, 0)) for stroke in drawing]
        left = np.concatenate(strokes)[:, 0].max() + gap
    return strokes


@cache
def written(style=MNIST, side=28, seed=0):
    """Generated digits in random order, and their labels."""
    rng = np.random.default_rng(seed)
    images, labels = finish(practice_images(DIGITS, style, side, 400, rng))
    rows = rng.permutation(np.flatnonzero(labels >= 0))
    return images[rows], labels[rows]


@cache
def model():
    settings = resolve({"preset": "dense", "layers": "dense96", "epochs": 18})
    return finish(Run(Dataset(*written(), DIGITS), settings).steps())


@cache
def starter():
    return modelfile.from_bytes((Path(__file__).parents[2] / "web/public/starter.npz").read_bytes())


SIGNS = {
    ".": [[(0, 97), (1, 98)]],
    ",": [[(8, 90), (7, 104), (0, 118)]],
    "-": [[(0, 52), (42, 50)]],
    "/": [[(55, -10), (0, 112)]],
}


def digit(name):
    """The strokes of its commonest form, 100 high."""
    strokes = []
    for curve in next(iter(TEMPLATES[name].values())).split("/"):
        controls, weights = hands.trace(curve, 0.05)
        path = (controls @ weights).T
        if strokes and np.allclose(strokes[-1][-1], path[0], atol=0.1):
            path = np.concatenate([strokes.pop(), path[1:]])
        strokes.append(path)
    return strokes


def text(words, gap=25, leading=170):
    """The strokes of lines of digits, signs and spaces."""
    strokes = []
    for row, line in enumerate(words.split("\n")):
        left = 0
        for character in line:
            if character == " ":
                left += 100
                continue
            own = SIGNS.get(character) or digit(character)
            strokes += [np.add(stroke, (left, row * leading)) for stroke in own]
            left += np.concatenate(own)[:, 0].max() + gap
    return strokes


def turned(strokes, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    strokes = [np.array(stroke) @ [[cos, sin], [-sin, cos]] for stroke in strokes]
    corner = np.concatenate(strokes).min(axis=0)
    return [stroke - corner for stroke in strokes]
