"""Teach a trained network a drawing at once, without its training data.

The output layer is linear in the last hidden layer's features. Of all the edits to it that give
the taught drawings their labels, the one along the whitened features changes the scores of the
training data least. An edit that would still change them much, as when a clear 1 is taught as a
7, is left out: the reader then answers that drawing from its memory of the lessons.
"""

from typing import TYPE_CHECKING

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink.lessons import Lessons
from inkling.ink.shapes import describe, likeness

if TYPE_CHECKING:
    from inkling.network import Network

MOST_FEATURES = 256  # of a wider layer, only this many are edited
MOST_PRODUCTS = 25_000_000
MOST_LESSONS = 200
SAME_DRAWING = 0.995  # a cosine between shapes
MARGIN = 2.0  # by which the taught class leads every other, in calibrated logits
MOST_RISE = 3.5  # a drawing that needs more has look-alikes in the data, which would follow it
MOST_CHANGE = 0.35  # the mean square, over the training data, of the change in calibrated logits


def feature_moments(features: Floats) -> Floats:
    """All that teaching needs to know of the data: the mean products of the features."""
    inputs = _inputs(features)
    inputs = inputs[:: len(inputs) * inputs.shape[1] ** 2 // MOST_PRODUCTS + 1]
    moments: Floats = inputs.T @ inputs / np.float32(len(inputs))
    return moments


def teach(
    network: "Network",
    temperature: float,
    moments: Floats | None,
    lessons: Lessons | None,
    image: Pixels,
    label: int,
) -> Lessons:
    """Add a lesson, in place of any on the same drawing, and edit the network's output layer."""
    if lessons is None:
        untaught = np.vstack([network.output.weights, network.output.bias])
        lessons = Lessons(image[None][:0], np.zeros(0, np.intp), untaught)
    others = _others(lessons, image)[1 - MOST_LESSONS :]
    images = np.concatenate([lessons.images[others], image[None]])
    lessons = Lessons(images, np.append(lessons.labels[others], label), lessons.untaught)
    _edit_output(network, temperature, moments, lessons)
    return lessons


def forget(
    network: "Network",
    temperature: float,
    moments: Floats | None,
    lessons: Lessons,
    image: Pixels,
) -> Lessons:
    """Take back the lesson on a drawing, and its edit."""
    others = _others(lessons, image)
    lessons = Lessons(lessons.images[others], lessons.labels[others], lessons.untaught)
    _edit_output(network, temperature, moments, lessons)
    return lessons


def _others(lessons: Lessons, image: Pixels) -> Indices:
    return np.flatnonzero(likeness(describe(image[None]), lessons.shapes)[0] < SAME_DRAWING)


def _edit_output(
    network: "Network", temperature: float, moments: Floats | None, lessons: Lessons
) -> None:
    layer = lessons.untaught.copy()
    if moments is not None and len(lessons.labels):
        features = network.features(lessons.images)
        logits = (features @ layer[:-1] + layer[-1]) / temperature
        edit = _least_edit(_inputs(features), _shortfall(logits, lessons.labels), moments)
        layer[[*_edited(features.shape[1]), -1]] += temperature * edit
    network.output.weights[...] = layer[:-1]
    network.output.bias[...] = layer[-1]


def _shortfall(logits: Floats, labels: Indices) -> Floats:
    """The change that puts each label ahead: it rises by half the gap, and its rivals give way."""
    own = np.arange(logits.shape[1]) == labels[:, None]
    behind = np.where(own, 0, np.maximum(logits - logits[own][:, None] + MARGIN, 0))
    rise = behind.max(axis=1, keepdims=True) / 2
    change: Floats = np.where(own, rise, -np.maximum(behind - rise, 0))
    return change


def _least_edit(inputs: Floats, wanted: Floats, moments: Floats) -> Floats:
    # The ridge stands for the rare features that the sample of the data missed.
    ridge = 0.01 * np.trace(moments) / len(moments)
    metric = moments + ridge * np.eye(len(moments))
    whitened = np.linalg.solve(metric, inputs.T)
    overlaps = inputs @ whitened

    chosen, budget = [], MOST_CHANGE
    for lesson, cost in enumerate((wanted**2).sum(axis=1) / overlaps.diagonal()):
        if cost <= budget and wanted[lesson].max() <= MOST_RISE:
            chosen.append(lesson)
            budget -= cost
    overlaps = overlaps[np.ix_(chosen, chosen)]
    slack = 0.02 * np.diag(overlaps.diagonal())  # lessons may contradict each other
    edit = whitened[:, chosen] @ np.linalg.solve(overlaps + slack, wanted[chosen])
    change = (edit * (metric @ edit)).sum()
    bounded: Floats = (edit * np.sqrt(MOST_CHANGE / max(change, MOST_CHANGE))).astype(np.float32)
    return bounded


def _inputs(features: Floats) -> Floats:
    """The features whose weights may be edited, and a 1 for the bias."""
    ones = np.ones((len(features), 1), np.float32)
    return np.hstack([features[:, _edited(features.shape[1])], ones])


def _edited(width: int) -> Indices:
    return np.linspace(0, width - 1, min(width, MOST_FEATURES)).round().astype(np.intp)
