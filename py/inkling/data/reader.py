"""The one reader behind the page, the API and the CLI: files in, a `Dataset` out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO

import numpy as np

from inkling.arrays import Pixels
from inkling.data.arrays import tensors
from inkling.data.choosing import choose
from inkling.data.containers import unpack
from inkling.data.corrections import NO_CORRECTIONS, Corrections
from inkling.data.dataset import Conventions, Dataset
from inkling.data.labels import likely_typos
from inkling.data.numbers import Values
from inkling.data.refusals import NoLabels, quoted
from inkling.data.tables.table import read_table
from inkling.errors import InklingError
from inkling.steps import Steps

_SAMPLE_ROWS = 300


def read(
    files: Sequence[tuple[str, IO[bytes]]],
    *,
    like: Conventions | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    need_labels: bool | None = None,
) -> Steps[Dataset]:
    """Read training data or, `like` a model's training data, a test file.

    Training data needs labels of two classes or more, unless `need_labels` is False.
    """
    if not files:
        raise InklingError("No file was picked.")
    need_labels = like is None if need_labels is None else need_labels
    try:
        entry, images, labels, members = choose(unpack(files), like is None, corrections.member)
        if images is None:
            dataset = yield from read_table(entry, corrections, like, need_labels)
        else:
            labels = None if corrections.label == "none" else labels
            if need_labels and labels is None:
                raise NoLabels.of(entry.name, "Pick it together with its labels file")
            dataset = yield from tensors.read_tensors(images, labels, corrections, like)
    except MemoryError:
        raise InklingError(
            f"There is not enough memory to read {files[0][0]}. Use fewer rows."
        ) from None
    notes = (*dataset.source.notes, *likely_typos(dataset.class_counts()))
    if others := [member for member in members if member != entry.member]:
        notes += (f"Read {entry.member}, and not {', '.join(others)}.",)
    dataset = replace(dataset, source=replace(dataset.source, members=members, notes=notes))
    if need_labels:
        check_trainable(dataset)
    return _made_upright(dataset, like, corrections)


def read_arrays(
    images: Values,
    labels: "Values | None",
    *,
    like: Conventions | None = None,
    corrections: Corrections = NO_CORRECTIONS,
) -> Steps[Dataset]:
    """The same for arrays in memory."""
    dataset = yield from tensors.read_tensors(
        tensors.in_memory("The images array", images),
        None if labels is None else tensors.in_memory("the labels array", labels),
        corrections,
        like,
    )
    return _made_upright(dataset, like, corrections)


def check_trainable(dataset: Dataset) -> None:
    name = dataset.source.name or "The data"
    if dataset.labels is None:
        raise NoLabels.of(name)
    if len(dataset.classes) < 2:
        raise InklingError(
            f"{name} has a single class: every label is {quoted(dataset.classes[0])}. Training "
            "needs at least two. If the labels are elsewhere, correct the label column."
        )


def _made_upright(dataset: Dataset, like: Conventions | None, corrections: Corrections) -> Dataset:
    """Settle polarity and orientation: as the user says, else as the model's data, else by eye."""
    rows = dataset.spread(_SAMPLE_ROWS)
    dark_on_light, transposed = corrections.dark_on_light, corrections.transposed
    if dark_on_light is None:
        seen = _is_dark_on_light(dataset.images[rows])
        dark_on_light = like.dark_on_light if like else seen
        if seen != dark_on_light:
            looks = "dark on light" if seen else "light on dark"
            note = (
                f"Its images look {looks}, unlike the training data. If so, correct the polarity."
            )
            source = replace(dataset.source, notes=(*dataset.source.notes, note))
            dataset = replace(dataset, source=source)
    dataset = dataset.seen_as(dark_on_light=dark_on_light, transposed=False)
    if transposed is None:
        transposed = like.transposed if like else _is_transposed(dataset)
    return dataset.seen_as(dark_on_light=dark_on_light, transposed=transposed)


def _is_dark_on_light(images: Pixels) -> bool:
    """The rim of an image is paper. If it is lighter than the whole, the ink is dark."""
    rims = np.concatenate([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    paper = float(rims.mean())
    return paper > 96 and paper > float(images.mean()) + 4


def _is_transposed(dataset: Dataset) -> bool:
    from inkling.ink.digits import looks_like_digits

    if dataset.labels is None:
        return False
    rows = dataset.examples(_SAMPLE_ROWS)
    images = dataset.upright(rows)
    names = [dataset.classes[label] for label in dataset.labels[rows]]
    return not looks_like_digits(images, names) and looks_like_digits(images.swapaxes(1, 2), names)
