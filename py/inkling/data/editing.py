"""Relabelling and dropping rows."""

from collections.abc import Collection, Mapping

import numpy as np

from inkling.data.dataset import Dataset
from inkling.data.labels import from_texts
from inkling.data.refusals import NoLabels
from inkling.errors import InklingError


def edited(dataset: Dataset, relabel: Mapping[int, object], drop: Collection[int]) -> Dataset:
    """Rows count from 1, as users see them. A class that has no rows left goes too."""
    name = dataset.source.name or "The data"
    if dataset.labels is None:
        raise NoLabels.of(name)
    for row in (*relabel, *drop):
        if not 1 <= row <= len(dataset):
            raise InklingError(f"{name} has no row {row}: its rows are 1 to {len(dataset):,}.")
    texts = [dataset.classes[label] for label in dataset.labels.tolist()]
    for row, label in relabel.items():
        texts[row - 1] = str(label)
    kept = np.delete(np.arange(len(dataset)), np.array(list(drop), np.intp) - 1)
    if not len(kept):
        raise InklingError(f"That would drop every row of {name}.")
    labels = from_texts([texts[row] for row in kept.tolist()], lambda at: f"Row {kept[at] + 1}")
    return (dataset.take(kept) if len(drop) else dataset).with_labels(*labels)
