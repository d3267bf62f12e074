"""The CSV files that Inkling writes. Users' text in them stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inkling.data.dataset import Dataset
from inkling.errors import InklingError

_PIXELS_PER_PIECE = 1 << 19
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
    return b"".join(training_csv_pieces(dataset))


def training_csv_pieces(dataset: Dataset) -> Iterator[bytes]:
    if dataset.labels is None:
        raise InklingError(f"{dataset.source.name or 'The data'} has no labels for a train.csv.")
    yield to_csv(["label", *(f"pixel{index}" for index in range(dataset.side**2))], [])
    names = [to_csv([as_text(name)], [])[:-1] for name in dataset.classes]
    # Each value's text with its comma, filled up to four bytes with zeros that are then deleted.
    cells = np.array([f",{value}" for value in range(256)], "S4").view(np.uint32)
    step = _PIXELS_PER_PIECE // dataset.side**2
    for start in range(0, len(dataset), step):
        rows = slice(start, start + step)
        texts = cells[dataset.upright(rows)]
        yield b"".join(
            names[label] + text.tobytes().translate(None, b"\0") + b"\n"
            for label, text in zip(dataset.labels[rows].tolist(), texts, strict=True)
        )
