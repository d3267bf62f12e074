"""Make confidence mean what it says: of the answers given at 90%, nine in ten are right."""

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.network.losses import target_table
from inkling.network.primitives import log_softmax

TEMPERATURES = (0.03, 30.0)
MOST_SCORES = 25_000


def fit_temperature(scores: Floats, labels: Indices) -> float:
    """The divisor of the scores that gives the least cross-entropy on these held-back rows."""
    rows, classes = MOST_SCORES // scores.shape[1], scores.shape[1]
    scores, labels = scores[:rows], labels[:rows]
    # A little doubt in the targets, so that a few rows, all right, don't pass for certainty.
    targets = target_table(classes, smoothing=1 / (len(labels) + 2))[labels]
    low, high = TEMPERATURES
    for _ in range(10):  # the slope changes sign once, so bisection finds the minimum
        middle = (low * high) ** 0.5
        too_sure = np.vdot(np.exp(log_softmax(scores / middle)) - targets, scores) > 0
        low, high = (middle, high) if too_sure else (low, middle)
    return float((low * high) ** 0.5)
