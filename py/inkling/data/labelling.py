"""Labels that are not among a file's own columns: in a file of their own, or in its name."""

from collections.abc import Sequence

import numpy as np

from inkling.data import names
from inkling.data.arrays import tensors
from inkling.data.choosing import is_loose, labels_for, prefer
from inkling.data.containers import Entry
from inkling.data.dataset import Dataset
from inkling.data.fit import Fit
from inkling.data.labels import class_name, from_texts
from inkling.data.refusals import listed
from inkling.data.tables import label_files
from inkling.errors import InklingError
from inkling.steps import Steps

FILE_NAMES = "the files' names"


def from_label_file(dataset: Dataset, path: str, files: list[Entry], alone: bool) -> Steps[Dataset]:
    """The dataset with the labels that belong to it, or as it is if none of the files does."""
    found: dict[Entry, tensors.Tensor | label_files.LabelTable] = {}
    for entry in labels_for(path, files, alone):
        found[entry] = tensors.in_file(entry) or (yield from label_files.read_label_table(entry))

    def fits(entry: Entry) -> bool:
        labels = found[entry]
        if isinstance(labels, tensors.Tensor):
            return dataset.labels is None and labels.rows == len(dataset)
        if dataset.labels is not None:  # names are a guess, which a list of the pictures overrules
            return label_files.names_images(labels, dataset)
        return label_files.fits(labels, dataset)

    def is_meant(entry: Entry) -> bool:
        """Then it is refused if it doesn't fit, and not passed over."""
        is_array = isinstance(found[entry], tensors.Tensor)
        clear = is_loose(entry) or is_array or names.says_labels(entry.name)
        return clear and alone and dataset.labels is None

    likely = prefer([entry for entry in found if fits(entry) or is_meant(entry)], fits)
    if len({names.subject_of(entry.name.rpartition("/")[2]) for entry in likely}) > 1 or (
        len(likely) > 1 and not alone and names.split_of(path) is None
    ):
        options = " or ".join(entry.member for entry in likely[:4])
        raise InklingError(
            f"The labels of {dataset.source.name} could be {options}. Keep only one of them."
        )
    if not likely:
        return dataset
    labels = found[likely[0]]
    if isinstance(labels, tensors.Tensor):
        return (yield from tensors.with_labels(dataset, labels))
    return label_files.with_labels(dataset, labels)


def from_file_names(parts: Sequence[Dataset], fit: Fit) -> list[Dataset]:
    """Files without labels each hold the class that they are named for, where that can be meant."""
    bare = [part for part in parts if part.labels is None and part.source.cropped is None]
    paths = [part.source.name for part in bare]
    classes = dict(
        zip(bare, map(class_name, names.classes_from(paths) if bare else []), strict=True)
    )
    if fit.like:
        meant = set(classes.values()) <= set(fit.classes) and len(bare) == len(parts)
        meant &= len(bare) > 1 or not any(map(str.isdigit, classes.values()))
    else:
        several = len(parts) > 1 or bool(fit.classes)
        meant = several and not any(map(_is_named_as_data, paths, classes.values()))
    if not bare or not meant:
        return list(parts)

    def labelled(part: Dataset) -> Dataset:
        _, own = from_texts([classes[part]], lambda _: part.source.name)
        labels = np.zeros(len(part), np.intp) if own else None
        return part.with_labels(labels, own).with_source(label=FILE_NAMES, label_options={})

    return [labelled(part) if part in classes else part for part in parts]


def unused(files: list[Entry], parts: Sequence[Dataset]) -> list[str]:
    """A note on files that the user picked as labels, but that gave none."""
    used = {part.source.label for part in parts}
    splits = {names.split_of(part.source.name) for part in parts} | {None}
    left = [e.name for e in files if is_loose(e) and names.split_of(e.name) in splits]
    left = [name for name in left if name not in used]
    return [f"Took no labels from {listed(left)}."] if left else []


def _is_named_as_data(path: str, name: str) -> bool:
    """Such as test.csv or x_train_1.npy. Quick, Draw! has a class called train."""
    own = names.split_of(path.rpartition("/")[2])
    return own is not None and not (name == names.TRAINING and path.endswith(".npy"))
