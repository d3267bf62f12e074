"""Rows of text to rows of numbers. The plainer the spelling, the faster it goes."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Values: TypeAlias = "NDArray[Any]"

_END_OF_CELL, _END_OF_ROW, _OTHER = 10, 11, 15  # codes for characters; 0 to 9 are the digits
_NOT_SMALL = 1000
_DRESSED_NUMBER = re.compile(r'( ?"?)\d{1,3}((?:\.0+)?"?)')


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
    text = "\n".join(rows) + "\n"
    if separator != ",":
        text = text.replace(",", ".")
    values = _small_whole_numbers(text, separator, len(rows), width)
    if values is None:
        values = _any_numbers(text, separator)
    return values if values is not None and values.shape == (len(rows), width) else None


def _any_numbers(text: str, separator: str) -> "Values | None":
    if '"' in text:  # np.loadtxt sees a quotation mark only at the very start of a cell
        text = text.replace(f'{separator} "', f'{separator}"')
    try:
        return np.loadtxt(
            [row.lstrip(" ") for row in text.split("\n")],
            np.float32,
            delimiter=None if separator == " " else separator,
            comments=None,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        return None


def _small_whole_numbers(text: str, separator: str, rows: int, width: int) -> "Values | None":
    """Read cells of one to three digits by looking up the four characters before each cell's end.

    Nearly every file is like that, and np.loadtxt needs more than twice as long for it.
    """
    first = _DRESSED_NUMBER.fullmatch(text[:16].partition(separator)[0])
    if not first or not text.isascii():
        return None
    before, after = first.groups()
    if before or after:  # such as "12" or 12.0 throughout
        text = text.replace(after + separator + before, separator)
        text = text.replace(after + "\n" + before, "\n")
        text = text.removeprefix(before)[:-1].removesuffix(after) + "\n"
    coded = ("\n" * 4 + text).encode().translate(_codes(separator))
    if _OTHER in coded:
        return None
    codes = np.frombuffer(coded, np.uint8, offset=4)
    ends = np.flatnonzero(codes >= _END_OF_CELL)
    if len(ends) != rows * width or (codes[ends[width - 1 :: width]] != _END_OF_ROW).any():
        return None
    windows = np.ndarray(len(codes), "<u4", coded, strides=(1,))[ends]
    windows |= windows >> 12  # four codes of four bits each, now in the lower half
    windows &= 0xFFFF
    values = _value_of_window().take(windows.view(np.int32))
    return values.reshape(rows, width) if values.max() < _NOT_SMALL else None


@cache
def _codes(separator: str) -> bytes:
    known = {str(digit): digit for digit in range(10)} | {
        separator: _END_OF_CELL,
        "\n": _END_OF_ROW,
    }
    return bytes(known.get(chr(byte), _OTHER) for byte in range(256))


@cache
def _value_of_window() -> "NDArray[np.uint16]":
    """Indexed by the codes of the units, hundreds, tens and thousands, as the shift packs them."""
    units, hundreds, tens, thousands = np.ogrid[:16, :16, :16, :16]
    three_digits = np.where(thousands < 10, _NOT_SMALL, 100 * hundreds)
    above_units = np.where(tens < 10, 10 * tens + np.where(hundreds < 10, three_digits, 0), 0)
    return np.where(units < 10, units + above_units, _NOT_SMALL).astype(np.uint16).ravel()
