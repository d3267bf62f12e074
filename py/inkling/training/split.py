"""Which rows are trained on, and which are kept back to measure the result."""

from typing import NamedTuple

import numpy as np

from inkling.arrays import Indices, Mask
from inkling.data.dataset import Dataset
from inkling.errors import InklingError
from inkling.settings import Settings
from inkling.training.randomness import Use, stream

FEWEST_VALIDATION_ROWS = 20  # where that is no more than a fifth of the data
FEWEST_TO_SPARE_ONE = 5  # rows of a class


class Split(NamedTuple):
    """Each in random order, with the classes in like shares."""

    training: Indices
    validation: Indices


def split(dataset: Dataset, settings: Settings, known: Mask | None = None) -> Split:
    """`known` marks the rows that the network has learnt from before, which can't measure it."""
    labels, hashes = dataset.labels, dataset.row_hashes()
    assert labels is not None
    rows = shuffled_rows(dataset, settings)
    if known is None and labels.min() == labels.max():
        raise InklingError(f"The {len(rows):,} rows to train on hold one class; two are needed.")
    if known is None and settings.validation and np.bincount(labels).max() == 1:
        raise InklingError(
            f"Each of the {len(rows):,} rows to train on has a label of its own, so none can be "
            "kept back to measure accuracy. Use more rows, or set validation to 0."
        )
    # Equal images count as one. If it is kept back, its copies are too, and are not measured again.
    _, first, image = np.unique(hashes[rows], return_index=True, return_inverse=True)
    distinct = np.sort(first)
    wanted = validation_count(len(distinct), settings.validation)
    candidates = distinct if known is None else distinct[~known[rows[distinct]]]
    chosen = candidates[_with_rare_classes(labels[rows[candidates]], wanted)]
    kept_back = np.zeros(len(first), bool)
    kept_back[image[chosen]] = True
    return Split(_limited(rows[~kept_back[image]], labels, settings.rows), rows[chosen])


def shuffled_rows(dataset: Dataset, settings: Settings) -> Indices:
    return stream(settings.seed, Use.SPLIT).permutation(len(dataset)).astype(np.intp)


def validation_count(rows: int, share: float) -> int:
    return max(round(share * rows), min(FEWEST_VALIDATION_ROWS, rows // 5), 1) if share else 0


def keep_back(labels: Indices, wanted: int) -> Mask:
    """Evenly from every class. The first row of each stays, or the class could never be learnt."""
    by_class = np.argsort(labels.astype(np.uint8), kind="stable")
    spare = by_class[1:][labels[by_class[1:]] == labels[by_class[:-1]]]
    count, kept_back = min(wanted, len(spare)), np.zeros(len(labels), bool)
    if count:
        kept_back[spare[((np.arange(count) + 0.5) * len(spare) / count).astype(np.intp)]] = True
    return kept_back


def _with_rare_classes(labels: Indices, wanted: int) -> Mask:
    """A class that is too rare for a share still gets a row, or its recall would go unseen."""
    kept_back, counts = keep_back(labels, wanted), np.bincount(labels)
    missing = np.bincount(labels[kept_back], minlength=len(counts)) == 0
    for label in np.flatnonzero(missing & (counts >= FEWEST_TO_SPARE_ONE)) if wanted else ():
        kept_back[np.flatnonzero(labels == label)[-1]] = True
    return kept_back


def _limited(rows: Indices, labels: Indices, limit: int | None) -> Indices:
    """The classes keep their shares, and a smaller limit gives a part of a larger one's rows."""
    if limit is None or limit >= len(rows):
        return rows
    labels, depth = labels[rows], np.empty(len(rows))
    for label in np.flatnonzero(np.bincount(labels)):
        members = np.flatnonzero(labels == label)
        depth[members] = np.arange(len(members)) / len(members)
    return rows[np.sort(np.argsort(depth, kind="stable")[:limit])]
