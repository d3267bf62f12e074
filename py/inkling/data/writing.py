"""The CSV files that Inkling writes. Users' text in them stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from inkling.data.dataset import Dataset

# A sign alone, or a plain number such as -1, does nothing in a spreadsheet.
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)'*\s*[-+=@＝＋－＠].", re.DOTALL)


def as_text(cell: str) -> str:
    """Put the spreadsheets' own mark for text, an apostrophe, before a would-be formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def without_text_mark(cell: str) -> str:
    """Undo `as_text`, so that our own files read back as they were."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode(errors="replace")  # a file's name may not be valid Unicode


def training_csv(dataset: Dataset) -> bytes:
    """A labelled dataset as Kaggle's train.csv: upright, light on dark, from 0 to 255."""
    if dataset.labels is None:
        raise ValueError("A train.csv needs labels.")
    images = dataset.upright(slice(None))
    return to_csv(
        ["label", *(f"pixel{index}" for index in range(dataset.side**2))],
        (
            [dataset.classes[label], *image.ravel().tolist()]
            for label, image in zip(dataset.labels, images, strict=True)
        ),
    )
