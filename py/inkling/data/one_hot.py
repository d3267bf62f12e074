"""Labels with a column for each class, of which one is set in every row."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from inkling.arrays import Array, Indices
from inkling.data.labels import distinctive
from inkling.data.numbers import number
from inkling.data.refusals import CellError

Rows = Sequence[Sequence[str]]

_WORDS = {"true": 1.0, "false": 0.0}  # as pandas.get_dummies writes them
_SERIAL_HEADING = re.compile(r"(v|column|col)?_?\d*", re.IGNORECASE)


def is_one_hot(rows: Rows) -> bool:
    return bool(rows) and len(rows[0]) > 1 and not _faulty(_values(rows)).any()


def positions(values: Array, cell_error: CellError) -> Indices:
    if (faulty := _faulty(values)).any():
        raise cell_error(int(faulty.argmax()), 0, "it is neither one label nor a one-hot row.")
    found: Indices = values.argmax(axis=1)
    return found


def labels(rows: Rows, headings: Sequence[str], cell_error: CellError) -> list[str]:
    """The classes are the headings, less what they share. Without any, they count from 0."""
    serial = all(map(_SERIAL_HEADING.fullmatch, headings)) or len(set(headings)) < len(headings)
    names = [str(column) for column in range(len(rows[0]))] if serial else distinctive(headings)
    return [names[column] for column in positions(_values(rows), cell_error).tolist()]


def _values(rows: Rows) -> Array:
    return np.array([[_value(cell) for cell in row] for row in rows], float)


@lru_cache(maxsize=64)
def _value(cell: str) -> float | None:
    return _WORDS.get(cell.lower(), number(cell))


def _faulty(values: Array) -> Array:
    """The others may be 0, or -1 as for a network with tanh at its end."""
    ones = values == 1
    faulty: Array = (ones.sum(axis=1) != 1) | ~(ones | (values == 0) | (values == -1)).all(axis=1)
    return faulty
