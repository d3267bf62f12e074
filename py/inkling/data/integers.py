"""The fast way through the usual table, whose cells have one to three digits.

Pyodide's NumPy has no SIMD, but arithmetic on a uint64 handles eight characters at once. So this
works out, at every character, the number that would end there, and then keeps only the numbers at
the separators. That beats np.loadtxt, which reads every other table.
"""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Lanes: TypeAlias = "NDArray[np.uint64]"  # eight characters in each element

_EACH = 0x0101010101010101  # times a byte: that byte in every lane
_LOOK_BACK = 4
_ROW_END = 999  # a cell added to each row, to check that the rows are equally long


def small_integers(rows: list[str], separator: str, width: int) -> "NDArray[np.uint16] | None":
    """The rows as `width` numbers each, or None if they are anything else."""
    row_end = f"{separator}{_ROW_END}{separator}"
    # Digits pad the end, because a number counts only where a separator follows it.
    text = row_end.join([separator * _LOOK_BACK + rows[0], *rows[1:], "0" * 16])
    if not text.isascii():
        return None
    characters = np.frombuffer(text.encode(), np.uint64, len(text) // 8)
    numerals = characters ^ _each("0")
    below_ten = (_each("\x89") - numerals) >> 7 & _EACH  # 0x89 - 9 is the last to keep bit 7
    is_digit = below_ten * 0xFF
    digits = numerals & is_digit

    def back(lanes: Lanes, places: int) -> Lanes:
        """For each character, what `lanes` holds so many places before it."""
        start = _LOOK_BACK - places
        return lanes.view(np.uint8)[start : start - 8].copy().view(np.uint64)

    inside, has_tens = back(is_digit, 0), back(is_digit, 2)
    faults = back(characters, 0) ^ _each(separator)  # some other character
    faults |= ~back(is_digit, 1)  # an empty cell
    faults |= has_tens & back(is_digit, 3) & back(is_digit, 4)  # a fourth digit
    if (faults & ~inside).max():
        return None

    def at_separators(lanes: Lanes) -> "NDArray[np.uint8]":
        return np.frombuffer((lanes | inside).tobytes().translate(None, b"\xff"), np.uint8)

    values = at_separators(back(digits, 3) & has_tens) * np.uint16(100)
    values += at_separators(back(digits, 2) * 10 + back(digits, 1))
    if len(values) != len(rows) * (width + 1):
        return None
    table = values.reshape(len(rows), width + 1)
    numbers, ends = table[:, :-1], table[:, -1]
    return numbers if (ends == _ROW_END).all() and numbers.max() < _ROW_END else None


def _each(character: str) -> int:
    return ord(character) * _EACH
