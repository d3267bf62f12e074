"""A model's answers on a dataset: the submission, the report and the measures."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from inkling.arrays import Array, Floats, Indices
from inkling.data.dataset import Dataset
from inkling.data.label_types import AS_FOUND, LabelType
from inkling.data.writing import to_csv
from inkling.errors import InklingError
from inkling.models.accuracy import Accuracy, describe
from inkling.models.mismatches import label_notes


class ReportRow(NamedTuple):
    id: str  # the file's own id, or the row's number
    result: str
    expected: str
    right: int  # so far, this row included
    seen: int
    confidence: float


class Results:
    """`answers` and `expected` are positions in `classes`: the model's, then the file's others."""

    def __init__(
        self,
        dataset: Dataset,
        classes: Sequence[str],
        probabilities: Floats,
        rows: Indices | None = None,
        label_type: LabelType = AS_FOUND,
    ) -> None:
        """`rows` are the dataset's places in its file, if it is only a part of that."""
        self.dataset, self._class_labels = dataset, label_type.labels(classes)
        self.row_numbers: Indices = (np.arange(len(dataset)) if rows is None else rows) + 1
        self.probabilities = probabilities
        self.answers: Indices = probabilities.argmax(axis=1)
        self.confidence: Floats = probabilities.max(axis=1)
        self.unknown_classes = tuple(name for name in dataset.classes if name not in classes)
        self.classes = (*classes, *self.unknown_classes)

    def __repr__(self) -> str:
        if self.labelled:
            return f"<Results, accuracy {describe(self.accuracy)}>"
        return f"<Results for {len(self.dataset):,} unlabelled images>"

    def _repr_html_(self) -> str:
        from inkling.models.summaries import results_html

        return results_html(self)

    @property
    def labelled(self) -> bool:
        return self.dataset.labels is not None

    @property
    def labels(self) -> Array:
        """The answer for each row, in the type of the labels that the model was trained on."""
        return self._class_labels[self.answers]

    @property
    def texts(self) -> list[str]:
        """The answer for each row, as text."""
        return [self.classes[answer] for answer in self.answers.tolist()]

    @cached_property
    def ids(self) -> Sequence[str]:
        """The file's own ids, or the rows' numbers from 1."""
        return self.dataset.ids or list(map(str, self.row_numbers.tolist()))

    def least_sure(self, count: int) -> Indices:
        return np.argsort(self.confidence, kind="stable")[:count]

    def submission_csv(self) -> bytes:
        """The answers as Kaggle wants them."""
        numbered = self.dataset.ids is None or self.dataset.source.id_name.lower() == "imageid"
        header = ["ImageId", "Label"] if numbered else ["id", "label"]
        return to_csv(header, zip(self.ids, self.texts, strict=True))

    # Everything below needs a labelled dataset.

    @cached_property
    def expected(self) -> Indices:
        if self.dataset.labels is None:
            name = self.dataset.source.name or "The data"
            raise InklingError(f"{name} has no labels to check the answers against.")
        return self.dataset.labels_among(self.classes)

    @cached_property
    def right_so_far(self) -> Indices:
        return np.cumsum(self.answers == self.expected, dtype=np.intp)

    @property
    def right(self) -> int:
        return int(self.right_so_far[-1])

    @cached_property
    def accuracy(self) -> Accuracy:
        return Accuracy.of(self.answers, self.expected)

    @cached_property
    def confusion(self) -> Indices:
        """Counts of rows, by [expected class, answered class]."""
        size = len(self.classes)
        cells = self.expected * size + self.answers
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def notes(self) -> list[str]:
        """On labels that the model lacks, or that it has under other names."""
        known = len(self.classes) - len(self.unknown_classes)
        return label_notes(self.confusion, self.classes, known)

    def precision(self) -> list[Accuracy | None]:
        """Per class, the share of such answers that were right; None if it was never answered."""
        return self._right_share(self.confusion.sum(axis=0))

    def recall(self) -> list[Accuracy | None]:
        """Per class, the share of its rows that were found; None if it has no rows."""
        return self._right_share(self.confusion.sum(axis=1))

    def _right_share(self, totals: Indices) -> list[Accuracy | None]:
        pairs = zip(self.confusion.diagonal().tolist(), totals.tolist(), strict=True)
        return [Accuracy(right / total, total) if total else None for right, total in pairs]

    def rows_in_cell(self, expected: int, answer: int) -> Indices:
        """The rows behind one cell of the confusion matrix, the surest first."""
        return self._surest_first(
            np.flatnonzero((self.expected == expected) & (self.answers == answer))
        )

    def confident_mistakes(self, count: int) -> Indices:
        return self._surest_first(np.flatnonzero(self.answers != self.expected))[:count]

    def _surest_first(self, rows: Indices) -> Indices:
        return rows[np.argsort(-self.confidence[rows], kind="stable")]

    def report(
        self, start: int = 0, stop: int | None = None, wrong_only: bool = False
    ) -> Iterator[ReportRow]:
        shown = self.answers != self.expected if wrong_only else np.ones(len(self.dataset), bool)
        for row in np.flatnonzero(shown)[start:stop].tolist():
            yield ReportRow(
                self.ids[row],
                self.classes[self.answers[row]],
                self.classes[self.expected[row]],
                int(self.right_so_far[row]),
                row + 1,
                round(float(self.confidence[row]), 4),
            )

    def report_csv(self, wrong_only: bool = False) -> bytes:
        return to_csv(ReportRow._fields, self.report(wrong_only=wrong_only))
