"""A dataset as the page keeps it: a line of JSON, a byte per label, then a byte per pixel."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import IO

import numpy as np

from inkling.arrays import Pixels
from inkling.data.dataset import Conventions, Dataset, Source
from inkling.errors import InklingError

VERSION = 2
_PIECE = 1 << 22  # bytes; no second copy of a large dataset is ever needed


def to_pieces(dataset: Dataset) -> Iterator[bytes]:
    """The stored form, in pieces to be joined."""
    head = {
        "version": VERSION,
        "rows": len(dataset),
        "side": dataset.side,
        "classes": None if dataset.labels is None else dataset.classes,
        "conventions": asdict(dataset.conventions),
        "ids": dataset.ids,
        "source": asdict(dataset.source),
    }
    yield json.dumps(head).encode() + b"\n"
    if dataset.labels is not None:
        yield dataset.labels.astype(np.uint8).tobytes()
    step = _PIECE // dataset.side**2
    for start in range(0, len(dataset), step):
        yield dataset.images[start : start + step].tobytes()


def from_file(file: IO[bytes]) -> Dataset:
    try:
        head = json.loads(file.readline())
        if head["version"] <= VERSION:
            rows, side, classes, source = (head[k] for k in ("rows", "side", "classes", "source"))
            labels = None if classes is None else _read_bytes(file, rows).astype(np.intp)
            lists = {k: tuple(v) for k, v in source.items() if isinstance(v, list)}
            return Dataset(
                _read_bytes(file, rows * side * side).reshape(rows, side, side),
                labels,
                tuple(classes or ()),
                Conventions(**head["conventions"]),
                head["ids"] and tuple(head["ids"]),
                Source(**source | lists),
            )
    except (ValueError, KeyError, TypeError, EOFError) as error:
        raise InklingError("The stored data is damaged. Pick its file again.") from error
    raise InklingError("A newer Inkling stored this data. Update, or pick its file again.")


def _read_bytes(file: IO[bytes], count: int) -> Pixels:
    values = np.empty(count, np.uint8)
    for start in range(0, count, _PIECE):
        room = values[start : start + _PIECE]
        piece = file.read(len(room))
        if len(piece) < len(room):
            raise EOFError
        room[:] = np.frombuffer(piece, np.uint8)
    return values
