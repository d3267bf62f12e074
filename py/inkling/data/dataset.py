"""Square grey images with their labels, and how they were read."""

from collections.abc import Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from inkling.arrays import Indices, Pixels
from inkling.data.label_types import AS_FOUND, LabelType

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HASHED_AT_ONCE = 1 << 17  # bytes; the working copy stays in the processor's cache


@dataclass(frozen=True)
class Conventions:
    """How a file stores its images. A model keeps these to read test files the same way."""

    full_scale: float = 255  # the value in the file that stands for 255
    dark_on_light: bool = False
    transposed: bool = False

    @property
    def orientation(self) -> dict[str, bool]:
        """As `Dataset.seen_as` takes it, and the page stores it."""
        return {"dark_on_light": bool(self.dark_on_light), "transposed": bool(self.transposed)}

    def upright(self, images: Pixels) -> Pixels:
        """Turn images as stored into light ink on black, the right way round."""
        if self.dark_on_light:
            images = ~images
        return images.swapaxes(-1, -2) if self.transposed else images


@dataclass(frozen=True)
class Source:
    """Where a dataset came from and how it was read, in words for the user."""

    name: str = ""  # the file, or "archive.zip/member"
    form: str = ""  # such as "comma-separated table with a header"
    label: str = "none"  # the label's column, as `Corrections.label` takes it
    label_options: dict[str, str] = field(default_factory=dict)  # such values, each in words
    id_name: str = ""  # the heading of the ids' column
    members: tuple[str, ...] = ()  # the files that `Corrections.member` can choose from
    notes: tuple[str, ...] = ()  # whatever was skipped or guessed
    lowest: float = 0  # the value in the file that stands for 0
    cropped: bool | None = None  # whether pictures were cropped as writing; None for other files
    unread: tuple[str, ...] = ()  # for each picture that was left out, why
    has_test: bool = False  # a test file lies beside it
    settled: tuple[str, ...] = ()  # which of "dark_on_light" and "transposed" the user has set


@dataclass(frozen=True, eq=False)
class Dataset:
    """Images as the file has them, on the 0-255 scale."""

    images: Pixels  # (rows, side, side)
    labels: Indices | None  # positions in `classes`; None for an unlabelled file
    classes: tuple[str, ...]
    conventions: Conventions = field(default_factory=Conventions)
    ids: tuple[str, ...] | None = None  # the file's own name for each row
    source: Source = field(default_factory=Source)
    label_type: LabelType = AS_FOUND

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        labels = "unlabelled" if self.labels is None else f"{len(self.classes)} classes"
        return f"<Dataset of {len(self):,} images, {self.side} × {self.side}, {labels}>"

    def _repr_html_(self) -> str:
        from inkling.data.summaries import dataset_html

        return dataset_html(self)

    @property
    def side(self) -> int:
        return int(self.images.shape[1])

    def upright(self, rows: Indices | slice) -> Pixels:
        """The given rows as the network sees them."""
        return self.conventions.upright(self.images[rows])

    def take(self, rows: Indices | slice) -> "Dataset":
        """Some of the rows, with the same classes and conventions."""
        ids = self.ids and tuple(self.ids[row] for row in np.arange(len(self))[rows])
        labels = None if self.labels is None else self.labels[rows]
        return replace(self, images=self.images[rows], labels=labels, ids=ids)

    def seen_as(self, *, dark_on_light: bool, transposed: bool) -> "Dataset":
        """The same pixels with another polarity and orientation. Nothing is copied."""
        conventions = Conventions(self.conventions.full_scale, dark_on_light, transposed)
        return self._changed(conventions=conventions)

    def with_labels(self, labels: Indices | None, classes: tuple[str, ...]) -> "Dataset":
        return self._changed(labels=labels, classes=classes)

    def with_label_type(self, label_type: LabelType) -> "Dataset":
        return self._changed(label_type=label_type)

    def with_source(self, **fields: Any) -> "Dataset":
        return self._changed(source=replace(self.source, **fields))

    def with_notes(self, *notes: str) -> "Dataset":
        return self.with_source(notes=(*self.source.notes, *notes))

    def _changed(self, **fields: object) -> "Dataset":
        changed = copy(self)  # unlike `replace`, it keeps what was computed from the pixels
        vars(changed).update(fields)
        return changed

    def labels_among(self, classes: Sequence[str]) -> Indices:
        """The labels as positions in other classes, with -1 for one that is not there."""
        assert self.labels is not None
        numbers = {name: number for number, name in enumerate(classes)}
        return np.array([numbers.get(name, -1) for name in self.classes], np.intp)[self.labels]

    def spread(self, count: int) -> Indices:
        """At most `count` rows from all over the file, which may be sorted by label."""
        return np.linspace(0, len(self) - 1, min(count, len(self))).astype(np.intp)

    def examples(self, count: int) -> Indices:
        """At most `count` rows to show: the first of each class, then the second, and so on."""
        if self.labels is None:
            return np.arange(min(count, len(self)))
        firsts = [
            np.flatnonzero(self.labels == label)[:count] for label in range(len(self.classes))
        ]
        turns = np.concatenate([np.arange(len(rows)) for rows in firsts])
        return np.concatenate(firsts)[np.argsort(turns, kind="stable")[:count]]

    def class_counts(self) -> dict[str, int]:
        if self.labels is None:
            return {}
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @cached_property
    def pixel_sum(self) -> int:
        return int(self.images.sum(axis=(1, 2), dtype=np.uint32).sum(dtype=np.uint64))

    def summary(self) -> dict[str, Any]:
        """What the data holds, ready for JSON."""
        return {
            "rows": len(self),
            "width": self.side,
            "height": self.side,
            "classes": self.class_counts(),
            "pixel_sum": self.pixel_sum,
        }

    def how_read(self) -> dict[str, Any]:
        """The choices that the reader made, ready for JSON."""
        return asdict(self.source) | asdict(self.conventions)

    def row_hashes(self) -> "NDArray[np.uint64]":
        """A 64-bit digest per image, to recognise rows that a model was trained on.

        It is the dot product, modulo 2**64, of the image's 32-bit words with fixed keys.
        Model files hold these digests, so the function must never change.
        """
        return self._row_hashes

    @cached_property
    def _row_hashes(self) -> "NDArray[np.uint64]":
        size = self.side**2
        keys = _hash_keys(-(-size // 4))
        step = _HASHED_AT_ONCE // size
        padded = np.zeros((step, 4 * len(keys)), np.uint8)
        hashes = np.empty(len(self), np.uint64)
        for start in range(0, len(self), step):
            rows = self.images[start : start + step].reshape(-1, size)
            padded[: len(rows), :size] = rows
            words = padded[: len(rows)].view("<u4").astype(np.uint64)
            hashes[start : start + step] = np.einsum("rw,w->r", words, keys)
        return hashes


def _hash_keys(count: int) -> "NDArray[np.uint64]":
    """The first numbers of SplitMix64, made odd. NumPy's generators may change; this can't."""
    keys = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> 27)) * np.uint64(0x94D049BB133111EB)
    return ((keys ^ (keys >> 31)) | np.uint64(1)).astype(np.uint64)
