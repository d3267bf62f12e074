"""Which rows are trained on, and which are kept back to measure the result."""

import numpy as np

from inkling.arrays import Indices
from inkling.errors import InklingError
from inkling.settings import Settings
from inkling.training.randomness import Use, stream

FEWEST_VALIDATION_ROWS = 20  # where that is no more than a fifth of the data


def split(labels: Indices, settings: Settings) -> tuple[Indices, Indices]:
    """Training and validation rows, each in random order, with the classes in like shares."""
    rows = stream(settings.seed, Use.SPLIT).permutation(len(labels))[: settings.rows]
    chosen = labels[rows].astype(np.uint8)
    if chosen.min() == chosen.max():
        raise InklingError(f"The {len(rows):,} rows to train on hold one class; two are needed.")
    by_class = np.argsort(chosen, kind="stable")
    # The first row of each class is always trained on, or the class could never be learned.
    spare = by_class[1:][chosen[by_class[1:]] == chosen[by_class[:-1]]]
    if not len(spare):
        raise InklingError(
            f"Each of the {len(rows):,} rows to train on has a label of its own, "
            "so none can be kept back to measure accuracy. Use more rows."
        )
    wanted = max(
        round(settings.validation * len(rows)), min(FEWEST_VALIDATION_ROWS, len(rows) // 5)
    )
    count = min(max(wanted, 1), len(spare))
    kept_back = np.zeros(len(rows), bool)
    kept_back[spare[((np.arange(count) + 0.5) * len(spare) / count).astype(np.intp)]] = True
    return rows[~kept_back], rows[kept_back]
