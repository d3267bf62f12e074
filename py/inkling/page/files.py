"""The browser's files, read in pieces. web/src/worker/files.ts is the other side."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from inkling.errors import InklingError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

    from inkling.data.containers import PickedFile

Blob: TypeAlias = object  # a file on the browser's side
PIECE_BYTES = 1 << 21  # the page copies a few of these in one task


class Browser(Protocol):
    """Copies bytes out of Python's heap."""

    def blob(self, content: bytes, /) -> Blob: ...

    def buffer(self, content: memoryview, /) -> object: ...

    def decoding(self, most_pixels: int, to_wake: object, /) -> "Decoding": ...


class Decoding(Protocol):
    """Pictures that the browser decodes while Python waits, by the order in which they came."""

    pending: int

    def add(self, name: str, content: bytes, /) -> None: ...

    def problem(self, place: int, /) -> str | None: ...

    def width(self, place: int, /) -> int: ...

    def height(self, place: int, /) -> int: ...

    def read_into(self, place: int, target: "WriteableBuffer", /) -> None: ...

    def close(self) -> None: ...


class Upload(Protocol):
    name: str
    size: int

    def read_into(self, target: "WriteableBuffer", start: int, /) -> int: ...


# A file, or many pictures as one `file`, with their `names` and `sizes`.
Picked: TypeAlias = Upload | Mapping[str, Any]


def open_picked(picked: Sequence[Picked]) -> list["PickedFile"]:
    from inkling.data.containers import PictureFile, is_clutter

    files: list[PickedFile] = []
    for item in picked:
        if isinstance(item, Mapping):
            stream, starts = open_upload(item["file"]), accumulate(item["sizes"], initial=0)
            files += [
                PictureFile(name, size, partial(_read_part, stream, start, size))
                for name, size, start in zip(item["names"], item["sizes"], starts, strict=False)
            ]
        else:
            files.append((item.name, open_upload(item)))
    return [file for file in files if "/" not in file[0] or not is_clutter(_within(file[0]))]


def _within(path: str) -> str:
    """The folder that was picked may have any name."""
    return path.partition("/")[2]


def _read_part(stream: io.BufferedReader, start: int, size: int) -> bytes:
    stream.seek(start)
    return stream.read(size)


def open_upload(upload: Upload) -> io.BufferedReader:
    return io.BufferedReader(_RawUpload(upload))


def in_pieces(browser: Browser, parts: Iterable[bytes]) -> dict[str, object]:
    """A file in the form in which the page stores it."""
    pieces, size = [], 0
    for part in parts:
        starts = range(0, len(part), PIECE_BYTES)
        pieces += [browser.buffer(memoryview(part)[at : at + PIECE_BYTES]) for at in starts]
        size += len(part)
    return {"size": size, "pieces": pieces}


def read_whole(upload: Upload) -> bytes:
    return open_upload(upload).read(upload.size)


class _RawUpload(io.RawIOBase):
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._upload.size}
        if origin[whence] + offset < 0:
            raise OSError("A position before the start of the file.")
        self._position = origin[whence] + offset
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = self._upload.read_into(buffer, self._position)
        except Exception as error:
            raise InklingError(
                f"{self._upload.name} can't be read. If it has been changed or moved, "
                "pick it again."
            ) from error
        self._position += count
        return count
