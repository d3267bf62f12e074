"""Many small JPEGs as one tall JPEG, as `png_sheets` does for PNGs.

A restart marker makes a decoder begin afresh. So pictures with the same tables can follow each
other, with one between each two, and nothing has to be decoded to join them.
"""

import re
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from inkling.arrays import Pixels
from inkling.data.limits import LARGEST_SIDE
from inkling.data.pictures.png_sheets import MOST_ROWS

_START, _END = b"\xff\xd8", b"\xff\xd9"
_SEGMENT = struct.Struct(">HH")
_BASELINE, _SCAN, _RESTART_INTERVAL, _COMMENT = 0xFFC0, 0xFFDA, 0xFFDD, 0xFFFE
_PLAIN = (0xFFE0, 0xFFDB, 0xFFC4, _BASELINE)  # JFIF, the two kinds of table, and the size
_MARKER = re.compile(rb"\xff[^\0]")


class Kind(NamedTuple):
    """What the JPEGs on one sheet have in common."""

    width: int
    height: int
    pitch: int  # the height in whole blocks
    top: bytes  # the file up to its height
    rest: bytes  # and from there up to the pixels

    def room(self, most_pixels: int) -> int:
        return min(MOST_ROWS, most_pixels // self.width) // self.pitch

    def join(self, pictures: Sequence[bytes]) -> bytes:
        parts = [self.top, (len(pictures) * self.pitch).to_bytes(2), self.rest]
        for at, picture in enumerate(pictures):
            parts += [picture, bytes([0xFF, 0xD0 + at % 8])]
        return b"".join([*parts[:-1], _END])

    def cut(self, rgba: Pixels) -> Pixels:
        return rgba.reshape(-1, self.pitch, self.width, 4)[:, : self.height]


def take_apart(data: bytes) -> tuple[Kind, bytes] | None:
    """A plain, whole, small JPEG's kind and its coded pixels. Any other goes to the decoder."""
    if not (data.startswith(_START) and data.endswith(_END)):
        return None
    place, marker, segments = 2, 0, []
    try:
        while marker != _SCAN:
            marker, length = _SEGMENT.unpack_from(data, place)
            if marker not in (*_PLAIN, _SCAN, _COMMENT):
                return None
            if marker != _COMMENT:
                segments.append(data[place : place + 2 + length])
            place += 2 + length
        kind = _kind(tuple(segments))
    except struct.error:
        return None
    if kind is None or _MARKER.search(data, place, len(data) - 2):
        return None
    return kind, data[place:-2]


@lru_cache(maxsize=16)
def _kind(segments: tuple[bytes, ...]) -> Kind | None:
    *tables, scan = segments
    frames = [table for table in tables if int.from_bytes(table[:2]) == _BASELINE]
    if len(frames) != 1:
        return None
    frame = frames[0]
    height, width, channels = struct.unpack_from(">HHB", frame, 5)
    if not (0 < width <= LARGEST_SIDE and 0 < height <= LARGEST_SIDE):
        return None
    # Brightness comes first, and is sampled the most finely.
    across, down = divmod(int.from_bytes(frame[11:12]), 16) if channels > 1 else (1, 1)
    if not (across in (1, 2) and down in (1, 2) and set(frame[14::3]) <= {0x11}):
        return None
    columns, rows = -(-width // (8 * across)), -(-height // (8 * down))
    tables.remove(frame)
    interval = struct.pack(">3H", _RESTART_INTERVAL, 4, columns * rows)
    top = b"".join([_START, *tables, frame[:5]])
    return Kind(width, height, 8 * down * rows, top, frame[7:] + interval + scan)
