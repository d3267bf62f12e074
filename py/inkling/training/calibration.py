"""Make confidence mean what it says: of the answers given at 90%, nine in ten are right."""

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.network.losses import log_softmax, target_table

USUAL_TEMPERATURES = {"softmax": 1.0, "squared": 0.25}  # by loss, until a run has fitted its own
TEMPERATURES = (0.03, 30.0)
MOST_LOGITS = 25_000


def fit_temperature(logits: Floats, labels: Indices) -> float:
    """The divisor of the logits that gives the least cross-entropy on these held-back rows."""
    rows, classes = MOST_LOGITS // logits.shape[1], logits.shape[1]
    logits, labels = logits[:rows], labels[:rows]
    # A little doubt in the targets, so that a few rows, all right, don't pass for certainty.
    targets = target_table(classes, smoothing=1 / (len(labels) + 2))[labels]
    low, high = TEMPERATURES
    for _ in range(10):  # the slope changes sign once, so bisection finds the minimum
        middle = (low * high) ** 0.5
        too_sure = np.vdot(np.exp(log_softmax(logits / middle)) - targets, logits) > 0
        low, high = (middle, high) if too_sure else (low, middle)
    return float((low * high) ** 0.5)
