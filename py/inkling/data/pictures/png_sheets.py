"""Many small PNGs as one tall PNG. A decoder takes far longer to start than to read one of them."""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from inkling.arrays import Pixels
from inkling.data.limits import LARGEST_SIDE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_START = _SIGNATURE + b"\0\0\0\rIHDR"
_HEADER = struct.Struct(">IIBB2xB")
_CHUNK = struct.Struct(">I4s")
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type
MOST_ROWS = 8192  # that any browser's canvas can have


class Kind(NamedTuple):
    """What the PNGs on one sheet have in common."""

    width: int
    height: int
    depth: int
    colour_type: int
    palette: bytes  # the chunks PLTE and tRNS, whole

    @property
    def row_bytes(self) -> int:
        """With the byte that names the row's filter."""
        return 1 + (self.width * self.depth * _CHANNELS[self.colour_type] + 7) // 8

    def room(self, most_pixels: int) -> int:
        return min(MOST_ROWS, most_pixels // self.width) // (self.height + 1)

    def join(self, pictures: Sequence[bytes]) -> bytes:
        """A row of zeros goes above each, which is what its first row's filter assumes there."""
        gap = bytes(self.row_bytes)
        height = len(pictures) * (self.height + 1)
        return b"".join(
            [
                _SIGNATURE,
                _chunk(b"IHDR", _HEADER.pack(self.width, height, self.depth, self.colour_type, 0)),
                self.palette,
                _chunk(b"IDAT", zlib.compress(gap + gap.join(pictures), 0)),
                _chunk(b"IEND", b""),
            ]
        )

    def cut(self, rgba: Pixels) -> Pixels:
        """A decoded sheet as (pictures, height, width, 4)."""
        return rgba.reshape(-1, self.height + 1, self.width, 4)[:, 1:]


def take_apart(data: bytes) -> tuple[Kind, bytes] | None:
    """A plain, sound, small PNG's kind and its filtered rows. Any other goes to the decoder."""
    if not data.startswith(_START):
        return None
    try:
        width, height, depth, colour_type, interlaced = _HEADER.unpack_from(data, len(_START))
        if interlaced or not (0 < width <= LARGEST_SIDE and 0 < height <= LARGEST_SIDE):
            return None
        place, packed, palette = 33, b"", b""
        while (chunk := _CHUNK.unpack_from(data, place))[1] != b"IEND":
            stop = place + 12 + chunk[0]
            if chunk[1] == b"IDAT":
                packed += data[place + 8 : stop - 4]
            elif chunk[1] in (b"PLTE", b"tRNS"):
                palette += data[place:stop]
            elif chunk[1] == b"eXIf":
                return None
            place = stop
        kind = Kind(width, height, depth, colour_type, palette)
        size, inflater = height * kind.row_bytes, zlib.decompressobj()
        rows = inflater.decompress(packed, size + 1)
    except (struct.error, zlib.error, KeyError):
        return None
    return (kind, rows) if inflater.eof and len(rows) == size else None


def _chunk(name: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(content, zlib.crc32(name))
    return _CHUNK.pack(len(content), name) + content + checksum.to_bytes(4)
