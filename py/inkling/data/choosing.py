"""Of several files, picked together or found in an archive, the ones to read."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from inkling.data import foreign
from inkling.data.arrays import tensors
from inkling.data.arrays.tensors import Tensor
from inkling.data.containers import Entry
from inkling.data.refusals import quoted
from inkling.data.tables import lines
from inkling.errors import InklingError

_TRAINING = re.compile(r"train", re.IGNORECASE)
_TEST = re.compile(r"(?<![a-z])(test|t10k|holdout|val(id|idation)?(?![a-z]))", re.IGNORECASE)
_DATA_NAME = re.compile(r"(train|test)\.csv(\.gz)?$", re.IGNORECASE)

Item = TypeVar("Item")


class Choice(NamedTuple):
    entry: Entry
    images: Tensor | None  # None for a table
    labels: Tensor | None
    members: tuple[str, ...]  # all that hold images


def choose(entries: Sequence[Entry], for_training: bool, member: str | None) -> Choice:
    """Kaggle's zip gives train.csv for training and test.csv for testing, and so on."""
    arrays = {entry: tensor for entry in entries if (tensor := tensors.in_file(entry))}
    labels = [entry for entry, tensor in arrays.items() if tensor.holds_labels]
    images = [entry for entry, tensor in arrays.items() if tensor.row_shape and entry not in labels]
    texts = [entry for entry in entries if entry not in arrays]
    tables = texts if len(entries) == 1 else [entry for entry in texts if _could_be_table(entry)]
    candidates = tables + images
    if not candidates and not texts:
        raise InklingError(
            f"{entries[0].name} holds labels, but no images. Pick it together with its images."
        )
    members = tuple(entry.member for entry in candidates)
    if member is not None:
        candidates = [entry for entry in candidates if entry.member == member]
        if not candidates:
            raise InklingError(f"There is no file {quoted(member)} among: {', '.join(members)}.")

    wanted, unwanted = (_TRAINING, _TEST) if for_training else (_TEST, _TRAINING)
    candidates = _prefer(candidates or texts, lambda entry: bool(wanted.search(entry.member)))
    candidates = _prefer(candidates, lambda entry: not unwanted.search(entry.member))
    candidates = _prefer(candidates, lambda entry: entry not in arrays)
    if len(candidates) > 1 and members and all(entry.name == entry.member for entry in candidates):
        names = " and ".join(entry.name for entry in candidates)
        raise InklingError(f"{names} each hold images. Pick one of them, or join them into one.")
    entry = candidates[0]
    if entry not in arrays:
        if what := foreign.by_first_bytes(entry.head):
            raise InklingError(f"{entry.name} is {what}")
        return Choice(entry, None, None, members)
    partner = _labels_of(entry, labels, arrays, alone=len(images) == 1)
    return Choice(entry, arrays[entry], arrays[partner] if partner else None, members)


def _labels_of(
    images: Entry, labels: list[Entry], arrays: dict[Entry, Tensor], alone: bool
) -> Entry | None:
    """Never the labels of the other split, which would fit just as well if it were as long."""
    labels = [
        entry
        for entry in labels
        if _split(entry) == _split(images) or (alone and None in (_split(entry), _split(images)))
    ]
    labels = _prefer(labels, lambda entry: arrays[entry].rows == arrays[images].rows)
    labels = _prefer(labels, lambda entry: bool(tensors.LABEL_NAME.search(entry.member)))
    labels = _prefer(labels, lambda entry: _stem(entry) == _stem(images))
    if len({_letters(entry.member.rpartition("/")[2]) for entry in labels}) > 1:
        names = " or ".join(entry.member for entry in labels[:4])
        raise InklingError(f"The labels of {images.name} could be {names}. Keep only one of them.")
    return labels[0] if labels else None


def _split(entry: Entry) -> str | None:
    match = _TRAINING.search(entry.member) or _TEST.search(entry.member)
    return match and match[0].lower().replace("t10k", "test")


def _stem(entry: Entry) -> str:
    return re.split("images|labels", entry.member)[0]


def _letters(name: str) -> str:
    return re.sub(r"\W|gz$", "", name)


def _could_be_table(entry: Entry) -> bool:
    if _DATA_NAME.search(entry.member):  # if it is faulty, say so rather than read another
        return True
    if foreign.by_first_bytes(entry.head):
        return False
    return lines.usual_separator(next(lines.blocks(entry)).rows[-20:]) is not None


def _prefer(items: list[Item], test: Callable[[Item], bool]) -> list[Item]:
    return [item for item in items if test(item)] or items
