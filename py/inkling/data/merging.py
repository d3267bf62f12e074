"""Several datasets as one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from inkling.data import limits, orienting
from inkling.data.dataset import Dataset
from inkling.data.label_types import LabelType
from inkling.data.labels import in_order
from inkling.data.refusals import NoLabels, counted, listed
from inkling.errors import InklingError

_MOST_NOTES = 8
_MOST_CONFLICTS = 0.2  # the share of a file's rows that an earlier file may label differently


def merge(parts: Sequence[Dataset]) -> Dataset:
    """The rows of all, in order, stored as those of the first are. It has no notes of its own."""
    first = parts[0]
    if len(parts) == 1:
        return first
    for count in range(2, len(parts) + 1):
        check_fits(parts[:count])
    bare = [part for part in parts if part.labels is None]
    if 0 < len(bare) < len(parts):
        raise NoLabels.of(_name(bare[0]), "Leave it out")
    classes = in_order({name for part in parts for name in part.classes})
    if len(classes) > limits.MOST_CLASSES:
        raise InklingError(
            f"Together they have {len(classes)} classes, and the limit is {limits.MOST_CLASSES}."
        )
    images = np.empty((sum(map(len, parts)), first.side, first.side), np.uint8)
    start = 0
    for part in parts:  # turning an image twice leaves it as it was
        alike = replace(part.conventions, full_scale=first.conventions.full_scale)
        stored = part.images
        if alike != first.conventions:
            stored = first.conventions.upright(part.upright(slice(None)))
        images[start : start + len(part)] = stored
        start += len(part)
    labels = None if bare else np.concatenate([part.labels_among(classes) for part in parts])
    ids = tuple(chain.from_iterable(part.ids or () for part in parts))
    return Dataset(
        images,
        labels,
        classes,
        first.conventions,
        ids if len(set(ids)) == len(images) else None,
        first.source,
        LabelType.shared(part.label_type for part in parts),
    )


def merge_files(parts: Sequence[Dataset]) -> Dataset:
    """The same, with the story of it in the source."""
    if len(parts) == 1:
        return parts[0]
    merged = merge(parts)
    sizes = [f"{_name(part)} ({len(part):,})" for part in parts]
    notes = [f"{_name(part)}: {note}" for part in parts for note in part.source.notes]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {counted(len(notes) - _MOST_NOTES, 'more note')}."]
    names = list(map(_name, parts))
    return merged.with_source(
        name=" + ".join(names if len(names) <= 3 else [names[0], f"{len(names) - 1} more"]),
        form=", ".join(dict.fromkeys(part.source.form for part in parts if part.source.form)),
        notes=(f"Merged {listed(sizes, 6)}.", *notes, *_repeats(merged, parts)),
        unread=tuple(chain.from_iterable(part.source.unread for part in parts)),
    )


def check_fits(parts: Sequence[Dataset]) -> None:
    """Refuse the last of them, unless it can join the others."""
    first, last = parts[0], parts[-1]
    if last.side != first.side:
        raise InklingError(
            f"{_name(last)} has images of {last.side} × {last.side}, and {_name(first)} of "
            f"{first.side} × {first.side}. Only images of one size can be merged."
        )
    if sum(map(len, parts)) > (most := limits.most_rows(first.side)):
        raise InklingError(
            f"With {_name(last)}, there are more rows than the limit of {most:,} for images of "
            f"{first.side} × {first.side}. Use fewer files."
        )


def aligned(parts: Sequence[Dataset], known: int = 0) -> list[Dataset]:
    """Files, each seen the way that it shows. One that doesn't show it is seen as the others are.

    The first `known` are seen rightly already.
    """

    def agreed(found: list[bool | None]) -> list[bool]:
        usual = next((value for value in found if value is not None), False)
        return [usual if value is None else value for value in found]

    given, files = [part.conventions for part in parts[:known]], parts[known:]
    polarities = agreed([*(c.dark_on_light for c in given), *map(orienting.clear_polarity, files)])
    files = [
        file.seen_as(dark_on_light=dark, transposed=False)
        for file, dark in zip(files, polarities[known:], strict=True)
    ]
    turns = [orienting.is_transposed(f) if f.source.cropped is None else False for f in files]
    orientations = agreed([*(c.transposed for c in given), *turns])
    return [
        part.seen_as(dark_on_light=dark, transposed=transposed)
        for part, dark, transposed in zip(parts, polarities, orientations, strict=True)
    ]


def _repeats(merged: Dataset, parts: Sequence[Dataset]) -> list[str]:
    """Notes on files that repeat earlier ones. With other labels, they can't be one dataset."""
    _, firsts, image = np.unique(merged.row_hashes(), return_index=True, return_inverse=True)
    notes, start = [], 0
    for part in parts:
        earlier = firsts[image[start : start + len(part)]]
        again = np.flatnonzero(earlier < start)
        if merged.labels is not None:
            conflicts = int((merged.labels[earlier[again]] != merged.labels[start + again]).sum())
            if conflicts > max(_MOST_CONFLICTS * len(part), 10):
                raise InklingError(
                    f"{_name(part)} has {conflicts:,} images that an earlier file labels "
                    "differently, so they can't be merged. Read one of the files alone."
                )
        if len(again) > len(part) / 10:
            notes.append(f"{_name(part)} repeats {counted(len(again), 'image')} of earlier files.")
        start += len(part)
    return notes[:3]


def _name(dataset: Dataset) -> str:
    return dataset.source.name or "the data"
