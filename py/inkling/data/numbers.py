"""Rows of text to rows of numbers. The plainer the spelling, the faster it goes."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from inkling.data.integers import small_integers

if TYPE_CHECKING:
    from numpy.typing import NDArray

Values: TypeAlias = "NDArray[Any]"


def number(cell: str) -> float | None:
    """The value of one cell, which may have a decimal comma."""
    try:
        return None if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return None


def parse_rows(rows: list[str], separator: str, width: int) -> "Values | None":
    """A (rows, width) array, or None if some row has to be looked at cell by cell."""
    if not all(map(str.strip, rows)):
        return None
    if rows[0].replace(separator, "").isdigit():
        integers = small_integers(rows, separator, width)
        if integers is not None:
            return integers
    if separator != ",":
        rows = [row.replace(",", ".") for row in rows]
    gap = None if separator == " " else separator  # a run of spaces is one separator
    try:
        values = np.loadtxt(rows, np.float32, comments=None, delimiter=gap, ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(rows), width) else None
