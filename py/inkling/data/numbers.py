"""Rows of text to rows of numbers. The plainer the spelling, the faster it goes."""

import re
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from inkling.data.integers import small_integers

if TYPE_CHECKING:
    from numpy.typing import NDArray

Values: TypeAlias = "NDArray[Any]"

_COMMA_IN_QUOTES = re.compile(r',(?=\d+")')
_SMALL_INTEGER = re.compile(r'( ?"?)\d{1,3}((?:\.0+)?"?)')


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
    if separator != ",":
        rows = [row.replace(",", ".") for row in rows]
    if first := _SMALL_INTEGER.fullmatch(rows[0][:16].partition(separator)[0]):
        before, after = first.groups()
        bare = (
            [_undress(row, before, after, separator) for row in rows] if before or after else rows
        )
        if (integers := small_integers(bare, separator, width)) is not None:
            return integers
    values = _any_numbers(rows, separator)
    return values if values is not None and values.shape == (len(rows), width) else None


def _undress(row: str, before: str, after: str, separator: str) -> str:
    """Take off what surrounds every number, such as the quotes of "12" or the end of 12.0."""
    return (
        row.replace(after + separator + before, separator).removeprefix(before).removesuffix(after)
    )


def _any_numbers(rows: list[str], separator: str) -> "Values | None":
    rows = [_tidy_quotes(row, separator) if '"' in row else row for row in rows]
    delimiter = None if separator == " " else separator
    try:
        return np.loadtxt(
            rows, np.float32, comments=None, delimiter=delimiter, quotechar='"', ndmin=2
        )
    except ValueError:
        return None


def _tidy_quotes(row: str, separator: str) -> str:
    """np.loadtxt wants no space before a quotation mark, and a point in "0,5"."""
    return _COMMA_IN_QUOTES.sub(".", row.lstrip().replace(f'{separator} "', f'{separator}"'))
