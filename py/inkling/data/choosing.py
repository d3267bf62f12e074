"""Of several files, picked together or found in an archive or a folder, the ones to read."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from inkling.data import foreign, names
from inkling.data.arrays import tensors
from inkling.data.containers import Entry, PictureFile
from inkling.data.fit import Fit
from inkling.data.refusals import listed, quoted
from inkling.data.tables import label_files
from inkling.errors import InklingError

PICTURES = "pictures"  # all of them, as one member

_DATA_NAME = re.compile(r"(train|test)\.csv(\.gz)?$", re.IGNORECASE)
_NEVER_LABELS = re.compile(r"submission|read_?me|licen[cs]e", re.IGNORECASE)

Item = TypeVar("Item")


class Choice(NamedTuple):
    images: list[Entry]
    pictures: list[PictureFile]
    labels: list[Entry]  # that may go with those
    members: tuple[str, ...]  # all that hold images
    passed_over: list[str]
    has_test: bool


def choose(
    entries: Sequence[Entry], pictures: list[PictureFile], fit: Fit, member: str | None
) -> Choice:
    """Kaggle's zip gives train.csv for training and test.csv for testing, and so on."""
    images, labels, others = _by_role(entries, bool(pictures))
    if not images and not pictures:
        if not others and all(map(tensors.in_file, labels)):
            raise _no_images(labels[0])
        texts = others + [entry for entry in labels if not tensors.in_file(entry)]
        if len(texts) == 1 and labels and names.says_labels(texts[0].name):
            raise _no_images(labels[0])
        images, labels, others = _of_split(texts, fit)[:1], [], []  # to say what is wrong
    members = (*(entry.member for entry in images), *[PICTURES] * bool(pictures))
    if member is None:
        # Beside tables in an archive, pictures are illustrations.
        shown = pictures if all(map(is_loose, images)) else []
        chosen, shown = _of_split(images, fit), _of_split(shown, fit)
        if not any(map(is_loose, chosen)) and all(names.split_of(e.name) for e in chosen):
            chosen = prefer(chosen, lambda entry: not tensors.in_file(entry))  # the same data twice
    elif member in members:
        chosen = [entry for entry in images if entry.member == member]
        shown = [] if chosen else _of_split(pictures, fit)
    else:
        raise InklingError(f"There is no file {quoted(member)} among: {listed(members, 20)}.")
    for entry in chosen:
        if not tensors.in_file(entry) and (what := foreign.why_not_text(entry.name, entry.head)):
            raise InklingError(f"{entry.name} is {what}")

    kept = {picture.name for picture in shown}
    passed_over = [entry.member for entry in images if entry not in chosen]
    passed_over += [picture.name for picture in pictures if picture.name not in kept]
    passed_over += [entry.member for entry in others if is_loose(entry)]
    splits = _splits(images) + (_splits(pictures) if shown else [])
    has_test = not fit.like and len({*splits}) > 1 and bool({*splits} - {names.TRAINING, None})
    return Choice(chosen, shown, labels, members, passed_over, has_test)


def labels_for(images: str, labels: list[Entry], alone: bool) -> list[Entry]:
    """The files that may hold the labels of these images.

    Never those of the other split, which would fit just as well if it were as long.
    """
    split, *splits = names.splits_of([images, *(entry.name for entry in labels)])
    found = [
        entry
        for entry, own in zip(labels, splits, strict=True)
        if own == split or (alone and None in (own, split))
    ]
    found = prefer(found, lambda entry: names.says_labels(entry.name))
    found = prefer(found, lambda entry: _folder(entry.name) == _folder(images))
    return prefer(found, lambda entry: names.subject_of(entry.name) == names.subject_of(images))


def is_loose(entry: Entry) -> bool:
    """The user picked this very file."""
    return "/" not in entry.name


def prefer(items: list[Item], test: Callable[[Item], bool]) -> list[Item]:
    return [item for item in items if test(item)] or items


def _by_role(
    entries: Sequence[Entry], with_pictures: bool
) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """Those that hold images, those that may hold labels, and the rest."""
    images: list[Entry] = []
    labels: list[Entry] = []
    others: list[Entry] = []
    for entry in entries:
        says_labels = names.says_labels(entry.name)
        is_data = bool(_DATA_NAME.search(entry.member)) and not (says_labels or with_pictures)
        if tensor := tensors.in_file(entry):
            role = labels if tensor.holds_labels else images if tensor.row_shape else others
        elif is_data or (len(entries) == 1 and not (says_labels or with_pictures)):
            role = images  # if it is faulty, say so rather than read another
        elif foreign.why_not_text(entry.name, entry.head):
            role = others
        elif label_files.holds_images(entry, says_labels):
            role = images
        elif _NEVER_LABELS.search(entry.member.rpartition("/")[2]):
            role = others
        else:
            is_table = entry.name.lower().endswith((".csv", ".tsv"))
            role = labels if says_labels or is_table or is_loose(entry) else others
        role.append(entry)
    return images, labels, others


Named = TypeVar("Named", Entry, PictureFile)


def _of_split(items: list[Named], fit: Fit) -> list[Named]:
    splits = _splits(items)
    found = set(splits)
    if not fit.like:
        # In a download with both splits, the files that name neither are extras.
        whole_download = found > {names.TRAINING, None} and all("/" in item.name for item in items)
        wanted = [{names.TRAINING} if whole_download else {names.TRAINING, None}]
    else:
        wanted = [{names.TEST}, {names.VALIDATION}, {None, *{names.TRAINING} & {*fit.classes}}]
    best = next((kinds for kinds in wanted if kinds & found), found)
    return [item for item, split in zip(items, splits, strict=True) if split in best]


def _splits(items: list[Named]) -> list[str | None]:
    are_pictures = any(isinstance(item, PictureFile) for item in items[:1])
    return (names.splits_of_pictures if are_pictures else names.splits_of)([i.name for i in items])


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _no_images(labels: Entry) -> InklingError:
    return InklingError(
        f"{labels.name} holds labels, but no images. Pick it together with its images."
    )
