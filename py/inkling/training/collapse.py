"""Whether a run has ended no better than guessing."""

import math
from collections.abc import Sequence

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.errors import InklingError
from inkling.models.accuracy import mean_recall
from inkling.models.history import Point

FAIR_CHANCE = 50  # steps; a run of fewer may be at chance just for being short
BLOW_UP = 4  # times the first loss
CLEAR_LEAD = 0.05  # of the way from chance to perfect; on many rows, three deviations will do


class Collapsed(InklingError):
    """The weights are sound numbers, but of no use."""


def has_collapsed(logits: Floats, labels: Indices, history: Sequence[Point], steps: int) -> bool:
    """Judged on rows that it trained on: if it can't tell even those apart, it knows nothing."""
    classes = np.count_nonzero(np.bincount(labels))
    if classes < 2:
        return False
    chance = 1 / classes
    lead = min(CLEAR_LEAD * (1 - chance), 3 * math.sqrt(chance * (1 - chance) / len(labels)))
    if mean_recall(logits.argmax(axis=1), labels) > chance + lead:
        return False
    blind = bool(np.ptp(logits, axis=0).max() < 1e-5)
    blown_up = max(point.loss for point in history) > BLOW_UP * history[0].loss
    return steps >= FAIR_CHANCE or blind or blown_up
