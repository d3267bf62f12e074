"""The one reader behind the page, the API and the CLI: files in, a `Dataset` out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from inkling.data import labelling, merging, orienting
from inkling.data.arrays import tensors
from inkling.data.choosing import Choice, choose, is_loose
from inkling.data.containers import Entry, PickedFile, unpack
from inkling.data.corrections import NO_CORRECTIONS, Corrections
from inkling.data.dataset import Dataset
from inkling.data.fit import NEW_DATA, Fit
from inkling.data.label_types import LabelType
from inkling.data.labels import likely_typos
from inkling.data.names import shared_folder
from inkling.data.numbers import Values
from inkling.data.refusals import NoLabels, listed, quoted
from inkling.data.tables.table import read_table
from inkling.errors import InklingError
from inkling.steps import Steps, stretch

if TYPE_CHECKING:
    from inkling.data.pictures.batches import Decoder


def read(
    files: Sequence[PickedFile],
    *,
    fit: Fit = NEW_DATA,
    corrections: Corrections = NO_CORRECTIONS,
    need_labels: bool | None = None,
    decoder: "Decoder | None" = None,
) -> Steps[Dataset]:
    """Read training data or, to `fit` a model, a test file. Several files are merged.

    Training data needs labels of two classes or more, unless `need_labels` is False.
    """
    need_labels = fit.like is None if need_labels is None else need_labels
    choice, parts = yield from _read_parts(files, fit, corrections, need_labels, decoder)
    if fit.like and any(part.labels is None for part in parts):
        parts = [_without_labels(part) for part in parts]
    dataset = merging.merge_files(merging.aligned(parts) if len(parts) > 1 else parts)
    dataset = _with_story(dataset, choice, parts)
    if need_labels:
        check_trainable(dataset)
    return _made_upright(dataset, fit, corrections)


def read_more(
    dataset: Dataset,
    files: Sequence[PickedFile],
    *,
    corrections: Corrections = NO_CORRECTIONS,
    decoder: "Decoder | None" = None,
) -> Steps[Dataset]:
    """Training data with the files' rows after its own."""
    choice, parts = yield from _read_parts(files, Fit.joining(dataset), corrections, True, decoder)
    for part in parts:
        merging.check_fits([dataset, part])
    before = dataset.with_source(notes=(), unread=())
    merged = merging.merge_files(merging.aligned([before, *parts], known=1))
    return _with_story(merged, choice, parts).with_source(members=(), has_test=False)


def read_arrays(
    images: Values,
    labels: "Values | None",
    *,
    fit: Fit = NEW_DATA,
    corrections: Corrections = NO_CORRECTIONS,
) -> Steps[Dataset]:
    """The same as `read`, for arrays in memory."""
    tensor = tensors.in_memory("The images array", images)
    dataset = yield from tensors.read_images(tensor, corrections, fit)
    return _made_upright((yield from _labelled(dataset, labels)), fit, corrections)


def read_frame(
    frame: object, labels: "Values | None", *, fit: Fit, corrections: Corrections, need_labels: bool
) -> Steps[Dataset]:
    """The same for a DataFrame. `labels` take the place of any that it has."""
    from inkling.data.tables import frames

    dataset = yield from frames.read_frame(frame, corrections, fit, need_labels and labels is None)
    dataset = yield from _labelled(dataset, labels)
    return _made_upright(
        dataset.with_notes(*likely_typos(dataset.class_counts())), fit, corrections
    )


def _labelled(dataset: Dataset, labels: "Values | None") -> Steps[Dataset]:
    if labels is None:
        return dataset
    labels = tensors.plain_labels(labels)
    dataset = yield from tensors.with_labels(dataset, tensors.in_memory("the labels array", labels))
    return dataset.with_label_type(LabelType.of(labels))


def check_trainable(dataset: Dataset) -> None:
    name = dataset.source.name or "The data"
    if dataset.labels is None:
        raise _no_labels(dataset)
    if len(dataset.classes) < 2:
        raise InklingError(
            f"{name} has a single class: every label is {quoted(dataset.classes[0])}. Training "
            "needs at least two. If the labels are elsewhere, correct the label column."
        )


