"""The fast way through the usual table, whose cells have one to three digits.

Pyodide's NumPy has no SIMD, but arithmetic on a uint64 handles eight characters at once. Each
cell's value is worked out in the place of its last two characters, and all others are deleted:

    text      2    5    3    ,    7    ,
    bytes     -    -    53   2    7    0
    values              253       7

That beats np.loadtxt, which reads every other table.
"""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Lanes: TypeAlias = "NDArray[np.uint64]"  # eight characters in each element

_EACH = 0x0101010101010101  # times a byte: that byte in every lane
_LOW_OF_PAIR = 0x00FF00FF00FF00FF
_ROW_END = 999  # a cell added to each row, to check that the rows are equally long


def small_integers(rows: list[str], separator: str, width: int) -> "NDArray[np.uint16] | None":
    """The rows as `width` numbers each, or None if they are anything else."""
    text = f"{separator}{_ROW_END}{separator}".join([*rows, ""])
    if not text.isascii() or text[0] == separator:
        return None
    filler = (("0" + separator) * 8)[: 8 + -len(text) % 8]  # to whole elements, here and below
    digits = np.frombuffer((text + filler).encode(), np.uint64) ^ _each("0")
    is_digit = _each("\x89") - digits  # bit 7 survives for 0 to 9 only
    is_digit >>= 7
    is_digit &= _EACH
    is_digit *= 0xFF
    is_end = ~is_digit
    next_is_digit = _moved(is_digit, -1, fill=0xFF)
    not_last = is_digit & next_is_digit

    faults = digits ^ (_each(separator) ^ _each("0"))  # some other character
    faults |= ~next_is_digit  # an empty cell
    faults &= is_end
    faults |= not_last & _moved(not_last, 2)  # four digits
    if faults.max():
        return None

    digits &= is_digit
    lanes = _moved(digits, 1)
    lanes *= 10
    lanes += digits
    lanes &= is_digit
    lanes |= _moved(digits & not_last, 3) & is_end
    lanes |= not_last
    kept = lanes.tobytes().translate(None, b"\xff")

    count = len(rows) * (width + 1)
    if len(kept) // 2 != count + len(filler) // 2:
        return None
    pairs = np.frombuffer(kept, np.uint64, len(kept) // 8)
    values = pairs >> 8 & _LOW_OF_PAIR
    values *= 100
    values += pairs & _LOW_OF_PAIR
    table = values.view("<u2")[:count].reshape(len(rows), width + 1)
    numbers, ends = table[:, :-1], table[:, -1]
    return numbers if (ends == _ROW_END).all() and numbers.max() < _ROW_END else None


def _each(character: str) -> np.uint64:
    return np.uint64(ord(character) * _EACH)


def _moved(lanes: Lanes, places: int, fill: int = 0) -> Lanes:
    """For each character, what `lanes` holds so many places before it."""
    old = lanes.view(np.uint8)
    edge = np.full(abs(places), fill, np.uint8)
    parts = (edge, old[:-places]) if places > 0 else (old[-places:], edge)
    return np.concatenate(parts).view(np.uint64)