def _read_parts(
    files: Sequence[PickedFile],
    fit: Fit,
    corrections: Corrections,
    need_labels: bool,
    decoder: "Decoder | None",
) -> Steps[tuple[Choice, list[Dataset]]]:
    """A dataset for each file of images, and one for all the pictures."""
    if not files:
        raise InklingError("No file was picked.")
    parts: list[Dataset] = []
    try:
        choice = choose(*unpack(files), fit, corrections.member)
        count = len(choice.images) + bool(choice.pictures)
        label_files = [] if corrections.label == "none" else choice.labels
        alone = len(choice.members) == 1 or count == 1 == len(label_files)
        only_hope = need_labels and count == 1 and not (label_files or fit.classes)
        for number, entry in enumerate(choice.images):
            steps = _read_entry(entry, fit, corrections, only_hope)
            part = yield from stretch(steps, number / count, (number + 1) / count)
            if part.labels is None:
                steps = labelling.from_label_file(part, entry.name, label_files, alone)
                part = yield from stretch(steps, (number + 1) / count, (number + 1) / count)
            if not is_loose(entry) and any(_is_copy(part, other) for other in parts):
                parts[-1] = parts[-1].with_notes(f"Left out {entry.member}, which is a copy.")
            else:
                parts.append(part)
                merging.check_fits(parts)
        if choice.pictures:
            from inkling.data.pictures.collection import read_pictures

            own_fit = Fit.joining(parts[0]) if parts and fit.side is None else fit
            steps = read_pictures(choice.pictures, own_fit, corrections, decoder)
            part = yield from stretch(steps, 1 - 1 / count, 1)
            folder = shared_folder([picture.name for picture in choice.pictures])
            steps = labelling.from_label_file(part, folder + "pictures", label_files, True)
            parts.append((yield from stretch(steps, 1, 1)))
    except MemoryError:
        raise InklingError(
            f"There is not enough memory to read {files[0][0]}. Use fewer rows."
        ) from None
    if corrections.label != "none":
        parts = labelling.from_file_names(parts, fit)
    if need_labels and (bare := [part for part in parts if part.labels is None]):
        raise _no_labels(bare[0])
    return choice, parts


def _read_entry(
    entry: Entry, fit: Fit, corrections: Corrections, need_labels: bool
) -> Steps[Dataset]:
    if tensor := tensors.in_file(entry):
        return tensors.read_images(tensor, corrections, fit)
    return read_table(entry, corrections, fit, need_labels)


def _is_copy(part: Dataset, other: Dataset) -> bool:
    """Some downloads hold each file twice."""
    same_labels = part.classes == other.classes and (
        part.labels is None or other.labels is None or np.array_equal(part.labels, other.labels)
    )
    return same_labels and np.array_equal(part.images, other.images)


def _without_labels(part: Dataset) -> Dataset:
    if part.labels is None:
        return part
    note = "Its labels were left out, because another file has none."
    return part.with_labels(None, ()).with_source(label="none").with_notes(note)


def _no_labels(dataset: Dataset) -> NoLabels:
    name, source = dataset.source.name or "The data", dataset.source
    if source.cropped is not None:
        cure = "Put each class's pictures in a folder of its name, or name them like 7_001.png"
        return NoLabels.of(name, cure)
    if source.form in ("IDX", "NumPy arrays"):
        return NoLabels.of(name, "Pick it together with its labels file")
    return NoLabels.of(name)


def _with_story(dataset: Dataset, choice: Choice, parts: Sequence[Dataset]) -> Dataset:
    notes = labelling.unused(choice.labels, parts)
    if any(part.source.label == labelling.FILE_NAMES for part in parts):
        notes.append("Each file without labels took its class from its name.")
    if choice.passed_over:
        read = [entry.member for entry in choice.images] + ["the pictures"] * bool(choice.pictures)
        notes.append(f"These rows are from {listed(read)}, and not {listed(choice.passed_over)}.")
    dataset = dataset.with_notes(*notes, *likely_typos(dataset.class_counts()))
    return dataset.with_source(members=choice.members, has_test=choice.has_test)


def _made_upright(dataset: Dataset, fit: Fit, corrections: Corrections) -> Dataset:
    """As the user says, else as the model's data, else by eye. A model then judges for itself."""
    dark_on_light, transposed = corrections.dark_on_light, corrections.transposed
    given = {"dark_on_light": dark_on_light, "transposed": transposed}
    settled = tuple(name for name, value in given.items() if value is not None)
    like = None if dataset.source.cropped is not None else fit.like  # pictures show how they lie
    if dark_on_light is None:
        dark_on_light = like.dark_on_light if like else orienting.is_dark_on_light(dataset)
    dataset = dataset.seen_as(dark_on_light=dark_on_light, transposed=False)
    if transposed is None:
        transposed = like.transposed if like else bool(orienting.is_transposed(dataset))
    dataset = dataset.seen_as(dark_on_light=dark_on_light, transposed=transposed)
    notes = [] if fit.like else orienting.digits_from_one(dataset)
    return dataset.with_notes(*notes).with_source(settled=settled)
